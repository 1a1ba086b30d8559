#include "client/load/report/report_json.h"
#include "common/effect/set.h"
#include "common/os/streams.h"
#include "common/wire/message.h"
#include "server/cli/cli.h"
#include "server/replay/replay.h"
#include "server/stream/segments.h"

#include <string.h>

static const sp_command REPLAY_COMMANDS[] = {
    {"info", sp_replay_info_main, "say what a replay holds"},
    {"verify", sp_replay_verify_main, "play it again, and name the first tick that differs"},
    {"render", sp_replay_render_main, "draw it, as a PNG, an MP4 or a GIF"},
    {"export", sp_replay_export_main, "write a folder that plays it from any web server"},
    {"publish", sp_replay_publish_main, "make a copy of a private recording that a server offers"},
    {"bench", sp_replay_bench_main, "measure the size of replays, and the time to seek and verify"},
    {0},
};

static int replay_main(char **arguments) {
    static const sp_command_family FAMILY = {
        "spate replay", "COMMAND FILE [OPTIONS]", REPLAY_COMMANDS,
        .footnote = "To watch a replay: `spate serve --replay FILE`, or `spate-play FILE`."};
    return sp_cli_dispatch(&FAMILY, arguments);
}

static const sp_command MAP_COMMANDS[] = {
    {"check", sp_map_check_main, "say what Spate makes of a map, and draw it"},
    {"generate", sp_map_generate_main, "make a map from a seed"},
    {"list", sp_map_list_main, "list the built-in maps, or those in a folder"},
    {0},
};

static int map_main(char **arguments) {
    static const sp_command_family FAMILY = {"spate map", "COMMAND [OPTIONS]", MAP_COMMANDS};
    return sp_cli_dispatch(&FAMILY, arguments);
}

static const sp_command EFFECT_COMMANDS[] = {
    {"check", sp_effect_check_main, "read an effect file, or a folder of them, and describe it"},
    {"render", sp_effect_render_main, "draw one moment of an effect, or an animation"},
    {"bake", sp_effect_bake_main, "make a sprite sheet of an effect, for other effects to use"},
    {"bench", sp_effect_bench_main, "time the particle engine beside its baselines"},
    {0},
};

static int effect_main(char **arguments) {
    static const sp_command_family FAMILY = {"spate effect", "COMMAND [FILE] [OPTIONS]",
                                             EFFECT_COMMANDS};
    return sp_cli_dispatch(&FAMILY, arguments);
}

static const sp_command COMMANDS[] = {
    {"serve", sp_serve_main, "host matches"},
    {"watch", sp_watch_main, "watch a server's match, and save a picture of it"},
    {"sim", sp_sim_main, "play one match between bots, as fast as it will go"},
    {"load", sp_load_main, "find out how many players and spectators a server can carry"},
    {"replay", replay_main, "describe, verify, render or export a recorded match"},
    {"map", map_main, "check a map, or generate one"},
    {"effect", effect_main, "check, render or bake a visual effect"},
    {"bench", sp_bench_main, "time the workloads beside the baselines"},
    {0},
};

static void print_version(void) {
    printf("spate %s\nprotocol %d\nreplay container %d\nrules %d\nsegments %d\n"
           "compiled effects %d\nload report %d\n",
           SP_RELEASE, SP_PROTOCOL_VERSION, SP_CONTAINER_VERSION, SP_RULES_VERSION,
           SP_SEGMENTS_VERSION, SP_EFFECT_SET_VERSION, SP_REPORT_VERSION);
}

static int run(char **arguments) {
    static const sp_command_family FAMILY = {
        "spate", "COMMAND [OPTIONS]", COMMANDS, "Spate is a Liquid War server.",
        "`spate --version` gives the release, and the version of each format."};
    if (!arguments[0] || strcmp(arguments[0], "--version") != 0)
        return sp_cli_dispatch(&FAMILY, arguments);
    print_version();
    return SP_EXIT_DONE;
}

int main(int count, char **arguments) {
    sp_reserve_standard_streams();
    int status = run(arguments + (count > 0));
    if (fflush(stdout) == 0 || status != SP_EXIT_DONE) return status;
    return sp_cli_fail(SP_EXIT_FAILED, &(sp_error){"could not write to standard output."});
}
