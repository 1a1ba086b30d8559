/* What the parts of `spate replay` share. */
#pragma once

#include "server/cli/cli.h"
#include "server/replay/replay_player.h"

int sp_replay_info_main(char **arguments);
int sp_replay_verify_main(char **arguments);
int sp_replay_render_main(char **arguments);
int sp_replay_export_main(char **arguments);
int sp_replay_publish_main(char **arguments);
int sp_replay_bench_main(char **arguments);

/* Reads the arguments and opens the file that they name, warning if it is not whole.
 * Returns NULL if the command should end here with `status`. */
sp_replay *sp_replay_command(const sp_command_line *line, char **arguments, int *status);

/* The ticks from `at` for `length`, which may be 0 for all the rest. Fails if `at` is past the
 * end. */
typedef struct {
    uint32_t first, last;
} sp_tick_range;
bool sp_replay_range(const sp_replay *replay, sp_time at, sp_time length, sp_tick_range *range,
                     sp_error *error);

/* A tick as minutes and seconds. */
typedef struct {
    char text[24];
} sp_clock_text;
sp_clock_text sp_replay_clock(const sp_replay *replay, uint32_t tick);
