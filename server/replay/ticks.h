/* The bodies of the chunks that carry the match itself: runs of ticks, and checkpoints. */
#pragma once

#include "server/engine/match/tick_input.h"
#include "server/replay/byte_buffer.h"

enum { SP_MOST_RUN_TICKS = 256 };

/* How a match stands after a tick. Both kinds of chunk start with one. */
typedef struct {
    uint32_t tick;
    uint64_t hash;
    int armies[SP_MAX_TEAMS];
} sp_standing;

void sp_standing_write(sp_tape *body, const sp_standing *standing, int teams);
sp_standing sp_standing_read(sp_scan *body, int teams);

/* A tick is written as what changed since `before`, which for the first of a run is all zeros.
 * `check` is the low bits of the state's hash after it. */
void sp_tick_write(sp_tape *body, const sp_record *before, const sp_record *record, uint16_t check,
                   int teams);

/* Turns the record of the tick before into this one's, and returns the check. */
uint16_t sp_tick_read(sp_scan *body, sp_record *record, int teams);

/* `state` is from `sp_checkpoint_save`, for a map of this many cells. Writing spoils it. */
void sp_state_write(sp_tape *body, uint8_t *state, size_t size, size_t cells);
bool sp_state_read(sp_scan *body, struct ZSTD_DCtx_s *context, uint8_t *state, size_t size,
                   size_t cells);
