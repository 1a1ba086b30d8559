/* The whole simulation of one match: the board, the cursors, and who has won.
 *
 * A world is pure and in integers. The same setup, the same targets, throws and fields,
 * given before the same ticks, make the same world on every machine. It belongs to one thread, and
 * others may read its members only between ticks. The layout must outlive it. */
#pragma once

#include "server/engine/step/kernels.h"
#include "server/engine/world/arena.h"
#include "server/engine/world/deathmatch.h"
#include "server/engine/world/defeat.h"
#include "server/engine/world/deploy.h"
#include "server/engine/world/following.h"
#include "server/engine/world/layout.h"
#include "server/engine/world/open_place.h"
#include "server/engine/world/powers.h"
#include "server/engine/world/rules.h"
#include "server/engine/world/safe_place.h"

enum {
    SP_MAX_HANDICAP = 90,
    SP_CROWD_TEAMS = 33, /* replays rely on it */
};

typedef struct {
    sp_layout *layout; /* made for the rules' joins */
    sp_rules rules;
    int rules_version; /* a replay's; a new world turns 0 into SP_RULES_VERSION */
    uint64_t seed;
    uint8_t alliances[SP_MAX_TEAMS]; /* teams with the same number, other than 0, are one side */
    uint8_t traits[SP_MAX_TEAMS];    /* each an `sp_trait` */
    /* Percent by which a team's army starts, and comes back, smaller than that of a team with none.
     * The total stays the same. */
    uint8_t handicaps[SP_MAX_TEAMS];
    sp_arena_setup arena;
    sp_simd simd; /* which the processor must be able to run */
} sp_setup;

typedef struct {
    enum { SP_PLAYING, SP_WON, SP_WON_ON_TIME, SP_TIED } ending;
    sp_team_set winners; /* or those that share the tie */
} sp_world_result;

/* Runs `task(argument, i)` once for each i below `count`, on any threads, and then returns.
 * `count` is from 1 to SP_MAX_TASKS. */
enum { SP_MAX_TASKS = 64 };
typedef void sp_task(void *argument, int index);
typedef struct sp_parallel {
    int threads;
    void (*run)(void *context, sp_task *task, void *argument, int count);
    void *context;
} sp_parallel;

typedef struct {
    sp_point position, target; /* in subcells */
} sp_cursor;

typedef struct sp_world {
    sp_setup setup;
    int teams;
    int particles; /* in all */
    uint32_t tick; /* how many have been played */
    sp_world_result result;
    sp_board board;
    int armies[SP_MAX_TEAMS];
    int start_sizes[SP_MAX_TEAMS];
    uint8_t sides[SP_MAX_TEAMS]; /* a side is named after its first team */
    sp_cursor cursors[SP_MAX_TEAMS];
    sp_leaf_id followed[SP_MAX_TEAMS]; /* the goal of the field that each team last took */
    sp_team_params params[SP_MAX_TEAMS];
    sp_coverage coverage;
    sp_powers powers;
    sp_deathmatch deathmatch;
    sp_defeat defeats[SP_MAX_TEAMS];
    sp_arena arena;
    sp_ground ground;
    int pace;             /* the rule, with its 0 resolved */
    sp_board spare_board; /* after a tick, the board that its step read */
    /* These are NULL unless armies can escape or come back. A crowd has the second finder, and
     * any other match the first. */
    sp_deployer *deployer;
    sp_place_finder *place_finder;
    sp_open_places *open_places;
    sp_solver
        *solver; /* lent to that and to the bots; in most matches its memory stays untouched */
    uint8_t noise[SP_NOISE_BYTES];
} sp_world;

/* An arena, or a match of many teams. It finds places for armies in a cheaper way, and its replays
 * are denser. */
static inline bool sp_setup_is_crowd(const sp_setup *setup, int teams) {
    return setup->arena.on || teams >= SP_CROWD_TEAMS;
}

/* The armies stand at their starts, which the seed deals out, with a field to their cursors. */
sp_world *sp_world_create(const sp_setup *setup, sp_error *error);
void sp_world_destroy(sp_world *world);

/* Sends a cursor toward a cell, at the rules' speed. It takes the short way over a join.
 * A target off the map counts as its edge, or beyond a join as the cell that it stands for. */
void sp_world_steer(sp_world *world, int team, sp_point target);

/* The cell that a team's cursor is over. */
sp_point sp_world_cursor(const sp_world *world, int team);

/* Moves the cursors and projectiles, steps the particles and judges the match. Allocates nothing.
 * With `parallel` NULL it all runs on the caller's thread. */
void sp_world_tick(sp_world *world, const sp_parallel *parallel);

/* What a kernel needs to play the next tick. */
sp_step sp_world_step(sp_world *world);

/* The same with the teams' strengths and targets of the last tick, and no board to write. */
sp_step sp_world_describe_step(const sp_world *world);

uint64_t sp_world_hash(const sp_world *world);
