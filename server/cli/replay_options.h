/* What the commands of `spate replay` share. */
#pragma once

#include "common/os/inputs.h"
#include "server/cli/cli.h"
#include "server/film/replay_stream.h"

/* Reads the arguments and opens the file that they name, warning if it is not whole.
 * Returns NULL if the command should end here with `status`. */
sp_replay *sp_replay_command(const sp_command_line *line, char **arguments, int *status);

/* The options of every command that shows a replay. */
typedef struct {
    sp_time at, length; /* `at` has no default of its own, and a `length` of 0 is all the rest */
    const char *effects;
    int max_leaves;
} sp_clip_options;

extern const sp_option SP_CLIP_OPTIONS[];

/* The files that such a command reads. The caller destroys them. */
sp_inputs sp_clip_inputs(const char *replay_path, const sp_clip_options *options);

/* Fails if `at` is past the end. */
bool sp_clip_of(sp_replay *replay, const sp_clip_options *options, sp_replay_clip *clip,
                sp_error *error);

/* The keys that `info` and `verify` both print. */
json_t *sp_replay_summary_json(const sp_replay *replay);

/* A tick as minutes and seconds. */
typedef struct {
    char text[24];
} sp_clock_text;
sp_clock_text sp_replay_clock(const sp_replay *replay, uint32_t tick);
