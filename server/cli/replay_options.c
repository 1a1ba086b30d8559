#include "server/cli/replay_options.h"

#include "server/effects/catalog.h"

#include <inttypes.h>

#define LONGEST_MATCH (86400 * SP_SECOND)

const sp_option SP_CLIP_OPTIONS[] = {
    SP_OPTION(SECONDS, "at", "SECONDS", sp_clip_options, at, "the moment to show, or to start from",
              .max = LONGEST_MATCH),
    SP_OPTION(SECONDS, "seconds", "SECONDS", sp_clip_options, length,
              "how much of the match to take, if not all the rest", .min = SP_SECOND / 10,
              .max = LONGEST_MATCH),
    SP_OPTION(TEXT, "effects", "DIR", sp_clip_options, effects,
              "effects to add to the built-in ones, as for serve"),
    SP_MAX_LEAVES_OPTION(sp_clip_options),
    {0},
};

sp_replay *sp_replay_command(char **arguments, const sp_option_group *groups, const char **path,
                             const char *usage, const char *summary) {
    sp_cli_read(arguments, groups, path, usage, summary);
    sp_error error;
    sp_error_set(&error, "name a replay: spate %s", usage);
    sp_replay *replay = *path ? sp_replay_load(*path, &error) : NULL;
    if (!replay) sp_cli_exit(sp_cli_fail(SP_EXIT_BAD_INPUT, &error));
    if (!replay->complete) sp_cli_warn("%.200s: %s", *path, replay->flaw.text);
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

static void warn_of_effect(const sp_error *missing) {
    sp_cli_warn("the replay is shown without an effect: %s", missing->text);
}

bool sp_clip_of(sp_replay *replay, const char *path, const sp_clip_options *options,
                sp_replay_clip *clip, sp_error *error) {
    sp_time at = options->at < 0 ? 0 : options->at;
    int64_t first = nearest_tick(replay, at);
    int64_t last = options->length ? nearest_tick(replay, at + options->length) : replay->ticks;
    *clip = (sp_replay_clip){.replay = replay,
                             .first = (uint32_t)first,
                             .last = (uint32_t)sp_min64(last, replay->ticks),
                             .max_leaves = options->max_leaves,
                             .effects = options->effects,
                             .on_missing_effect = warn_of_effect};
    sp_inputs_add(&clip->inputs, path);
    sp_effects_list_inputs(options->effects, &clip->inputs);
    return first <= replay->ticks || sp_fail(error, "--at is past the end: this replay lasts %s.",
                                             sp_replay_clock(replay, replay->ticks).text);
}

json_t *sp_replay_summary_json(const sp_replay *replay) {
    json_t *armies = json_array();
    for (int team = 0; team < replay->teams; team++)
        json_array_append_new(armies, json_integer(replay->armies[team]));
    return json_pack("{si si sb ss? so so}", "ticks", (int)replay->ticks, "tick_rate",
                     replay->setup.rules.tick_rate, "complete", replay->complete, "flaw",
                     replay->complete ? NULL : replay->flaw.text, "armies", armies, "state_hash",
                     json_sprintf("%016" PRIx64, replay->state_hash));
}
