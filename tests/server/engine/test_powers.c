#include "server/engine/world/checkpoint.h"
#include "server/stream/match_messages.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

typedef struct {
    ground place;
    sp_world *world;
} scene;

/* An empty yard, all under one permanent aura unless that is NONE. */
static sp_world *open_yard(scene *fixture, sp_aura aura, int pace, bool powers) {
    open_ground(&fixture->place, MAP_OPEN, 400, 60, 2);
    sp_map *map = &fixture->place.map;
    size_t cells = (size_t)map->width * map->height;
    if (aura != SP_AURA_NONE) map->auras = malloc(cells);
    for (size_t cell = 0; map->auras && cell < cells; cell++)
        map->auras[cell] = map->floor[cell] ? aura : SP_AURA_NONE;
    fixture->place.setup.rules.pace = pace;
    fixture->place.setup.rules.powers = powers;
    fixture->world = make_world(&fixture->place.setup);
    clear_world(fixture->world);
    return fixture->world;
}

static void close_yard(scene *fixture) {
    sp_world_destroy(fixture->world);
    close_ground(&fixture->place);
}

static void play(sp_world *world, int ticks) {
    while (ticks--)
        sp_world_tick(world, NULL);
}

static int total_health(const sp_world *world) {
    int total = 0;
    for (int cell = 0; cell < world->board.stride * world->board.height; cell++)
        total += world->board.owners[cell] ? SP_FULL_HEALTH - world->board.wounds[cell] : 0;
    return total;
}

/* How far a few scattered particles march in 300 ticks. */
static int march(sp_aura aura, int pace) {
    scene fixture;
    sp_world *world = open_yard(&fixture, aura, pace, false);
    for (int i = 0; i < 8; i++)
        put_particle(world, 0, 10, 16 + 4 * i, SP_FULL_HEALTH);
    put_cursor(world, 0, (sp_point){390, 30});
    renew_fields(world);
    play(world, 300);
    int distance = sp_board_census(&world->board).centres[0].x - 10;
    close_yard(&fixture);
    return distance;
}

TEST(slow_haste_and_stun_change_how_far_particles_march) {
    assert_in_range(march(SP_AURA_NONE, 0), 295, 300);
    assert_in_range(march(SP_AURA_NONE, 50), 135, 165);
    assert_in_range(march(SP_AURA_SLOW, 0), 85, 115);
    assert_in_range(march(SP_AURA_HASTE, 50), 295, 300);
    assert_int_equal(march(SP_AURA_STUN, 0), 0);
}

TEST(the_default_pace_leaves_room_for_haste_only_where_there_can_be_any) {
    const struct {
        sp_aura aura;
        bool powers;
        int pace;
    } cases[] = {{SP_AURA_NONE, false, 100},
                 {SP_AURA_HEAL, false, 100},
                 {SP_AURA_HASTE, false, 70},
                 {SP_AURA_NONE, true, 70}};
    for (int i = 0; i < SP_COUNT(cases); i++) {
        scene fixture;
        assert_int_equal(open_yard(&fixture, cases[i].aura, 0, cases[i].powers)->pace,
                         cases[i].pace);
        close_yard(&fixture);
    }
}

TEST(healing_ground_stops_at_full_health_and_hurting_ground_at_the_last_point) {
    for (sp_aura aura = SP_AURA_HEAL; aura <= SP_AURA_HURT; aura++) {
        scene fixture;
        sp_world *world = open_yard(&fixture, aura, 0, false);
        put_particle(world, 0, 30, 30, 100);
        play(world, 2);
        assert_int_equal(total_health(world),
                         100 + 2 * (aura == SP_AURA_HEAL ? SP_GROUND_HEALING : -SP_GROUND_HURT));
        play(world, 100);
        assert_int_equal(total_health(world), aura == SP_AURA_HEAL ? SP_FULL_HEALTH : 1);
        assert_int_equal(sp_board_census(&world->board).armies[0], 1);
        close_yard(&fixture);
    }
}

static sp_aura aura_at(const sp_world *world, int x, int y) {
    return world->ground.auras[y * world->ground.stride + x];
}

TEST(a_projectile_flies_to_the_cursor_and_leaves_a_disc_for_a_time) {
    scene fixture;
    sp_world *world = open_yard(&fixture, SP_AURA_STUN, 0, true);
    const sp_rules *rules = &world->setup.rules;
    put_particle(world, 0, 20, 30, SP_FULL_HEALTH);
    put_cursor(world, 0, (sp_point){140, 30});
    sp_powers_fire(world, 0, SP_AURA_HURT);
    play(world, 1);
    spate_Frame frame;
    sp_describe_frame(&frame, &(sp_match){.world = world}, false);
    assert_int_equal(frame.projectiles_count, 1);
    assert_int_equal(frame.projectiles[0].from_x, 20);
    assert_int_equal(frame.projectiles[0].to_x, 140);
    assert_int_equal(frame.projectiles[0].ticks, 120 * rules->tick_rate / SP_PROJECTILE_SPEED);
    assert_int_equal(frame.teams[0].cooldown, rules->power_cooldown * rules->tick_rate);

    play(world, (int)frame.projectiles[0].ticks - 1);
    assert_int_equal(aura_at(world, 140, 30), SP_AURA_STUN);
    play(world, 1);
    assert_int_equal(aura_at(world, 140 + rules->power_radius, 30), SP_AURA_HURT);
    assert_int_equal(aura_at(world, 140 + rules->power_radius, 31), SP_AURA_STUN);
    play(world, rules->power_time * rules->tick_rate - 1);
    assert_int_equal(aura_at(world, 140, 30), SP_AURA_HURT);
    play(world, 1);
    assert_int_equal(aura_at(world, 140, 30), SP_AURA_STUN);
    close_yard(&fixture);
}

static int count_shots(bool powers) {
    scene fixture;
    sp_world *world = open_yard(&fixture, SP_AURA_NONE, 0, powers);
    put_particle(world, 0, 20, 30, SP_FULL_HEALTH);
    const sp_rules *rules = &world->setup.rules;
    int shots = 0;
    for (int tick = 0; tick < rules->power_cooldown * rules->tick_rate * 5 / 2; tick++) {
        sp_powers_fire(world, 0, SP_AURA_SLOW);
        sp_powers_fire(world, 1, SP_AURA_SLOW); /* it has no army */
        play(world, 1);
        shots +=
            (world->powers.shots[0] != SP_AURA_NONE) + (world->powers.shots[1] != SP_AURA_NONE);
    }
    close_yard(&fixture);
    return shots;
}

TEST(only_an_army_throws_and_only_under_the_rule_and_after_its_cooldown) {
    assert_int_equal(count_shots(true), 3);
    assert_int_equal(count_shots(false), 0);
}

/* Thirty-two teams that throw as fast as they may, so that discs overlap and overflow. */
static void open_melee(ground *place) {
    open_ground(place, MAP_RUBBLE, 150, 100, SP_MAX_LISTED_TEAMS);
    sp_rules *rules = &place->setup.rules;
    rules->powers = rules->power_cooldown = 1;
    rules->tick_rate = 10;
    rules->power_radius = 9;
    rules->particles = place->map.floor_cells / 2;
}

static void brawl(sp_world *world) {
    uint64_t chance = world->tick;
    for (int team = 0; team < world->teams; team++) {
        sp_world_steer(world, team,
                       (sp_point){(int)sp_random(&chance, 150), (int)sp_random(&chance, 100)});
        sp_powers_fire(world, team, sp_random(&chance, SP_AURA_KINDS));
    }
    if (world->tick % 16 == 0) renew_fields(world);
    sp_world_tick(world, NULL);
}

TEST(every_kernel_plays_powers_as_the_scalar_one_does_and_loses_no_particle) {
    ground place;
    open_melee(&place);
    uint64_t hashes[SP_SIMD_KINDS] = {0};
    for (sp_simd simd = SP_SIMD_SCALAR; simd < SP_SIMD_KINDS; simd++) {
        if (!sp_simd_kernel(simd)) continue;
        place.setup.simd = simd;
        sp_world *world = make_world(&place.setup);
        int particles = world->armies[0] * world->teams;
        for (int tick = 0; tick < 70; tick++) {
            brawl(world);
            hashes[simd] = sp_mix(hashes[simd] ^ sp_world_hash(world));
        }
        assert_int_equal(world->powers.effect_count, SP_MAX_GROUND_EFFECTS);
        sp_census census = sp_board_census(&world->board);
        assert_memory_equal(census.armies, world->armies, sizeof census.armies);
        for (int team = 0; team < world->teams; team++)
            particles -= census.armies[team];
        assert_int_equal(particles, 0);
        assert_int_equal(hashes[simd], hashes[SP_SIMD_SCALAR]);
        sp_world_destroy(world);
    }
    close_ground(&place);
}

TEST(a_checkpoint_carries_a_match_on_in_another_world_and_a_damaged_one_is_harmless) {
    ground place;
    open_melee(&place);
    sp_world *worlds[2] = {make_world(&place.setup), make_world(&place.setup)};
    size_t size = sp_checkpoint_size(worlds[0]);
    uint8_t *bytes = malloc(size);
    require(bytes);
    uint64_t chance = 1;
    int refused = 0;
    for (int tick = 0; tick < 60; tick++) {
        sp_checkpoint_save(worlds[0], bytes);
        uint32_t place_of_fault = sp_random(&chance, tick % 2 ? 3000 : (uint32_t)size);
        bytes[place_of_fault] ^= 0x81;
        refused += !sp_checkpoint_restore(worlds[1], bytes, size);
        brawl(worlds[1]);
        bytes[place_of_fault] ^= 0x81;
        assert_true(sp_checkpoint_restore(worlds[1], bytes, size));
        brawl(worlds[0]);
        brawl(worlds[1]);
        assert_int_equal(sp_world_hash(worlds[0]), sp_world_hash(worlds[1]));
    }
    assert_true(refused > 0);
    assert_false(sp_checkpoint_restore(worlds[1], bytes, size - 1));
    free(bytes);
    sp_world_destroy(worlds[0]);
    sp_world_destroy(worlds[1]);
    close_ground(&place);
}

RUN_TESTS(CASE(slow_haste_and_stun_change_how_far_particles_march),
          CASE(the_default_pace_leaves_room_for_haste_only_where_there_can_be_any),
          CASE(healing_ground_stops_at_full_health_and_hurting_ground_at_the_last_point),
          CASE(a_projectile_flies_to_the_cursor_and_leaves_a_disc_for_a_time),
          CASE(only_an_army_throws_and_only_under_the_rule_and_after_its_cooldown),
          CASE(every_kernel_plays_powers_as_the_scalar_one_does_and_loses_no_particle),
          CASE(a_checkpoint_carries_a_match_on_in_another_world_and_a_damaged_one_is_harmless))
