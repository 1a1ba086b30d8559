#include "server/engine/step/reach.h"
#include "server/engine/world/checkpoint.h"
#include "tests/support/any_match.h"
#include "tests/support/test.h"

static void make_partial(ground *place) {
    sp_layout *layout = place->setup.layout;
    sp_terrain_make_fields_partial(&layout->terrain, &layout->tree);
    require(layout->terrain.partial_index);
}

static void open_any_ground(ground *place, int sample, uint64_t *chance) {
    int width = 90 + (int)sp_random(chance, sample % MAP_KINDS <= MAP_PILLARS ? 400 : 80);
    place->map = make_map(sample % MAP_KINDS, width, width * 3 / 4);
    place->map.joins = random_joins(chance);
    if (sp_random(chance, 2)) lay_random_currents(&place->map, chance);
    place->map.start_count = 2;
    for (int team = 0; team < 2; team++)
        place->map.starts[team] = random_floor(&place->map, chance);
    prepare_ground(place, 2);
    make_partial(place);
}

static int wrong_headings(const sp_partial_index *index, const uint64_t *tiles,
                          const sp_heading *headings, const sp_field *whole) {
    int wrong = 0;
    for (sp_leaf_id leaf = 0; leaf < index->tree->leaf_count; leaf++) {
        sp_leaf square = index->tree->leaves[leaf];
        wrong += sp_tile_is_in(tiles, sp_tile_at(index->tiles, square.x, square.y)) &&
                 headings[index->node_of[leaf]] != sp_field_heading(whole, leaf);
    }
    return wrong;
}

TEST(any_tiles_get_the_headings_of_the_whole_field) {
    uint64_t chance = 1;
    int with_hubs = 0;
    for (int sample = 0; sample < samples(18, 600); sample++) {
        ground place;
        open_any_ground(&place, sample, &chance);
        const sp_partial_index *index = place.setup.layout->terrain.partial_index;
        sp_solver *whole = sp_solver_create(index->tree);
        sp_partial_solver *partial = sp_partial_solver_create(index);
        require(whole && partial);
        with_hubs += index->plain->hub_count > SP_HUB_BLOCK;
        for (uint32_t one_in = 1; one_in <= 64; one_in *= 2) {
            uint64_t tiles[SP_MAX_TILE_WORDS] = {0};
            for (int tile = 0; tile < index->tiles.columns * index->tiles.rows; tile++)
                if (sp_random(&chance, one_in) == 0) sp_tile_add(tiles, tile);
            sp_leaf_id goal = sp_random(&chance, index->tree->leaf_count);
            assert_int_equal(wrong_headings(index, tiles,
                                            sp_partial_solver_run(partial, goal, tiles),
                                            sp_solver_field(whole, goal)),
                             0);
        }
        sp_partial_solver_destroy(partial);
        sp_solver_destroy(whole);
        close_ground(&place);
    }
    assert_true(with_hubs >= 6);
}

TEST(a_particle_reaches_every_tile_within_four_cells_and_few_others) {
    uint64_t chance = 2;
    for (int sample = 0; sample < 12; sample++) {
        ground place = {.map = make_map(MAP_OPEN, 97 + sample * 3, 80 + sample * 3)};
        place.map.joins = random_joins(&chance);
        prepare_ground(&place, 2);
        sp_world *world = make_world(&place.setup);
        sp_tiles tiles = place.setup.layout->terrain.tiles;
        require(tiles.words <= 2);
        for (int trial = 0; trial < 100; trial++) {
            sp_point cell = random_floor(&place.map, &chance);
            clear_world(world);
            put_particle(world, 0, cell.x, cell.y, SP_FULL_HEALTH);
            uint64_t sets[4];
            sp_board_reach(&world->board, tiles, 2, sets);
            for (int y = cell.y - SP_REACH; y <= cell.y + SP_REACH; y++) {
                for (int x = cell.x - SP_REACH; x <= cell.x + SP_REACH; x++) {
                    sp_point near = sp_wrap_fold(world->board.wrap, (sp_point){x, y});
                    if (sp_box_holds(world->board.wrap.tile, near.x, near.y))
                        assert_true(sp_tile_is_in(sets, sp_tile_at(tiles, near.x, near.y)));
                }
            }
            assert_in_range(__builtin_popcountll(sets[0]) + __builtin_popcountll(sets[1]), 1, 16);
        }
        sp_world_destroy(world);
        close_ground(&place);
    }
}

/* These matches have joins, currents, escapes and respawns. */
TEST(a_match_is_the_same_with_partial_fields_as_with_whole_ones) {
    enum { TICKS = 120 };
    for (int seed = 0; seed < samples(12, 600); seed++) {
        ground place;
        open_any_match(&place, (uint64_t)seed);
        uint64_t whole = hash_any_match(place.setup, SP_SIMD_AUTO, NULL, TICKS);
        make_partial(&place);
        assert_int_equal(hash_any_match(place.setup, SP_SIMD_AUTO, NULL, TICKS), whole);
        close_ground(&place);
    }
}

TEST(an_arena_is_the_same_too_as_armies_enter_and_leave) {
    enum { SLOTS = 40, TICKS = 200 };
    ground place;
    open_ground(&place, MAP_OPEN, 320, 200, SLOTS);
    require(!place.setup.layout->terrain.partial_index);
    place.setup.rules.respawn = 1;
    place.setup.arena = (sp_arena_setup){.on = true, .starters = sp_team_set_all(SLOTS / 2)};
    uint64_t hashes[2] = {0};
    for (int partial = 0; partial < 2; partial++) {
        if (partial) make_partial(&place);
        sp_world *world = make_world(&place.setup);
        uint64_t chance = 3;
        while (world->tick < TICKS) {
            int slot = (int)sp_random(&chance, 3 * SLOTS);
            if (slot < SLOTS) sp_arena_ask(world, slot, sp_random(&chance, SP_ARENA_REQUESTS));
            play_any_tick(world, NULL);
            hashes[partial] = sp_mix(hashes[partial] ^ sp_world_hash(world));
        }
        sp_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    close_ground(&place);
}

TEST(a_checkpoint_restores_what_every_army_follows) {
    for (uint64_t seed = 0; seed < MAP_KINDS; seed++) {
        ground place;
        open_any_match(&place, seed);
        make_partial(&place);
        sp_world *world = make_world(&place.setup);
        size_t size = sp_checkpoint_size(world);
        uint8_t *bytes = malloc(size);
        require(bytes);
        sp_checkpoint_save(world, bytes);
        uint64_t hashes[2];
        for (int run = 0; run < 2; run++) {
            while (world->tick < 60)
                play_any_tick(world, NULL);
            hashes[run] = sp_world_hash(world);
            require(sp_checkpoint_restore(world, bytes, size));
        }
        assert_int_equal(hashes[0], hashes[1]);
        free(bytes);
        sp_world_destroy(world);
        close_ground(&place);
    }
}

static int particles_near(const sp_world *world, sp_point cursor) {
    int count = 0;
    for (sp_point cell = {0, 0}; sp_board_next_particle(&world->board, &cell);) {
        sp_point way = sp_wrap_offset(world->board.wrap, cursor, cell);
        count += abs(way.x) <= 20 && abs(way.y) <= 20;
    }
    return count;
}

TEST(stragglers_all_over_a_maze_find_the_cursor) {
    enum { STRAGGLERS = 40, MAX_TICKS = 20000 };
    uint64_t chance = 4;
    ground place;
    open_ground(&place, MAP_MAZE, 200, 150, 2);
    make_partial(&place);
    sp_world *world = make_world(&place.setup);
    clear_world(world);
    while (world->armies[0] < STRAGGLERS) {
        sp_point cell = random_floor(&place.map, &chance);
        put_particle(world, 0, cell.x, cell.y, SP_FULL_HEALTH);
    }
    sp_point cursor = random_floor(&place.map, &chance);
    put_cursor(world, 0, cursor);
    renew_fields(world);
    assert_true(particles_near(world, cursor) < STRAGGLERS / 2);
    while (world->tick < MAX_TICKS && particles_near(world, cursor) < STRAGGLERS)
        sp_world_tick(world, NULL);
    assert_int_equal(particles_near(world, cursor), STRAGGLERS);
    sp_world_destroy(world);
    close_ground(&place);
}

TEST(only_many_teams_on_a_large_map_get_partial_fields) {
    static const struct {
        int width, teams;
        bool partial;
    } CASES[] = {{640, 8, false}, {640, 32, true}, {160, 32, false}};
    for (int i = 0; i < SP_COUNT(CASES); i++) {
        ground place;
        open_ground(&place, MAP_PILLARS, CASES[i].width, CASES[i].width * 3 / 4, CASES[i].teams);
        assert_int_equal(place.setup.layout->terrain.partial_index != NULL, CASES[i].partial);
        close_ground(&place);
    }
}

RUN_TESTS(CASE(any_tiles_get_the_headings_of_the_whole_field),
          CASE(a_particle_reaches_every_tile_within_four_cells_and_few_others),
          CASE(a_match_is_the_same_with_partial_fields_as_with_whole_ones),
          CASE(an_arena_is_the_same_too_as_armies_enter_and_leave),
          CASE(a_checkpoint_restores_what_every_army_follows),
          CASE(stragglers_all_over_a_maze_find_the_cursor),
          CASE(only_many_teams_on_a_large_map_get_partial_fields))
