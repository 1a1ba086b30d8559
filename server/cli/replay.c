#include "server/cli/replay.h"

static const sp_command COMMANDS[] = {
    {"info", sp_replay_info_main, "say what a replay holds"},
    {"verify", sp_replay_verify_main, "play it again, and name the first tick that differs"},
    {"render", sp_replay_render_main, "draw it, as a PNG, an MP4 or a GIF"},
    {"export", sp_replay_export_main, "write a folder that plays it from any web server"},
    {"publish", sp_replay_publish_main, "make a copy of a private recording that a server offers"},
    {"bench", sp_replay_bench_main, "measure the size of replays, and the time to seek and verify"},
    {0},
};

int sp_replay_main(char **arguments) {
    static const sp_command_family FAMILY = {
        "spate replay", "COMMAND FILE [OPTIONS]", COMMANDS,
        .footnote = "To watch a replay: `spate serve --replay FILE`, or `spate-play FILE`."};
    return sp_cli_dispatch(&FAMILY, arguments);
}

sp_replay *sp_replay_command(const sp_command_line *line, char **arguments, int *status) {
    if (!sp_cli_parse(line, arguments, status)) return NULL;
    const char *path = *line->operand;
    sp_error error;
    sp_error_set(&error, "name a replay: spate %s", line->usage);
    sp_replay *replay = path ? sp_replay_load(path, &error) : NULL;
    if (!replay) {
        *status = sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    } else if (!replay->complete) {
        sp_cli_warn("%.200s: %s", path, replay->flaw.text);
    }
    return replay;
}

sp_clock_text sp_replay_clock(const sp_replay *replay, uint32_t tick) {
    sp_clock_text clock;
    uint32_t tenths = (uint32_t)((uint64_t)tick * 10 / replay->setup.rules.tick_rate);
    snprintf(clock.text, sizeof clock.text, "%u:%02u.%u", tenths / 600, tenths / 10 % 60,
             tenths % 10);
    return clock;
}

static int64_t nearest_tick(const sp_replay *replay, sp_time time) {
    return (time * replay->setup.rules.tick_rate + SP_SECOND / 2) / SP_SECOND;
}

bool sp_replay_range(const sp_replay *replay, sp_time at, sp_time length, sp_tick_range *range,
                     sp_error *error) {
    int64_t first = nearest_tick(replay, at);
    int64_t last = length ? nearest_tick(replay, at + length) : replay->ticks;
    *range =
        (sp_tick_range){(uint32_t)first, last < replay->ticks ? (uint32_t)last : replay->ticks};
    return first <= replay->ticks || sp_fail(error, "--at is past the end: this replay lasts %s.",
                                             sp_replay_clock(replay, replay->ticks).text);
}
