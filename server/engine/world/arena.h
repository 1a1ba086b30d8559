/* An arena round: a deathmatch whose teams are slots, which people take and give up while it runs.
 *
 * The total of particles never changes. A new army is taken from the largest ones, lands away from
 * them, and is shielded for a moment. A leaver's army goes back to the largest, so coming and going
 * moves nothing to the small. With sides, both stay within the side if they can. Requests are tick
 * inputs, so a round replays. A round ends only at its time limit. */
#pragma once

#include "common/base/team_set.h"

enum {
    SP_MAX_SIDES = 8,
    SP_ARENA_SHIELD_SECONDS = 3,
};

/* Part of `sp_setup`. An arena needs the rule `respawn`, which is then the least time for which a
 * beaten slot stays out. It ignores alliances and handicaps. */
typedef struct {
    bool on;
    int sides; /* 0 for everyone against everyone; or else a slot's side is its number modulo this
                */
    sp_team_set starters; /* the slots that are taken at tick 0; they share all the particles */
} sp_arena_setup;

typedef enum {
    SP_SLOT_VACANT,  /* it has particles only while there is no army to give them to */
    SP_SLOT_WAITING, /* for its army: a few ticks, or until `sp_deathmatch.countdowns` has run out
                      */
    SP_SLOT_FIGHTING,
    SP_SLOT_BEATEN, /* it keeps its score, and stays out until it asks to return */
    SP_SLOT_STATES,
} sp_slot_state;

/* The numbers are those of replays. */
typedef enum {
    SP_ARENA_NOTHING,
    SP_ARENA_JOIN, /* somebody new takes the slot, with no score; anyone who had it leaves first */
    SP_ARENA_RETURN, /* a beaten slot asks for a new army; for any other it does nothing */
    SP_ARENA_LEAVE,  /* the slot becomes vacant, and its score is gone */
    SP_ARENA_REQUESTS,
} sp_arena_request;

/* Who took whom is in `world->defeats`. Leaving a fight that is being lost counts there too. */
typedef struct {
    sp_slot_state state;
    /* `world->tick` just after it last got an army, with the cursor on it; 0 for a starter. */
    uint32_t entered_at;
    int takeovers; /* armies that its present holder has finished off */
} sp_slot;

typedef struct {
    sp_slot slots[SP_MAX_TEAMS];
    uint8_t requests[SP_MAX_TEAMS]; /* an `sp_arena_request` for the coming tick */
    uint8_t played[SP_MAX_TEAMS];   /* those that the last tick took */
    uint32_t banked[SP_MAX_SIDES];  /* by side: the scores of those who have left */
} sp_arena;

struct sp_world;

/* Asks for a change in the coming tick. A slot's later request replaces its earlier one, except
 * that a return replaces nothing. Outside an arena it does nothing. */
void sp_arena_ask(struct sp_world *world, int slot, sp_arena_request request);

/* For how many more ticks the slot's new army can neither be hurt nor do much harm.
 * `sp_powers_active` shows that as SP_POWER_SHIELD. */
int sp_arena_shield_ticks(const struct sp_world *world, int slot);

/* With sides: the scores of all who have played for one in this round. The highest wins. */
uint32_t sp_arena_side_score(const struct sp_world *world, int side);

/* The world's part: before the step it takes the requests, and after it scores the tick. */
void sp_arena_before_step(struct sp_world *world);
void sp_arena_after_step(struct sp_world *world);

/* Fills the slots at tick 0, and shares `particles` among the starters. */
void sp_arena_begin(struct sp_world *world, int particles);

/* Mixes the state into a hash. */
uint64_t sp_arena_hash(const struct sp_world *world, uint64_t hash);
