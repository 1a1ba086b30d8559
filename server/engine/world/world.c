#include "server/engine/world/world.h"

#include "server/engine/world/referee.h"

#include <assert.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* A thread that falls behind takes fewer bands, so there are several for each. Every band repeats
 * a few rows of its neighbours' work, so there are not many. */
enum { BANDS_PER_THREAD = 8, MIN_BAND_ROWS = 16 };

static void form_sides(sp_world *world) {
    uint8_t *alliances = world->setup.alliances;
    const sp_arena_setup *arena = &world->setup.arena;
    for (int team = 0; arena->on && team < world->teams; team++)
        alliances[team] = arena->sides ? (uint8_t)(team % arena->sides + 1) : 0;
    for (int team = 0; team < world->teams; team++) {
        int first = 0;
        while (first < team && (!alliances[team] || alliances[first] != alliances[team]))
            first++;
        world->sides[team] = (uint8_t)first;
    }
}

/* Each cursor starts on the particle nearest to its army's centre, or else at its start. */
static void place_cursors(sp_world *world, const sp_point *starts) {
    sp_census census = sp_board_census(&world->board);
    int min[SP_MAX_TEAMS];
    for (int team = 0; team < world->teams; team++) {
        min[team] = INT32_MAX;
        world->cursors[team] =
            (sp_cursor){sp_cell_centre(starts[team]), sp_cell_centre(starts[team])};
    }
    for (int y = 0; y < world->board.height; y++) {
        for (int x = 0; x < world->board.width; x++) {
            int team = sp_board_owner(&world->board, x, y) - 1;
            if (team < 0) continue;
            sp_point way =
                sp_wrap_offset(world->board.wrap, census.centres[team], (sp_point){x, y});
            if (way.x * way.x + way.y * way.y >= min[team]) continue;
            min[team] = way.x * way.x + way.y * way.y;
            sp_point place = sp_cell_centre((sp_point){x, y});
            world->cursors[team] = (sp_cursor){place, place};
        }
    }
}

/* Nothing moves more than a cell a tick, so haste and swift armies need the rest to go slower. */
static bool lay_ground(sp_world *world) {
    enum { PACE_BESIDE_HASTE = 70 };
    const sp_rules *rules = &world->setup.rules;
    const sp_map *map = world->setup.layout->map;
    bool haste = rules->powers || (map->auras && memchr(map->auras, SP_AURA_HASTE,
                                                        (size_t)map->width * map->height));
    for (int team = 0; team < world->teams; team++)
        haste |= SP_TRAITS[world->setup.traits[team]].speed > 100;
    world->pace = rules->pace ? rules->pace : haste ? PACE_BESIDE_HASTE : 100;
    return (!rules->powers && !map->auras) ||
           sp_ground_create(&world->ground, map, &world->setup.layout->terrain);
}

/* Each army gets one particle and its share of the rest, and the shares are rounded to add up. */
static void size_armies(sp_world *world, int army_size) {
    int64_t rest = (int64_t)(army_size - 1) * world->teams;
    int shares[SP_MAX_TEAMS + 1] = {0}; /* of all the teams before each */
    for (int team = 0; team < world->teams; team++) {
        assert(world->setup.handicaps[team] <= SP_MAX_HANDICAP &&
               world->setup.traits[team] < SP_TRAIT_KINDS);
        shares[team + 1] = shares[team] + 100 - world->setup.handicaps[team];
    }
    int whole = shares[world->teams];
    for (int team = 0; team < world->teams; team++)
        world->armies[team] = world->start_sizes[team] =
            1 + (int)(rest * shares[team + 1] / whole - rest * shares[team] / whole);
}

static bool deploy(sp_world *world, const sp_point *starts) {
    const sp_layout *layout = world->setup.layout;
    world->deployer = sp_deployer_create(&layout->terrain);
    world->solver = sp_solver_create(&layout->tree);
    if (!world->deployer || !world->solver) return false;
    sp_deploy_all(world->deployer, &world->board, starts, world->armies, world->teams);
    bool relocates = world->setup.rules.respawn || world->setup.rules.powers;
    if (relocates && sp_setup_is_crowd(&world->setup, world->teams)) {
        world->open_places = sp_open_places_create(&layout->tree);
        return world->open_places;
    }
    if (relocates) {
        world->place_finder = sp_place_finder_create(&layout->tree, world->solver);
        return world->place_finder;
    }
    sp_deployer_destroy(world->deployer);
    world->deployer = NULL;
    return true;
}

static bool populate(sp_world *world, int army_size) {
    const sp_layout *layout = world->setup.layout;
    uint64_t chance = world->setup.seed;
    sp_point starts[SP_MAX_TEAMS] = {{0}};
    for (int team = 0; team < world->teams; team++) {
        uint32_t other = sp_random(&chance, (uint32_t)team + 1);
        starts[team] = starts[other];
        starts[other] = layout->starts[team];
    }
    world->particles = army_size * world->teams;
    if (world->setup.arena.on)
        sp_arena_begin(world, world->particles);
    else
        size_armies(world, army_size);
    for (int i = 0; i < SP_NOISE_BYTES; i++)
        world->noise[i] = (uint8_t)sp_random(&chance, 256);
    form_sides(world);
    if (!lay_ground(world) || !sp_board_create(&world->board, &layout->terrain) ||
        !sp_board_create(&world->spare_board, &layout->terrain) || !deploy(world, starts))
        return false;
    place_cursors(world, starts);
    return sp_following_create(world);
}

sp_world *sp_world_create(const sp_setup *setup, sp_error *error) {
    assert(sp_simd_kernel(setup->simd) && setup->rules_version <= SP_RULES_VERSION);
    if (!sp_joins_equal(sp_rules_joins(&setup->rules), setup->layout->map->joins)) {
        sp_error_set(error, "the map was prepared for another wrap than the rules have.");
        return NULL;
    }
    if (setup->arena.on && !setup->rules.respawn) {
        sp_error_set(error, "an arena needs the rule respawn to be at least 1.");
        return NULL;
    }
    int army_size =
        sp_army_size(setup->layout->map, setup->layout->teams, setup->rules.particles, error);
    if (!army_size) return NULL;
    sp_world *world = calloc(1, sizeof *world);
    if (world) {
        world->setup = *setup;
        if (!setup->rules_version) world->setup.rules_version = SP_RULES_VERSION;
        world->teams = setup->layout->teams;
        if (populate(world, army_size)) return world;
    }
    sp_world_destroy(world);
    return sp_out_of_memory(error);
}

void sp_world_destroy(sp_world *world) {
    if (!world) return;
    sp_following_destroy(world);
    sp_deployer_destroy(world->deployer);
    sp_place_finder_destroy(world->place_finder);
    sp_open_places_destroy(world->open_places);
    sp_solver_destroy(world->solver);
    sp_ground_destroy(&world->ground);
    sp_board_destroy(&world->board);
    sp_board_destroy(&world->spare_board);
    free(world);
}

void sp_world_steer(sp_world *world, int team, sp_point target) {
    enum { FAR = 1 << 29 };
    target =
        sp_wrap_fold(world->board.wrap, sp_box_nearest((sp_box){-FAR, -FAR, FAR, FAR}, target));
    sp_box whole = {0, 0, world->board.width, world->board.height};
    world->cursors[team].target = sp_cell_centre(sp_box_nearest(whole, target));
}

sp_point sp_world_cursor(const sp_world *world, int team) {
    return sp_cell_of(world->cursors[team].position);
}

sp_step sp_world_describe_step(const sp_world *world) {
    sp_step step = {.terrain = &world->setup.layout->terrain,
                    .before = &world->board,
                    .teams = world->teams,
                    .params = world->params,
                    .sides = world->sides,
                    .healing = (uint8_t)world->setup.rules.healing,
                    .converted_health = (uint8_t)world->setup.rules.converted_health,
                    .ground = &world->ground,
                    .noise = world->noise,
                    .tick_seed = sp_mix(sp_mix(world->setup.seed) + world->tick)};
    for (int team = 0; team < world->teams; team++) {
        step.alliances |= world->sides[team] != team;
        step.scales_hits |= world->params[team].vulnerability != SP_UNSCALED;
        step.scales_speeds |= world->params[team].speed != SP_UNSCALED;
    }
    sp_ground_act_chance(world->pace, step.act_chance);
    return step;
}

sp_step sp_world_step(sp_world *world) {
    for (int team = 0; team < world->teams; team++) {
        sp_team_params *params = &world->params[team];
        params->target = sp_box_nearest(params->goal_box, sp_world_cursor(world, team));
    }
    sp_update_strengths(world);
    sp_step step = sp_world_describe_step(world);
    step.after = &world->spare_board;
    return step;
}

typedef struct {
    alignas(64) int gains[SP_MAX_TASKS][SP_TEAM_SET_WORDS * 64];
    sp_step step;
    sp_step_kernel *kernel;
    sp_team_set immune; /* to harmful ground */
    int count;
} bands;

static void step_band(void *argument, int band) {
    bands *all = argument;
    int rows = all->step.before->height - 2;
    for (int team = 0; team < all->step.teams; team++)
        all->gains[band][team] = 0;
    int top = 1 + rows * band / all->count;
    int bottom = 1 + rows * (band + 1) / all->count;
    all->kernel(&all->step, top, bottom, all->gains[band]);
    sp_ground_apply_auras(all->step.ground, all->step.after, all->immune, top, bottom);
}

static void step_particles(sp_world *world, const sp_parallel *parallel) {
    sp_world_cover_armies(world, parallel);
    bands all;
    all.step = sp_world_step(world);
    all.kernel = sp_simd_kernel(world->setup.simd);
    all.immune = SP_NO_TEAMS;
    for (int team = 0; team < world->teams; team++)
        if (!world->params[team].vulnerability) sp_team_set_add(&all.immune, team);
    all.count = 1;
    if (parallel && parallel->threads > 1) {
        int max = sp_clamp(world->board.height / MIN_BAND_ROWS, 1, SP_MAX_TASKS);
        all.count = sp_min(parallel->threads * BANDS_PER_THREAD, max);
        parallel->run(parallel->context, step_band, &all, all.count);
    } else {
        step_band(&all, 0);
    }
    sp_board stepped = world->spare_board;
    world->spare_board = world->board;
    world->board = stepped;
    for (int team = 0; team < world->teams; team++) {
        if (!world->armies[team]) continue;
        for (int band = 0; band < all.count; band++)
            world->armies[team] += all.gains[band][team];
        if (!world->armies[team]) sp_defeat_by_conversion(world, team);
    }
}

static void move_cursors(sp_world *world) {
    sp_wrap wrap = sp_wrap_scaled(world->board.wrap, SP_SUBCELLS);
    int reach = world->setup.rules.cursor_speed * SP_SUBCELLS / world->setup.rules.tick_rate;
    for (int team = 0; team < world->teams; team++) {
        sp_cursor *cursor = &world->cursors[team];
        sp_point way = sp_wrap_offset(wrap, cursor->position, cursor->target);
        sp_point end = {cursor->position.x + way.x, cursor->position.y + way.y};
        cursor->position = sp_wrap_fold(wrap, sp_point_approach(cursor->position, end, reach));
    }
}

void sp_world_tick(sp_world *world, const sp_parallel *parallel) {
    move_cursors(world);
    /* First, since a tick's record has only the cursor that an arrival ends up with. */
    if (world->setup.arena.on) sp_arena_before_step(world);
    if (world->setup.rules.powers) sp_powers_tick(world);
    step_particles(world, parallel);
    if (world->setup.arena.on)
        sp_arena_after_step(world);
    else if (world->setup.rules.respawn)
        sp_deathmatch_tick(world);
    world->tick++;
    world->result = sp_referee_judge(world);
}

/* Cells are hashed row by row and numbers as numbers, so neither padding nor byte order shows. */
uint64_t sp_world_hash(const sp_world *world) {
    uint64_t hash = sp_mix(world->tick);
    for (int team = 0; team < world->teams; team++) {
        sp_point position = world->cursors[team].position;
        hash = sp_mix(hash ^ ((uint64_t)position.x << 32 | (uint64_t)position.y));
        hash = sp_mix(hash ^ (uint64_t)world->armies[team]);
    }
    if (world->setup.rules.powers) hash = sp_powers_hash(world, hash);
    if (world->setup.rules.respawn)
        hash = sp_deathmatch_hash(&world->deathmatch, world->teams, hash);
    if (world->setup.arena.on) hash = sp_arena_hash(world, hash);
    return sp_board_hash(&world->board, hash);
}
