/* The expert's look-ahead, in a corridor where team 0 stands left of team 1. */
#include "tests/server/engine/bots/duel.h"

enum { WIDTH = 200, HEIGHT = 12, FRONT = 100, DEPTH = 60 };

static sp_world *meet_in_corridor(sp_lockstep *game, ground *place, int controller) {
    open_ground(place, MAP_OPEN, WIDTH, HEIGHT, 2);
    sp_world *world =
        set_scene(game, &place->setup, controller, (sp_box){FRONT - DEPTH, 1, FRONT, HEIGHT - 1},
                  (sp_box){FRONT, 1, FRONT + DEPTH, HEIGHT - 1});
    put_cursor(world, 1, (sp_point){1, HEIGHT / 2});
    renew_fields(world);
    game->asked[1] = world->followed[1];
    return world;
}

static int lead_with_cursor_at(sp_match *match, int x) {
    sp_trial_fields *fields = &match->perception.trials;
    sp_point place = {x, HEIGHT / 2};
    sp_trial_fields_add(fields, 0, match->world->tick, place, place);
    const sp_trial *trial = &fields->teams[0].trials[fields->teams[0].count - 1];
    return sp_lookahead_play(&fields->lookahead, match->world, 0, trial, 1);
}

TEST(it_sees_the_loss_in_turning_away_repeats_itself_and_leaves_the_world_alone) {
    ground place;
    sp_lockstep game;
    const sp_world *world = meet_in_corridor(&game, &place, SP_PLAYER);
    play(&game, 1);
    uint64_t hash = sp_world_hash(world);
    sp_lookahead_begin(&game.match->perception.trials.lookahead, world, 0, HEIGHT / 2, HEIGHT);
    int facing = lead_with_cursor_at(game.match, WIDTH - 2);
    int turned = lead_with_cursor_at(game.match, FRONT - DEPTH / 2);
    assert_true(turned < facing - (HEIGHT - 2) * SP_FULL_HEALTH);
    assert_int_equal(lead_with_cursor_at(game.match, WIDTH - 2), facing);
    assert_int_equal(sp_world_hash(world), hash);
    sp_lockstep_destroy(&game);
    close_ground(&place);
}

TEST(of_a_large_fight_it_plays_only_its_allowance_round_the_middle) {
    ground place;
    sp_lockstep game;
    open_ground(&place, MAP_OPEN, 256, 200, 2);
    const sp_world *world = set_scene(&game, &place.setup, SP_PLAYER, (sp_box){1, 1, 128, 199},
                                      (sp_box){128, 1, 255, 199});
    sp_lookahead *ahead = &game.match->perception.trials.lookahead;
    assert_int_equal(sp_lookahead_begin(ahead, world, -8, 100, 208), SP_LOOKAHEAD_SPANS);
    assert_int_equal(ahead->top + ahead->bottom, 2 * 100);
    sp_lockstep_destroy(&game);
    close_ground(&place);
}

TEST(the_expert_gains_on_an_equal_army_that_faces_it_in_a_corridor) {
    ground place;
    sp_lockstep game;
    const sp_world *world = meet_in_corridor(&game, &place, SP_BOT_EXPERT);
    play(&game, 1500);
    assert_true(game.match->bots[0].state.next_lookahead);
    assert_true(world->armies[0] > world->armies[1] * 11 / 10);
    sp_lockstep_destroy(&game);
    close_ground(&place);
}

/* The step reads across a join, and so beyond the rows that are played. */
TEST(experts_look_ahead_in_a_maze_with_mirrored_joins_powers_and_allies) {
    ground place = {.map = make_map(MAP_MAZE, 86, 62)};
    place.map.joins = (sp_joins){SP_BOTH_AXES, SP_BOTH_AXES};
    prepare_ground(&place, 3);
    place.setup.rules.powers = 1;
    place.setup.alliances[0] = place.setup.alliances[2] = 1;
    sp_lockstep game;
    const sp_world *world = begin(&game, &place.setup, SP_BOT_EXPERT, SP_BOT_EXPERT);
    play(&game, 900);
    assert_true(game.match->perception.trials.lookahead.next_use);
    assert_memory_equal(sp_board_census(&world->board).armies, world->armies, 3 * sizeof(int));
    sp_lockstep_destroy(&game);
    close_ground(&place);
}

RUN_TESTS(CASE(it_sees_the_loss_in_turning_away_repeats_itself_and_leaves_the_world_alone),
          CASE(of_a_large_fight_it_plays_only_its_allowance_round_the_middle),
          CASE(the_expert_gains_on_an_equal_army_that_faces_it_in_a_corridor),
          CASE(experts_look_ahead_in_a_maze_with_mirrored_joins_powers_and_allies))
