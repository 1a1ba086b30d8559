#include "server/engine/world/following.h"

#include "common/base/prefetch.h"
#include "server/engine/field/headings.h"
#include "server/engine/step/reach.h"
#include "server/engine/world/world.h"

#include <stdlib.h>
#include <string.h>

static const sp_terrain *terrain_of(const sp_world *world) {
    return &world->setup.layout->terrain;
}

static uint64_t *set_of(const sp_world *world, uint64_t *sets, int team) {
    return sets + (ptrdiff_t)team * terrain_of(world)->tiles.words;
}

static size_t set_size(const sp_world *world) {
    return (size_t)terrain_of(world)->tiles.words * sizeof(uint64_t);
}

sp_leaf_id sp_world_goal(const sp_world *world, int team) {
    return sp_quadtree_leaf_at(&world->setup.layout->tree,
                               sp_cell_of(world->cursors[team].position));
}

static void take_whole_field(sp_world *world, sp_solver *solver, int team, sp_leaf_id goal) {
    sp_world_take_field(world, team, sp_solver_field(solver, goal));
}

static bool create_coverage(sp_world *world) {
    sp_coverage *coverage = &world->coverage;
    for (int task = 0; task < SP_MAX_COVER_TASKS; task++) {
        coverage->solvers[task] = sp_partial_solver_create(terrain_of(world)->partial_index);
        if (!coverage->solvers[task]) return false;
    }
    coverage->reached = calloc((size_t)world->teams, set_size(world));
    coverage->covered = calloc((size_t)world->teams, set_size(world));
    if (!coverage->reached || !coverage->covered) return false;
    for (int team = 0; team < world->teams; team++)
        sp_world_follow(world, team, sp_world_goal(world, team));
    sp_world_cover_armies(world, NULL);
    return true;
}

bool sp_following_create(sp_world *world) {
    for (int team = 0; team < world->teams; team++) {
        world->params[team].headings =
            calloc((size_t)terrain_of(world)->run_count + SP_CELL_GROUP, 1);
        if (!world->params[team].headings) return false;
    }
    if (terrain_of(world)->partial_index) return create_coverage(world);
    /* Not the world's solver, whose memory most matches never touch. */
    sp_solver *solver = sp_solver_create(&world->setup.layout->tree);
    if (!solver) return false;
    for (int team = 0; team < world->teams; team++)
        take_whole_field(world, solver, team, sp_world_goal(world, team));
    sp_solver_destroy(solver);
    return true;
}

void sp_following_destroy(sp_world *world) {
    for (int team = 0; team < world->teams; team++)
        free(world->params[team].headings);
    for (int task = 0; task < SP_MAX_COVER_TASKS; task++)
        sp_partial_solver_destroy(world->coverage.solvers[task]);
    free(world->coverage.reached);
    free(world->coverage.covered);
}

static void set_goal(sp_world *world, int team, sp_leaf_id goal, sp_box goal_box) {
    world->params[team].goal_box = goal_box;
    world->followed[team] = goal;
    world->coverage.unchecked[team] = true;
}

void sp_world_follow(sp_world *world, int team, sp_leaf_id goal) {
    const sp_layout *layout = world->setup.layout;
    if (!world->coverage.covered) {
        take_whole_field(world, world->solver, team, goal);
        return;
    }
    memset(set_of(world, world->coverage.covered, team), 0, set_size(world));
    set_goal(world, team, goal, sp_goal_box(layout->map, layout->tree.leaves[goal]));
}

void sp_world_take_field(sp_world *world, int team, const sp_field *field) {
    const sp_terrain *terrain = terrain_of(world);
    const sp_leaf_id *leaves = terrain->run_leaves;
    sp_heading *headings = world->params[team].headings;
    sp_field taken = *field;
    /* Another core has written the field, and runs do not come in the order of their leaves. */
    sp_prefetch(taken.entries, world->setup.layout->tree.leaf_count * sizeof *taken.entries);
#pragma GCC unroll 4
    for (uint32_t run = 0, count = terrain->run_count; run < count; run++)
        headings[run] = sp_field_heading(&taken, leaves[run]);
    if (world->coverage.covered)
        memset(set_of(world, world->coverage.covered, team), 0xff, set_size(world));
    set_goal(world, team, field->goal, field->goal_box);
}

void sp_world_take_partial_field(sp_world *world, int team, const sp_partial_field *field) {
    memcpy(set_of(world, world->coverage.covered, team), field->tiles, set_size(world));
    sp_partial_field_copy(field, terrain_of(world), world->params[team].headings);
    set_goal(world, team, field->goal, field->goal_box);
}

void sp_world_note_placement(sp_world *world) {
    world->coverage.reach_ends = 0;
}

/* The teams that lack tiles. Each task takes the next until none is left. */
typedef struct {
    sp_world *world;
    uint8_t teams[SP_MAX_TEAMS];
    int count;
    atomic_int next;
} uncovered;

static void cover_some(void *argument, int task) {
    uncovered *all = argument;
    sp_world *world = all->world;
    const sp_terrain *terrain = terrain_of(world);
    for (int next; (next = all->next++) < all->count;) {
        int team = all->teams[next];
        const uint64_t *reached = set_of(world, world->coverage.reached, team);
        uint64_t *covered = set_of(world, world->coverage.covered, team);
        uint64_t missing[SP_MAX_TILE_WORDS];
        for (int word = 0, words = terrain->tiles.words; word < words; word++) {
            missing[word] = reached[word] & ~covered[word];
            covered[word] |= reached[word];
        }
        sp_solve_tiles(terrain, world->coverage.solvers[task], world->followed[team], missing,
                       world->params[team].headings);
    }
}

void sp_world_cover_armies(sp_world *world, const sp_parallel *parallel) {
    enum { MIN_SOLVES_A_TASK = 2 };
    sp_coverage *coverage = &world->coverage;
    if (!coverage->reached) return;
    sp_tiles tiles = terrain_of(world)->tiles;
    bool renewed = world->tick >= coverage->reach_ends;
    if (renewed) {
        sp_board_reach(&world->board, tiles, world->teams, coverage->reached);
        coverage->reach_ends = world->tick + SP_REACH + 1;
    }
    uncovered all = {.world = world};
    for (int team = 0; team < world->teams; team++) {
        if ((renewed || coverage->unchecked[team]) &&
            !sp_tiles_contain(tiles, set_of(world, coverage->covered, team),
                              set_of(world, coverage->reached, team)))
            all.teams[all.count++] = (uint8_t)team;
        coverage->unchecked[team] = false;
    }
    coverage->solves += all.count;
    int tasks = parallel ? sp_min(parallel->threads, all.count / MIN_SOLVES_A_TASK) : 1;
    if (tasks > 1)
        parallel->run(parallel->context, cover_some, &all, sp_min(tasks, SP_MAX_COVER_TASKS));
    else
        cover_some(&all, 0);
}

const uint64_t *sp_world_reached_tiles(const sp_world *world, int team) {
    return set_of(world, world->coverage.reached, team);
}

bool sp_world_has_heading(const sp_world *world, int team, sp_point cell) {
    return !world->coverage.covered ||
           sp_tile_is_in(set_of(world, world->coverage.covered, team),
                         sp_tile_at(terrain_of(world)->tiles, cell.x, cell.y));
}
