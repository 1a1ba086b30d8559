/* Which field each team follows, and how its headings reach the step.
 *
 * A team always behaves as if it had the whole field to `world->followed`. But where the terrain
 * has a partial index, its headings are set only in some tiles. Before each step the world solves
 * any tile that the army can reach and that it has not been given. So which tiles came when cannot
 * change the match, and a replay needs only the goals. */
#pragma once

#include "server/engine/step/partial_field.h"

enum { SP_MAX_COVER_TASKS = 4 };

/* Its pointers are NULL if fields are whole. */
typedef struct {
    sp_partial_solver *solvers[SP_MAX_COVER_TASKS]; /* one for each thread */
    uint64_t *reached;                              /* a set for each team: see `sp_board_reach` */
    uint64_t *covered;            /* and another: the tiles in which its headings are set */
    uint32_t reach_ends;          /* the first tick for which `reached` may not hold */
    bool unchecked[SP_MAX_TEAMS]; /* one of its sets has changed */
    int solves;                   /* how many the world has had to make itself */
} sp_coverage;

struct sp_world;
struct sp_parallel;

/* Gives each team the field to its cursor. Returns false when memory runs out. */
bool sp_following_create(struct sp_world *world);
void sp_following_destroy(struct sp_world *world);

/* The leaf that a team's cursor is over, and so that its field should lead to. */
sp_leaf_id sp_world_goal(const struct sp_world *world, int team);

/* Makes a team follow the field to this goal, which the world solves itself. */
void sp_world_follow(struct sp_world *world, int team, sp_leaf_id goal);

/* Makes a team follow this field, which need not outlive the call. */
void sp_world_take_field(struct sp_world *world, int team, const sp_field *field);
void sp_world_take_partial_field(struct sp_world *world, int team, const sp_partial_field *field);

/* Call this after giving a team a particle by anything but a step. */
void sp_world_note_placement(struct sp_world *world);

/* Solves whatever the next step needs and lacks. The tick calls it. `parallel` may be NULL.
 * Allocates nothing. */
void sp_world_cover_armies(struct sp_world *world, const struct sp_parallel *parallel);

/* With partial fields: the tiles that the team's army was last found to reach. */
const uint64_t *sp_world_reached_tiles(const struct sp_world *world, int team);

/* Whether the team's headings are set in this cell. They are near its army. */
bool sp_world_has_heading(const struct sp_world *world, int team, sp_point cell);
