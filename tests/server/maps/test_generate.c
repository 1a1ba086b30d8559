#include "common/base/hash.h"
#include "server/engine/world/fairness.h"
#include "server/engine/world/layout.h"
#include "server/maps/generate.h"
#include "tests/support/test.h"

static void check_shape(const sp_map *map, int symmetry) {
    int floor = 0;
    for (int y = 0; y < map->height; y++) {
        const uint8_t *row = map->floor + y * map->width;
        const uint8_t *opposite = map->floor + (map->height - 1 - y) * map->width;
        for (int x = 0; x < map->width; x++) {
            floor += row[x];
            require(!row[x] || sp_box_holds((sp_box){1, 1, map->width - 1, map->height - 1}, x, y));
            require(!(symmetry & SP_MIRRORED) || row[x] == row[map->width - 1 - x]);
            require(!(symmetry & SP_TURNED) || row[x] == opposite[map->width - 1 - x]);
        }
    }
    assert_int_equal(floor, map->floor_cells);
    assert_true(floor >= 4 * SP_MIN_FLOOR_PER_TEAM && 5 * floor > 2 * map->width * map->height);
}

static void check_playable(const sp_map *map) {
    sp_error error;
    sp_layout *layout = sp_layout_create(map, 4, 16000000, &error);
    sp_fairness fairness;
    require(layout && sp_fairness_measure(&fairness, map, layout->starts, 1, &error));
    assert_int_equal(fairness.floor[0], map->floor_cells); /* all of it can be reached */
    sp_fairness_destroy(&fairness);
    sp_layout_release(layout);
}

/* The seeds go through every kind and symmetry. Returns how many were refused. */
static int try_seeds(int seeds, int width, int height, int play_every) {
    int refused = 0;
    for (int seed = 0; seed < seeds; seed++) {
        sp_generator_config config = {seed % SP_TERRAIN_KINDS, seed % SP_SYMMETRIES, width, height,
                                      seed};
        sp_map map;
        sp_error error;
        if (!sp_map_generate(&map, &config, &error)) {
            assert_contains(error.text, "Give a larger --size");
            refused++;
            continue;
        }
        check_shape(&map, config.symmetry);
        if (seed % play_every == 0) check_playable(&map);
        sp_map_destroy(&map);
    }
    return refused;
}

TEST(a_thousand_seeds_at_the_smallest_size_give_a_map_or_a_reason) {
    assert_true(try_seeds(1000, SP_MIN_GENERATED_SIDE, SP_MIN_GENERATED_SIDE, samples(49, 1)) <
                250);
}

TEST(a_thousand_seeds_at_an_odd_size_give_a_map) {
    assert_int_equal(try_seeds(1000, 83, 57, samples(49, 1)), 0);
}

TEST(long_thin_and_large_sizes_give_a_map) {
    assert_int_equal(try_seeds(samples(20, 200), SP_MAX_MAP_SIDE, 41, samples(20, 49)), 0);
    assert_int_equal(try_seeds(samples(5, 200), 40, SP_MAX_MAP_SIDE, 49), 0);
    assert_int_equal(try_seeds(samples(10, 1000), 1023, 768, 49), 0);
    assert_int_equal(try_seeds(samples(0, 5), SP_MAX_MAP_SIDE, SP_MAX_MAP_SIDE, 5), 0);
}

static uint64_t hash_of(sp_generator_config config) {
    sp_map map;
    require(sp_map_generate(&map, &config, &(sp_error){""}));
    uint64_t hash = sp_hash(map.floor, (size_t)map.width * map.height, 0);
    sp_map_destroy(&map);
    return hash;
}

TEST(a_seed_decides_the_map_on_every_machine) {
    uint64_t all = 0;
    for (int kind = 0; kind < SP_TERRAIN_KINDS; kind++) {
        uint64_t hash = hash_of((sp_generator_config){kind, SP_ASYMMETRIC, 200, 150, 1});
        assert_int_not_equal(hash,
                             hash_of((sp_generator_config){kind, SP_ASYMMETRIC, 200, 150, 2}));
        all = sp_mix(all ^ hash);
    }
    assert_int_equal(all, 0xcd8a850ab509b3cdU);
}

RUN_TESTS(CASE(a_thousand_seeds_at_the_smallest_size_give_a_map_or_a_reason),
          CASE(a_thousand_seeds_at_an_odd_size_give_a_map),
          CASE(long_thin_and_large_sizes_give_a_map), CASE(a_seed_decides_the_map_on_every_machine))
