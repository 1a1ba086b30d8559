/* Handicaps, traits, and the powers that act on a team's own army. */
#include "tests/support/maps.h"
#include "tests/support/test.h"

enum { WIDTH = 300, HEIGHT = 40 };

typedef struct {
    sp_trait trait;
    sp_power power;
} army;

static sp_world *open_duel(ground *place, army first, army second) {
    open_ground(place, MAP_OPEN, WIDTH, HEIGHT, 2);
    place->setup.traits[0] = (uint8_t)first.trait;
    place->setup.traits[1] = (uint8_t)second.trait;
    sp_rules *rules = &place->setup.rules;
    rules->powers = 1;
    rules->power_time = rules->power_cooldown = 200;
    rules->advantage = rules->healing = rules->glancing_attack = 0;
    sp_world *world = make_world(&place->setup);
    sp_powers_fire(world, 0, first.power);
    sp_powers_fire(world, 1, second.power);
    clear_world(world);
    return world;
}

static void close_duel(ground *place, sp_world *world) {
    sp_world_destroy(world);
    close_ground(place);
}

/* The wounds that a column of team 0 deals to a block of team 1 in 400 ticks, each from afresh. */
static int wounds_dealt(army attacker, army victim) {
    ground place;
    sp_world *world = open_duel(&place, attacker, victim);
    put_cursor(world, 0, (sp_point){WIDTH - 2, HEIGHT / 2});
    put_cursor(world, 1, (sp_point){WIDTH - 2, HEIGHT / 2});
    renew_fields(world);
    int wounds = 0;
    for (int tick = 0; tick < 400; tick++) {
        clear_world(world);
        for (int y = 1; y < HEIGHT - 1; y++)
            for (int x = WIDTH - 60; x < WIDTH - 1; x++)
                put_particle(world, x > WIDTH - 60, x, y, SP_FULL_HEALTH);
        sp_world_tick(world, NULL);
        for (int y = 1; y < HEIGHT - 1; y++)
            wounds += SP_FULL_HEALTH - sp_board_health(&world->board, WIDTH - 59, y);
    }
    close_duel(&place, world);
    return wounds;
}

/* How far some lone particles get in all. */
static int distance_run(army runner) {
    ground place;
    sp_world *world = open_duel(&place, runner, (army){0});
    put_cursor(world, 0, (sp_point){WIDTH - 2, HEIGHT / 2});
    renew_fields(world);
    int distance = 0;
    for (int run = 0; run < 20; run++) {
        clear_world(world);
        put_particle(world, 0, 1, HEIGHT / 2, SP_FULL_HEALTH);
        for (int tick = 0; tick < 200; tick++)
            sp_world_tick(world, NULL);
        distance += sp_board_census(&world->board).centres[0].x - 1;
    }
    close_duel(&place, world);
    return distance;
}

static void assert_percent(int value, int usual, int percent) {
    assert_in_range(value * 100 / usual, percent - 4, percent + 4);
}

TEST(each_trait_hits_bears_hits_and_moves_as_its_numbers_say) {
    int wounds = wounds_dealt((army){0}, (army){0});
    int distance = distance_run((army){0});
    for (sp_trait trait = SP_TRAIT_FIERCE; trait < SP_TRAIT_KINDS; trait++) {
        sp_strength strength = SP_TRAITS[trait];
        assert_percent(wounds_dealt((army){trait}, (army){0}), wounds,
                       strength.attack * strength.speed / 100);
        assert_percent(wounds_dealt((army){0}, (army){trait}), wounds,
                       100 * 100 / strength.toughness);
        assert_percent(distance_run((army){trait}), distance, strength.speed);
    }
}

TEST(rage_hits_harder_a_sprint_is_faster_and_a_shield_takes_nothing) {
    assert_percent(wounds_dealt((army){.power = SP_POWER_RAGE}, (army){0}),
                   wounds_dealt((army){0}, (army){0}), sp_boost_of(SP_POWER_RAGE).strength.attack);
    assert_percent(distance_run((army){.power = SP_POWER_SPRINT}), distance_run((army){0}),
                   sp_boost_of(SP_POWER_SPRINT).strength.speed);
    assert_int_equal(wounds_dealt((army){SP_TRAIT_FIERCE, SP_POWER_RAGE},
                                  (army){SP_TRAIT_FIERCE, SP_POWER_SHIELD}),
                     0);
}

TEST(a_shield_keeps_off_harmful_ground_and_the_list_of_victims_says_so) {
    ground place;
    sp_world *world = open_duel(&place, (army){.power = SP_POWER_SHIELD}, (army){0});
    sp_ground_effect disc = {.centre = {50, 20}, .radius = 30, .aura = SP_AURA_HURT};
    sp_ground_repaint(&world->ground, &disc, &disc, 1);
    put_particle(world, 0, 45, 20, SP_FULL_HEALTH);
    put_particle(world, 1, 55, 20, SP_FULL_HEALTH);
    sp_world_tick(world, NULL);
    for (int team = 0; team < 2; team++) {
        sp_point cell = sp_board_census(&world->board).centres[team];
        assert_int_equal(sp_board_health(&world->board, cell.x, cell.y),
                         SP_FULL_HEALTH - team * SP_GROUND_HURT);
    }
    assert_int_equal(sp_powers_victims(world, SP_AURA_HURT).words[0], 2);
    assert_int_equal(sp_powers_victims(world, SP_AURA_STUN).words[0], 3);
    assert_int_equal(sp_powers_victims(world, SP_AURA_HEAL).words[0], 0);
    close_duel(&place, world);
}

static int ticks_of_rage(int power_time, int cooldown) {
    ground place;
    sp_world *world = open_duel(&place, (army){.power = SP_POWER_RAGE}, (army){0});
    world->setup.rules.power_time = power_time;
    world->setup.rules.power_cooldown = cooldown;
    int ticks = 0;
    for (int tick = 0; tick < 700; tick++) {
        sp_world_tick(world, NULL);
        ticks += world->params[0].frontal_hit > world->params[1].frontal_hit;
    }
    close_duel(&place, world);
    return ticks;
}

TEST(a_power_lasts_its_part_of_the_time_and_never_past_the_cooldown) {
    assert_int_equal(ticks_of_rage(5, 10), 3 * sp_boost_of(SP_POWER_RAGE).time);
    assert_int_equal(ticks_of_rage(600, 1), 60);
}

TEST(an_army_escapes_far_from_its_enemy_with_its_wounds_and_its_cursor) {
    ground place;
    sp_world *world = open_duel(&place, (army){.power = SP_POWER_ESCAPE}, (army){0});
    for (int i = 0; i < 100; i++) {
        put_particle(world, 0, 20 + i % 10, 10 + i / 10, 1 + i);
        put_particle(world, 1, 30 + i % 10, 10 + i / 10, SP_FULL_HEALTH);
    }
    sp_world_tick(world, NULL);
    int health = 0;
    for (sp_point cell = {0, 0}; sp_board_next_particle(&world->board, &cell);) {
        if (sp_board_owner(&world->board, cell.x, cell.y) != 1) continue;
        assert_true(cell.x > WIDTH - 20);
        health += sp_board_health(&world->board, cell.x, cell.y);
    }
    assert_int_equal(health, 100 * 101 / 2);
    assert_int_equal(sp_world_cursor(world, 0).x, WIDTH - 2);
    assert_false(sp_powers_ready(world, 0));
    close_duel(&place, world);
}

TEST(a_handicap_shrinks_an_army_and_leaves_the_total) {
    ground place;
    open_ground(&place, MAP_OPEN, WIDTH, HEIGHT, 3);
    place.setup.handicaps[1] = 50;
    place.setup.rules.particles = 1503;
    sp_world *world = make_world(&place.setup);
    assert_memory_equal(sp_board_census(&world->board).armies, ((int[]){601, 301, 601}),
                        3 * sizeof(int));
    sp_world_destroy(world);
    place.setup.handicaps[1] = SP_MAX_HANDICAP;
    place.setup.rules.particles = 3;
    world = make_world(&place.setup);
    assert_int_equal(world->armies[1], 1);
    close_duel(&place, world);
}

RUN_TESTS(CASE(each_trait_hits_bears_hits_and_moves_as_its_numbers_say),
          CASE(rage_hits_harder_a_sprint_is_faster_and_a_shield_takes_nothing),
          CASE(a_shield_keeps_off_harmful_ground_and_the_list_of_victims_says_so),
          CASE(a_power_lasts_its_part_of_the_time_and_never_past_the_cooldown),
          CASE(an_army_escapes_far_from_its_enemy_with_its_wounds_and_its_cursor),
          CASE(a_handicap_shrinks_an_army_and_leaves_the_total))
