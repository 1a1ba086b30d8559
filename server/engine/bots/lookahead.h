/* Plays some rows of the board a little way ahead, with the real step, to see what a place for one
 * team's cursor would gain. The other cursors stay where they are, the other rows stand still, and
 * the dice are not the world's. It belongs to one match, and to its thread. */
#pragma once

#include "server/engine/bots/trial.h"

enum {
    SP_LOOKAHEAD_TICKS = 40,
    SP_LOOKAHEAD_SPANS = 128, /* the most with particles in them that it plays, but for one row's */
};

/* Zeroed, it cannot be used. */
typedef struct {
    uint8_t *planes; /* of both boards */
    uint64_t *masks; /* the same */
    sp_board boards[2];
    sp_heading *headings; /* for each run of the terrain */
    int top, bottom;      /* the rows that it plays */
    uint32_t next_use;    /* a tick */
} sp_lookahead;

/* It leaves the look-ahead zeroed if the world's fields are partial. The memory stays untouched
 * until it is used. Returns false when that runs out; destroy the look-ahead even then. */
bool sp_lookahead_create(sp_lookahead *ahead, const sp_world *world);
void sp_lookahead_destroy(sp_lookahead *ahead);

/* Starts from the board as it is now. It will play the rows from `top` up to `bottom`, or as many
 * of them round `middle` as it may. Returns how many spans with particles those have. */
int sp_lookahead_begin(sp_lookahead *ahead, const sp_world *world, int top, int middle, int bottom);

/* The health by which the team's side would do better than its enemies, with its cursor at the
 * trial's place. The figure serves only to compare trials that are played with the same `chance`.
 */
int sp_lookahead_play(sp_lookahead *ahead, const sp_world *world, int team, const sp_trial *trial,
                      uint64_t chance);
