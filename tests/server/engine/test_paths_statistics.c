#include "server/bench/flat_field.h"
#include "server/maps/catalog.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

/* Walks a lone particle to the cursor by the real rules. Returns the length of its path, or -1. */
static int64_t walk(sp_world *world, sp_point from, int64_t max) {
    sp_step step = sp_world_step(world);
    sp_point cursor = sp_world_cursor(world, 0);
    int64_t length = 0;
    step.tick_seed = sp_mix((uint64_t)from.y << 16 | (uint64_t)from.x);
    for (sp_point at = from; at.x != cursor.x || at.y != cursor.y;
         step.tick_seed = sp_mix(step.tick_seed)) {
        if (length > max) return -1;
        sp_board_put(&world->board, at.x, at.y, 1, SP_FULL_HEALTH);
        sp_intent intent =
            sp_step_intent(&step, at.x, at.y, sp_terrain_exits(step.terrain, at.x, at.y));
        sp_board_put(&world->board, at.x, at.y, SP_EMPTY, 0);
        length +=
            intent.action == SP_MOVE && intent.direction % 2 ? SP_FLAT_DIAGONAL : SP_FLAT_STRAIGHT;
        if (intent.action == SP_MOVE)
            at = (sp_point){at.x + SP_DX[intent.direction], at.y + SP_DY[intent.direction]};
    }
    return length;
}

static void check_paths(const char *name, const sp_setup *setup, int goals) {
    const sp_terrain *terrain = &setup->layout->terrain;
    const sp_map *map = setup->layout->map;
    sp_world *world = make_world(setup);
    clear_world(world);
    sp_flat_solver flat;
    uint32_t *shortest = malloc(sizeof *shortest * terrain->stride * terrain->height);
    uint8_t *unused = sp_plane_create(terrain);
    require(shortest && unused && sp_flat_solver_create(&flat, terrain));

    double excess = 0;
    uint64_t chance = 7;
    for (int goal = 0; goal < goals; goal++) {
        put_cursor(world, 0, random_floor(map, &chance));
        renew_fields(world);
        sp_flat_solver_run(&flat, sp_world_cursor(world, 0), shortest, unused);
        for (int cell = 0; cell < map->width * map->height; cell++) {
            sp_point from = {cell % map->width, cell / map->width};
            int64_t best = shortest[from.y * terrain->stride + from.x];
            if (!map->floor[cell] || !best) continue;
            int64_t length = walk(world, from, 2 * best + (int64_t)50 * SP_FLAT_STRAIGHT);
            if (length < 0) fail_msg("%s, goal %d: no way from %d, %d", name, goal, from.x, from.y);
            assert_true(length >= best);
            excess += (double)(length - best) / (double)best / map->floor_cells / goals;
        }
    }
    print_message("%s: paths are %.2f%% longer than the shortest\n", name, 100 * excess);
    assert_true(excess < 0.03);
    sp_flat_solver_destroy(&flat);
    sp_plane_destroy(unused);
    free(shortest);
    sp_world_destroy(world);
}

TEST(from_every_cell_of_every_kind_of_map_a_lone_particle_takes_a_short_way) {
    static const char *const NAMES[] = {"open", "pillars", "maze", "corridor", "pinched", "rubble"};
    for (map_kind kind = 0; kind < MAP_KINDS; kind++) {
        ground place;
        open_ground(&place, kind, 144, 96, 2);
        check_paths(NAMES[kind], &place.setup, samples(16, 200));
        close_ground(&place);
    }
}

TEST(so_it_does_on_the_built_in_maps) {
    static sp_catalog catalog;
    sp_error error;
    require(sp_catalog_load_built_ins(&catalog, &error));
    for (const sp_named_map *named = catalog.maps; named < catalog.maps + catalog.count; named++) {
        if (named->map.floor_cells > samples(70000, 400000)) continue;
        sp_map walls = named->map;
        walls.auras = NULL; /* the walk counts a pause as a step */
        /* The flat solver, which gives the shortest ways, knows neither currents nor joins. */
        walls.currents = NULL;
        walls.joins = (sp_joins){0, 0};
        sp_setup setup = {.layout = sp_layout_create(&walls, 2, INT32_MAX, &error),
                          .rules = sp_rules_default()};
        require(setup.layout);
        check_paths(named->name, &setup, samples(4, 20));
        sp_layout_release(setup.layout);
    }
    sp_catalog_destroy(&catalog);
}

RUN_TESTS(CASE(from_every_cell_of_every_kind_of_map_a_lone_particle_takes_a_short_way),
          CASE(so_it_does_on_the_built_in_maps))
