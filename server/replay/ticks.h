/* The bodies of the chunks that carry the match itself: runs of ticks, and checkpoints. */
#pragma once

#include "server/engine/match/tick_input.h"
#include "server/replay/byte_buffer.h"

enum { SP_MAX_RUN_TICKS = 256 };

/* No run of ticks is longer. */
static inline size_t sp_max_run_bytes(int teams) {
    return (size_t)SP_MAX_RUN_TICKS * (12 * teams + 42);
}

/* How a match stands after a tick. Both kinds of chunk start with one. */
typedef struct {
    uint32_t tick;
    uint64_t hash;
    int armies[SP_MAX_TEAMS];
} sp_tick_summary;

void sp_tick_summary_write(sp_byte_buffer *body, const sp_tick_summary *summary, int teams);
sp_tick_summary sp_tick_summary_read(sp_byte_reader *body, int teams);

/* Under the rule `respawn`, a run ends with the scores after its last tick. */
void sp_scores_write(sp_byte_buffer *body, const uint32_t *scores, int teams);
void sp_scores_read(sp_byte_reader *body, uint32_t *scores, int teams);

/* A tick is written as what changed since `before`, which for the first of a run is all zeros.
 * `check` is the low bits of the state's hash after it. */
void sp_tick_write(sp_byte_buffer *body, const sp_tick_input *before, const sp_tick_input *input,
                   uint16_t check, int teams, bool arena);

/* Turns the input of the tick before into this one's, and returns the check. */
uint16_t sp_tick_read(sp_byte_reader *body, sp_tick_input *input, int teams, bool arena);

/* The same as the two below, for a crowd. */
void sp_crowd_state_write(sp_byte_buffer *body, uint8_t *state, size_t size, sp_point map_size);
bool sp_crowd_state_read(sp_byte_reader *body, struct ZSTD_DCtx_s *context, uint8_t *state,
                         size_t size, sp_point map_size);

/* `state` is from `sp_checkpoint_save`, for a map of this many cells. Writing spoils it. */
void sp_state_write(sp_byte_buffer *body, uint8_t *state, size_t size, size_t cells);
bool sp_state_read(sp_byte_reader *body, struct ZSTD_DCtx_s *context, uint8_t *state, size_t size,
                   size_t cells);
