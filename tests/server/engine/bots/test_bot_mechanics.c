/* Bots under wraparound, currents, harmful ground, deathmatch and powers. Team 0 is on trial. */
#include "tests/server/engine/bots/duel.h"

#define EACH_LEVEL(kind) for (sp_bot_kind kind = SP_BOT_EASY; (kind) < SP_BOT_KINDS; (kind)++)

static void make_layout(ground *place, sp_joins joins, int teams) {
    sp_error error;
    place->map.joins = joins;
    place->setup = (sp_setup){.layout = sp_layout_create(&place->map, teams, INT32_MAX, &error),
                              .rules = sp_rules_default(),
                              .seed = 1};
    require(place->setup.layout);
    place->setup.rules.wrap = joins.joined;
    place->setup.rules.wrap_mirror = joins.mirrored;
}

static bool has_particle_in(const sp_world *world, sp_box box) {
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            if (sp_board_owner(&world->board, x, y) == 1) return true;
    return false;
}

TEST(an_army_and_its_cursor_take_the_short_way_over_a_join_plain_or_mirrored) {
    for (int mirrored = 0; mirrored <= SP_AXIS_X; mirrored++) {
        ground place = {.map = make_map(MAP_OPEN, 300, 80)};
        make_layout(&place, (sp_joins){SP_AXIS_X, (uint8_t)mirrored}, 2);
        EACH_LEVEL(kind) {
            sp_lockstep game;
            const sp_world *world = set_scene(&game, &place.setup, kind, (sp_box){20, 10, 40, 30},
                                              (sp_box){260, 10, 280, 30});
            while (world->armies[0] <= 400 && world->tick < 600) {
                play(&game, 1);
                assert_not_in_range(sp_world_cursor(world, 0).x, 120, 180);
                assert_false(has_particle_in(world, (sp_box){150, 0, 151, 80}));
            }
            assert_true(world->armies[0] > 400);
            sp_lockstep_destroy(&game);
        }
        close_ground(&place);
    }
}

TEST(a_way_is_clear_down_a_current_and_not_up_it) {
    sp_map map = make_map(MAP_OPEN, 60, 20);
    require(map.currents = calloc(60, 20));
    for (int y = 1; y < 19; y++)
        memset(map.currents + y * 60 + 25, 1, 10); /* east */
    assert_true(sp_path_is_clear(&map, (sp_point){10, 10}, (sp_point){50, 10}));
    assert_false(sp_path_is_clear(&map, (sp_point){50, 10}, (sp_point){10, 10}));
    assert_in_range(sp_walk_toward(&map, (sp_point){50, 10}, 128, 30).x, 35, 36);
    sp_map_destroy(&map);
}

TEST(a_bot_gets_round_a_current_to_an_enemy_upstream) {
    ground place = {.map = make_map(MAP_OPEN, 200, 100)};
    require(place.map.currents = calloc(200, 100));
    for (int y = 1; y < 75; y++)
        memset(place.map.currents + y * 200 + 90, 5, 20); /* west */
    make_layout(&place, (sp_joins){0, 0}, 2);
    EACH_LEVEL(kind) {
        sp_lockstep game;
        const sp_world *world = set_scene(&game, &place.setup, kind, (sp_box){20, 10, 40, 30},
                                          (sp_box){160, 10, 180, 30});
        while (world->armies[0] <= 400 && world->tick < 900)
            play(&game, 1);
        assert_true(world->armies[0] > 400);
        sp_lockstep_destroy(&game);
    }
    close_ground(&place);
}

static int count_wounded(const sp_world *world) {
    int wounded = 0;
    for (sp_point cell = {0, 0}; sp_board_next_particle(&world->board, &cell);)
        wounded += sp_board_owner(&world->board, cell.x, cell.y) == 1 &&
                   sp_board_health(&world->board, cell.x, cell.y) < SP_FULL_HEALTH / 2;
    return wounded;
}

/* Returns the most particles of 400 that were badly wounded at once, before the armies met. */
static int march_past_pool(const sp_setup *setup, int controller) {
    sp_lockstep game;
    sp_world *world =
        set_scene(&game, setup, controller, (sp_box){10, 70, 30, 90}, (sp_box){270, 70, 290, 90});
    if (controller == SP_PLAYER) sp_world_steer(world, 0, (sp_point){280, 80});
    int most = 0;
    while (!has_particle_in(world, (sp_box){260, 50, 299, 110}) && world->tick < 1200) {
        play(&game, 5);
        most = sp_max(most, count_wounded(world));
    }
    assert_in_range(world->tick, 1, 1199);
    sp_lockstep_destroy(&game);
    return most;
}

TEST(a_bot_steers_round_a_pool_that_would_wound_an_army_that_went_straight) {
    ground place = {.map = make_map(MAP_OPEN, 300, 160)};
    require(place.map.auras = calloc(300, 160));
    for (int y = 55; y < 105; y++)
        memset(place.map.auras + y * 300 + 125, SP_AURA_HURT, 50);
    make_layout(&place, (sp_joins){0, 0}, 2);
    assert_in_range(march_past_pool(&place.setup, SP_PLAYER), 300, 400);
    EACH_LEVEL(kind)
    assert_in_range(march_past_pool(&place.setup, kind), 0, 40);
    close_ground(&place);
}

TEST(a_bot_that_comes_back_steers_from_its_new_place_and_fights_again) {
    ground place;
    open_ground(&place, MAP_PILLARS, 144, 96, 2);
    place.setup.rules.respawn = 1;
    EACH_LEVEL(kind) {
        sp_lockstep game;
        sp_world *world =
            set_scene(&game, &place.setup, kind, (sp_box){1, 1, 3, 3}, (sp_box){3, 1, 53, 3});
        for (int y = 3; y < 6; y++)
            for (int x = 1; x < 6; x++)
                put_particle(world, 1, x, y, SP_FULL_HEALTH);
        world->start_sizes[0] = 40;
        sp_match_seat(game.match, 1, SP_BOT_HARD);
        while (world->armies[0] && world->tick < 1200)
            play(&game, 1);
        assert_int_equal(world->armies[0], 0);
        while (!world->armies[0])
            play(&game, 1);
        sp_point landed = sp_world_cursor(world, 0);
        play(&game, 1);
        const sp_bot *bot = &game.match->bots[0];
        assert_true(sp_distance(sp_cell_of(bot->pointer), landed) <=
                    2 + sp_distance(bot->state.aim, landed) / bot->skill.stroke);
        int size = world->armies[0];
        while (world->armies[0] == size && world->tick < 3000)
            play(&game, 1);
        assert_int_not_equal(world->armies[0], size);
        sp_lockstep_destroy(&game);
    }
    close_ground(&place);
}

TEST(in_a_deathmatch_a_bot_goes_for_an_army_that_it_can_finish_off) {
    ground place;
    open_ground(&place, MAP_OPEN, 280, 80, 3);
    for (int respawn = 0; respawn < 2; respawn++) {
        sp_lockstep game;
        place.setup.rules.respawn = respawn;
        set_scene(&game, &place.setup, SP_BOT_HARD, (sp_box){130, 25, 160, 55},
                  (sp_box){200, 25, 230, 55});
        put_block(&game, 2, (sp_box){30, 35, 40, 45});
        play(&game, 1);
        assert_int_equal(game.match->bots[0].state.prey, respawn ? 2 : 1);
        sp_lockstep_destroy(&game);
    }
    close_ground(&place);
}

TEST(each_power_has_a_use_in_some_duel) {
    ground place;
    open_ground(&place, MAP_OPEN, 96, 64, 2);
    place.setup.rules.powers = 1;
    place.setup.rules.power_radius = 10;
    for (sp_power power = SP_POWER_NONE + 1; power < SP_POWER_KINDS; power++) {
        sp_power used = SP_POWER_NONE;
        for (place.setup.seed = 1; !used && place.setup.seed <= 20; place.setup.seed++) {
            sp_lockstep game;
            const sp_world *world = begin(&game, &place.setup, SP_BOT_HARD, SP_BOT_HARD);
            game.match->bots[0].skill.powers = 1U << power;
            while (!used && world->result.ending == SP_PLAYING) {
                play(&game, 1);
                used = world->powers.shots[0];
            }
            sp_lockstep_destroy(&game);
        }
        assert_int_equal(used, power);
    }
    close_ground(&place);
}

TEST(all_levels_play_together_under_every_rule_at_once) {
    for (int mirrored = 0; mirrored <= SP_BOTH_AXES; mirrored++) {
        ground place = {.map = make_map(MAP_PILLARS, 110, 80)};
        make_layout(&place, (sp_joins){SP_BOTH_AXES, (uint8_t)mirrored}, SP_BOT_KINDS);
        sp_rules *rules = &place.setup.rules;
        rules->powers = rules->respawn = 1;
        rules->power_cooldown = 2;
        rules->time_limit = 20;
        rules->attack = 60;
        sp_lockstep game;
        const sp_world *world = begin(&game, &place.setup, SP_PLAYER, SP_PLAYER);
        for (int team = 0; team < SP_BOT_KINDS; team++)
            sp_match_seat(game.match, team, team);
        play(&game, INT32_MAX);
        uint32_t finishes = 0;
        for (int team = 0; team < SP_BOT_KINDS; team++)
            finishes += world->deathmatch.finishes[team];
        assert_true(finishes >= SP_POINTS);
        sp_lockstep_destroy(&game);
        close_ground(&place);
    }
}

RUN_TESTS(CASE(an_army_and_its_cursor_take_the_short_way_over_a_join_plain_or_mirrored),
          CASE(a_way_is_clear_down_a_current_and_not_up_it),
          CASE(a_bot_gets_round_a_current_to_an_enemy_upstream),
          CASE(a_bot_steers_round_a_pool_that_would_wound_an_army_that_went_straight),
          CASE(a_bot_that_comes_back_steers_from_its_new_place_and_fights_again),
          CASE(in_a_deathmatch_a_bot_goes_for_an_army_that_it_can_finish_off),
          CASE(each_power_has_a_use_in_some_duel),
          CASE(all_levels_play_together_under_every_rule_at_once))
