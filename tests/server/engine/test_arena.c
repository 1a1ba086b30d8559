#include "server/stream/standings.h"
#include "tests/support/any_match.h"
#include "tests/support/test.h"

enum { RATE = 30, PARTICLES = 12000 };

typedef struct {
    ground place;
    sp_world *world;
} scene;

/* Slots from 0 up to `starters` are taken. Nobody steers, so the armies stay apart. */
static sp_world *open_round(scene *fixture, int slots, int starters, int sides) {
    open_ground(&fixture->place, MAP_OPEN, 400, 260, slots);
    sp_setup *setup = &fixture->place.setup;
    setup->rules.particles = PARTICLES;
    setup->rules.tick_rate = RATE;
    setup->rules.time_limit = 10;
    setup->rules.respawn = 1;
    setup->rules.attack = 255;
    setup->arena = (sp_arena_setup){true, sides, sp_team_set_all(starters)};
    return fixture->world = make_world(setup);
}

static void close_round(scene *fixture) {
    sp_world_destroy(fixture->world);
    close_ground(&fixture->place);
}

static void play(sp_world *world, int ticks) {
    while (ticks--) {
        renew_fields(world);
        sp_world_tick(world, NULL);
    }
}

static void enter(sp_world *world, int slot, sp_arena_request request) {
    sp_arena_ask(world, slot, request);
    do
        play(world, 1);
    while (world->arena.slots[slot].state == SP_SLOT_WAITING);
}

/* Three armies in a row of blocks: a small one that lies within 0, and 2 far off. */
static void surround_one_with_zero(sp_world *world, int size) {
    clear_world(world);
    for (int i = 0; i < 1600; i++) {
        put_particle(world, 0, 20 + i % 40, 20 + i / 40, SP_FULL_HEALTH);
        put_particle(world, 2, 300 + i % 40, 200 + i / 40, SP_FULL_HEALTH);
    }
    for (int i = 0; i < size; i++)
        put_particle(world, 1, 38 + i % 4, 38 + i / 4, 1);
    world->particles = 3200;
    put_cursor(world, 0, (sp_point){39, 39});
    put_cursor(world, 1, (sp_point){39, 39});
    put_cursor(world, 2, (sp_point){320, 220});
}

TEST(a_newcomer_gets_an_average_army_far_from_the_others) {
    scene fixture;
    sp_world *world = open_round(&fixture, 10, 2, 0);
    assert_memory_equal(world->armies, ((int[]){6000, 6000, 0}), 3 * sizeof(int));
    enter(world, 7, SP_ARENA_JOIN);
    assert_memory_equal(world->armies, ((int[]){4000, 4000, 0, 0, 0, 0, 0, 4000}), 8 * sizeof(int));
    assert_int_equal(world->arena.slots[7].entered_at, world->tick);
    sp_point cursor = sp_world_cursor(world, 7);
    assert_int_equal(sp_board_owner(&world->board, cursor.x, cursor.y), 8);
    for (sp_point cell = {0, 0}; sp_board_next_particle(&world->board, &cell);)
        if (sp_board_owner(&world->board, cell.x, cell.y) != 8)
            require(abs(cell.x - cursor.x) + abs(cell.y - cursor.y) > 70);
    close_round(&fixture);
}

TEST(a_new_army_cannot_be_hurt_until_its_shield_ends) {
    scene fixture;
    sp_world *world = open_round(&fixture, 3, 1, 0);
    enter(world, 1, SP_ARENA_JOIN);
    put_cursor(world, 0, sp_world_cursor(world, 1));
    for (int left = SP_ARENA_SHIELD_SECONDS * RATE - 1; left; left--) {
        assert_int_equal(sp_powers_active(world, 1).power, SP_POWER_SHIELD);
        assert_int_equal(sp_powers_active(world, 1).ticks_left, left);
        if (left == 20) surround_one_with_zero(world, 16);
        if (left == 20) sp_arena_ask(world, 2, SP_ARENA_LEAVE);
        int before = world->armies[1];
        play(world, 1);
        require(world->armies[1] >= before);
    }
    assert_int_equal(sp_powers_active(world, 1).power, SP_POWER_NONE);
    surround_one_with_zero(world, 4);
    play(world, 1);
    assert_int_equal(sp_board_owner(&world->board, 38, 38), 1);
    close_round(&fixture);
}

TEST(a_beaten_slot_stays_out_until_it_returns_and_keeps_its_score) {
    scene fixture;
    sp_world *world = open_round(&fixture, 4, 3, 0);
    play(world, 30);
    surround_one_with_zero(world, 4);
    while (world->armies[1])
        play(world, 1);
    assert_int_equal(world->defeats[1].tick, world->tick);
    assert_int_equal(world->defeats[1].taker, 0);
    assert_int_equal(world->arena.slots[0].takeovers, 1);
    assert_int_equal(world->deathmatch.finishes[0], SP_POINTS);
    uint32_t score = sp_score(world, 1);
    require(score > 0);
    play(world, 3 * RATE);
    assert_int_equal(world->arena.slots[1].state, SP_SLOT_BEATEN);
    assert_int_equal(sp_score(world, 1), score);
    enter(world, 1, SP_ARENA_RETURN);
    assert_int_equal(world->armies[1], 3200 / 3);
    assert_true(sp_score(world, 1) >= score);

    enter(world, 3, SP_ARENA_RETURN);
    assert_int_equal(world->arena.slots[3].state, SP_SLOT_VACANT);
    uint8_t ranked[SP_MAX_TEAMS];
    uint32_t scores[SP_MAX_TEAMS];
    for (int slot = 0; slot < world->teams; slot++)
        scores[slot] = sp_score(world, slot);
    assert_int_equal(sp_rank_teams(sp_ranked_teams(world), scores, world->armies, ranked), 3);
    assert_memory_equal(ranked, ((uint8_t[]){0, 2, 1}), 3);
    close_round(&fixture);
}

TEST(leaving_a_lost_fight_is_a_defeat_and_costs_the_score) {
    for (sp_arena_request request = SP_ARENA_JOIN; request <= SP_ARENA_LEAVE; request += 2) {
        scene fixture;
        sp_world *world = open_round(&fixture, 3, 3, 0);
        play(world, 60);
        surround_one_with_zero(world, 16);
        sp_arena_ask(world, 1, request);
        sp_arena_ask(world, 1, SP_ARENA_RETURN);
        play(world, 1);
        assert_int_equal(world->defeats[1].tick, 61);
        assert_int_equal(world->deathmatch.finishes[0], SP_POINTS);
        assert_in_range(sp_score(world, 1), 0, 4);
        close_round(&fixture);
    }
}

TEST(coming_and_going_moves_nothing_to_the_small_or_between_sides) {
    for (int sides = 0; sides <= 2; sides += 2) {
        scene fixture;
        sp_world *world = open_round(&fixture, 20, 12, sides);
        world->setup.rules.attack = world->setup.rules.glancing_attack = 0;
        enter(world, 0, SP_ARENA_LEAVE);
        int smallest = sides ? 1000 : world->armies[11];
        for (int again = 0; again < 10; again++) {
            enter(world, 13, SP_ARENA_JOIN);
            enter(world, 13, SP_ARENA_LEAVE);
        }
        int sums[2] = {0};
        int least = INT32_MAX;
        for (int slot = 1; slot < 12; slot++) {
            sums[slot % 2] += world->armies[slot];
            least = sp_min(least, world->armies[slot]);
        }
        assert_true(least <= smallest);
        assert_int_equal(sums[0] + sums[1], PARTICLES);
        if (sides) assert_int_equal(sums[0], sums[1]);
        close_round(&fixture);
    }
}

TEST(an_empty_arena_keeps_its_particles_for_the_next_to_come) {
    scene fixture;
    sp_world *world = open_round(&fixture, 4, 0, 0);
    play(world, 3);
    enter(world, 2, SP_ARENA_JOIN);
    assert_int_equal(world->armies[2], PARTICLES);
    enter(world, 2, SP_ARENA_LEAVE);
    play(world, 30);
    assert_int_equal(sp_score(world, 2), 0);
    assert_int_equal(world->result.ending, SP_PLAYING);
    enter(world, 2, SP_ARENA_JOIN);
    assert_int_equal(sp_board_census(&world->board).armies[2], PARTICLES);
    close_round(&fixture);
}

TEST(a_whole_hall_is_in_within_two_seconds_with_equal_armies) {
    scene fixture;
    sp_world *world = open_round(&fixture, 200, 4, 0);
    world->setup.rules.attack = world->setup.rules.glancing_attack = 0;
    for (int slot = 4; slot < 200; slot++)
        sp_arena_ask(world, slot, SP_ARENA_JOIN);
    play(world, 2 * RATE);
    for (int slot = 0; slot < 200; slot++)
        assert_int_equal(world->armies[slot], PARTICLES / 200);
    close_round(&fixture);
}

TEST(a_side_keeps_the_points_of_those_who_left_and_wins_by_them) {
    scene fixture;
    sp_world *world = open_round(&fixture, 6, 4, 2);
    world->deathmatch.finishes[3] = 5000;
    enter(world, 3, SP_ARENA_LEAVE);
    play(world, 10 * RATE - 2);
    assert_int_equal(world->result.ending, SP_PLAYING);
    play(world, 1);
    assert_int_equal(sp_arena_side_score(world, 1), 5000 + sp_score(world, 1));
    assert_int_equal(world->result.ending, SP_WON_ON_TIME);
    assert_true(sp_team_set_equal(world->result.winners, sp_team_set_of(1)));
    close_round(&fixture);
}

RUN_TESTS(CASE(a_newcomer_gets_an_average_army_far_from_the_others),
          CASE(a_new_army_cannot_be_hurt_until_its_shield_ends),
          CASE(a_beaten_slot_stays_out_until_it_returns_and_keeps_its_score),
          CASE(leaving_a_lost_fight_is_a_defeat_and_costs_the_score),
          CASE(coming_and_going_moves_nothing_to_the_small_or_between_sides),
          CASE(an_empty_arena_keeps_its_particles_for_the_next_to_come),
          CASE(a_whole_hall_is_in_within_two_seconds_with_equal_armies),
          CASE(a_side_keeps_the_points_of_those_who_left_and_wins_by_them))
