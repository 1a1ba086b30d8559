/* Random matches, with every mechanic in any combination, on random maps. */
#include "server/engine/world/checkpoint.h"
#include "tests/support/any_match.h"
#include "tests/support/test.h"

enum { TICKS = 150 };

static void check_particles(const sp_world *world, int particles) {
    const sp_board *board = &world->board;
    int counts[SP_MAX_TEAMS] = {0};
    for (int y = 0; y < board->height; y++) {
        for (int x = 0; x < board->width; x++) {
            uint8_t owner = sp_board_owner(board, x, y);
            require(owner != SP_EMPTY || !board->wounds[y * board->stride + x]);
            if (owner == SP_EMPTY) continue;
            require(sp_board_health(board, x, y) > 0);
            require(world->setup.layout->map->floor[y * board->width + x]);
            counts[owner - 1]++;
            particles--;
        }
    }
    assert_int_equal(particles, 0);
    assert_memory_equal(counts, world->armies, sizeof counts);
    assert_memory_equal(counts, sp_board_census(board).armies, sizeof counts);
}

TEST(particles_are_conserved_under_any_rules_on_any_map) {
    int respawns = 0;
    int escapes = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        ground place;
        open_any_match(&place, seed);
        sp_world *world = make_world(&place.setup);
        int particles = place.setup.rules.particles / world->teams * world->teams;
        for (int tick = 0; tick < TICKS; tick++) {
            play_any_tick(world, NULL);
            check_particles(world, particles);
            for (int team = 0; team < world->teams; team++) {
                respawns += world->deathmatch.countdowns[team] == 1;
                escapes += world->powers.shots[team] == SP_POWER_ESCAPE;
            }
        }
        sp_world_destroy(world);
        close_ground(&place);
    }
    assert_true(respawns >= 20 && escapes >= 20);
}

static void run_backward(void *context, sp_task *task, void *argument, int count) {
    (void)context;
    while (count--)
        task(argument, count);
}

TEST(every_kernel_in_any_bands_gives_the_scalar_ones_bits) {
    for (uint64_t seed = 100; seed < 124; seed++) {
        ground place;
        open_any_match(&place, seed);
        uint64_t expected = hash_any_match(place.setup, SP_SIMD_SCALAR, NULL, TICKS);
        for (sp_simd simd = SP_SIMD_SCALAR + 1; simd < SP_SIMD_KINDS; simd++) {
            sp_parallel bands = {1 + (int)(seed + simd) % 2, run_backward, NULL};
            if (sp_simd_kernel(simd))
                assert_int_equal(hash_any_match(place.setup, simd, &bands, TICKS), expected);
        }
        close_ground(&place);
    }
}

/* As narrow as joins allow, or on an axis with none a single cell, and as full as a map may be. */
static void open_narrow_match(ground *place, uint64_t seed) {
    uint64_t chance = sp_mix(seed);
    sp_joins joins = {.joined = (uint8_t)(1 + seed % 3)};
    joins.mirrored = (uint8_t)(sp_random(&chance, 4) & joins.joined);
    int narrow = (joins.joined == SP_BOTH_AXES ? SP_MIN_WRAPPED_SIDE : 3) + (int)(seed / 3 % 4);
    int wide = 4 * SP_MIN_FLOOR_PER_TEAM / (narrow - 2) + SP_MIN_WRAPPED_SIDE;
    place->map = joins.joined == SP_AXIS_Y ? make_map(MAP_OPEN, narrow, wide)
                                           : make_map(MAP_OPEN, wide, narrow);
    place->map.joins = joins;
    prepare_ground(place, 4);
    place->setup.seed = seed;
    sp_rules *rules = &place->setup.rules;
    rules->particles = place->map.floor_cells * (seed % 2 ? 90 : 30) / 100;
    rules->attack = 255;
    rules->glancing_attack = (int)sp_random(&chance, 2) * 100;
    rules->tick_rate = 10;
    rules->powers = rules->power_cooldown = rules->respawn = 1;
}

TEST(the_narrowest_and_fullest_maps_play_alike_in_every_kernel) {
    for (uint64_t seed = 0; seed < 24; seed++) {
        ground place;
        open_narrow_match(&place, seed);
        sp_world *world = make_world(&place.setup);
        for (int tick = 0; tick < TICKS; tick++) {
            play_any_tick(world, NULL);
            check_particles(world, place.setup.rules.particles / 4 * 4);
        }
        sp_world_destroy(world);
        sp_parallel bands = {2, run_backward, NULL};
        assert_int_equal(hash_any_match(place.setup, SP_SIMD_AUTO, &bands, TICKS),
                         hash_any_match(place.setup, SP_SIMD_SCALAR, NULL, TICKS));
        close_ground(&place);
    }
}

static void check_slots(const sp_world *world) {
    bool anyone = false;
    for (int slot = 0; slot < world->teams; slot++)
        anyone |= world->arena.slots[slot].state == SP_SLOT_FIGHTING;
    for (int slot = 0; slot < world->teams; slot++) {
        sp_slot_state state = world->arena.slots[slot].state;
        require(!anyone || (state == SP_SLOT_FIGHTING) == (world->armies[slot] > 0));
        require(state != SP_SLOT_VACANT || !sp_score(world, slot));
    }
}

TEST(crowds_conserve_particles_and_play_alike_in_every_kernel) {
    enum { CROWD_TICKS = 50 };
    int entries = 0;
    int changed_armies = 0;
    for (uint64_t seed = 0; seed < (uint64_t)samples(6, 300); seed++) {
        ground place;
        open_any_crowd(&place, seed);
        place.setup.simd = SP_SIMD_SCALAR;
        sp_world *world = make_world(&place.setup);
        uint64_t expected = 0;
        for (int tick = 0; tick < CROWD_TICKS; tick++) {
            play_any_tick(world, NULL);
            expected = sp_mix(expected ^ sp_world_hash(world));
            check_particles(world, place.setup.rules.particles / world->teams * world->teams);
            if (world->setup.arena.on) check_slots(world);
            for (int team = 0; team < world->teams; team++) {
                entries += world->arena.slots[team].entered_at == world->tick;
                changed_armies +=
                    !world->setup.arena.on && world->armies[team] != world->start_sizes[team];
            }
        }
        sp_world_destroy(world);
        for (sp_simd simd = SP_SIMD_SCALAR + 1; simd < SP_SIMD_KINDS; simd++) {
            sp_parallel bands = {1 + (int)(seed + simd) % 4, run_backward, NULL};
            if (sp_simd_kernel(simd))
                assert_int_equal(hash_any_match(place.setup, simd, &bands, CROWD_TICKS), expected);
        }
        close_ground(&place);
    }
    assert_in_range(entries, 100, INT32_MAX);
    assert_in_range(changed_armies, 100, INT32_MAX);
}

TEST(a_checkpoint_carries_any_match_on_exactly) {
    for (uint64_t seed = 200; seed < 218; seed++) {
        ground place;
        (seed < 216 ? open_any_match : open_any_crowd)(&place, seed < 216 ? seed : 4 * seed + 1);
        sp_world *world = make_world(&place.setup);
        sp_world *copy = make_world(&place.setup);
        size_t size = sp_checkpoint_size(world);
        uint8_t *bytes = malloc(size);
        require(bytes);
        for (int tick = 0; tick < TICKS; tick++) {
            if (tick == TICKS / 2) {
                sp_checkpoint_save(world, bytes);
                require(sp_checkpoint_restore(copy, bytes, size));
            }
            play_any_tick(world, NULL);
            if (tick < TICKS / 2) continue;
            play_any_tick(copy, NULL);
            assert_int_equal(sp_world_hash(copy), sp_world_hash(world));
        }
        free(bytes);
        sp_world_destroy(world);
        sp_world_destroy(copy);
        close_ground(&place);
    }
}

RUN_TESTS(CASE(particles_are_conserved_under_any_rules_on_any_map),
          CASE(every_kernel_in_any_bands_gives_the_scalar_ones_bits),
          CASE(the_narrowest_and_fullest_maps_play_alike_in_every_kernel),
          CASE(crowds_conserve_particles_and_play_alike_in_every_kernel),
          CASE(a_checkpoint_carries_any_match_on_exactly))
