/* A world, with who steers each team and the history of the armies' sizes.
 * It is as pure as the world, and belongs to one thread. */
#pragma once

#include "server/engine/bots/bot.h"

enum {
    SP_PLAYER = -1,           /* in place of a kind of bot */
    SP_HISTORY_SAMPLES = 128, /* when they run out, every second one is dropped */
};

typedef struct {
    uint32_t step; /* ticks between samples */
    int count;
    uint32_t (*armies)[SP_HISTORY_SAMPLES]; /* by team */
} sp_history;

typedef struct {
    sp_world *world;
    int controllers[SP_MAX_TEAMS]; /* SP_PLAYER, or a kind of bot */
    sp_bot *bots;                  /* one for each team */
    sp_perception perception;
    uint32_t sequences[SP_MAX_TEAMS]; /* of each team's last input */
    sp_history history;
} sp_match;

/* Every team starts as a player's. */
sp_match *sp_match_create(const sp_setup *setup, sp_error *error);
void sp_match_destroy(sp_match *match);

/* Hands a team to a kind of bot, or to SP_PLAYER. */
void sp_match_seat(sp_match *match, int team, int controller);

/* A tick is: the players' inputs and any new fields, then the bots' inputs, then the step. */
void sp_match_input(sp_match *match, int team, uint32_t sequence, sp_point target);
void sp_match_steer_bots(sp_match *match);
void sp_match_step(sp_match *match, const sp_parallel *parallel);

/* Whether a team's field is due for renewal after this tick, if its goal has moved. Teams take
 * turns, which halves the solves and spreads them out. */
static inline bool sp_match_field_due(const sp_match *match, int team) {
    return match->world->armies[team] && (match->world->tick + team) % 2 == 0;
}
