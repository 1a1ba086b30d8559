/* What the commands of `spate replay` share. */
#pragma once

#include "server/cli/cli.h"
#include "server/film/replay_stream.h"

/* As `sp_cli_read`, and opens the file that the arguments name, warning if it is not whole. */
sp_replay *sp_replay_command(char **arguments, const sp_option_group *groups, const char **path,
                             const char *usage, const char *summary);

/* The options of every command that shows a replay. */
typedef struct {
    sp_time at, length; /* `at` has no default of its own, and a `length` of 0 is all the rest */
    const char *effects;
    int max_leaves;
} sp_clip_options;

extern const sp_option SP_CLIP_OPTIONS[];

/* Fails if `at` is past the end. Either way, the caller destroys the clip's `inputs`. */
bool sp_clip_of(sp_replay *replay, const char *path, const sp_clip_options *options,
                sp_replay_clip *clip, sp_error *error);

/* The keys that `info` and `verify` both print. */
json_t *sp_replay_summary_json(const sp_replay *replay);

/* A tick as minutes and seconds. */
typedef struct {
    char text[24];
} sp_clock_text;
sp_clock_text sp_replay_clock(const sp_replay *replay, uint32_t tick);
