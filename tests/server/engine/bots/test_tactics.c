/* Each tactic in a scene that calls for it, beside a bot that lacks it. Team 0 is on trial. */
#include "tests/server/engine/bots/duel.h"

enum { SEEDS = 3 };

/* Of the eight straight ways out from team 1's centre, those on which team 0 lies farthest out. */
static int ways_barred(const sp_world *world) {
    const sp_board *board = &world->board;
    sp_point centre = sp_board_census(board).centres[1];
    int barred = 0;
    for (int d = 0; d < SP_DIRECTIONS; d++) {
        int last = SP_EMPTY;
        for (sp_point at = centre;
             sp_box_holds((sp_box){0, 0, board->width, board->height}, at.x, at.y);
             at = (sp_point){at.x + SP_DX[d], at.y + SP_DY[d]})
            if (sp_board_owner(board, at.x, at.y) != SP_EMPTY)
                last = sp_board_owner(board, at.x, at.y);
        barred += last == 1;
    }
    return barred;
}

typedef struct {
    int barred; /* at most, while the enemy still had half its army */
    int army;
} siege;

/* The enemy is as large, and always pushes straight through the bot's centre. */
static siege besiege(const sp_setup *setup, bool cunning) {
    sp_lockstep game;
    sp_world *world =
        set_scene(&game, setup, SP_BOT_HARD, (sp_box){25, 40, 55, 70}, (sp_box){73, 40, 103, 70});
    if (!cunning) game.match->bots[0].skill.warm_up = INT32_MAX;
    siege seen = {0};
    for (int look = 0; look < 60; look++) {
        sp_census census = sp_board_census(&world->board);
        sp_point own = census.centres[0];
        sp_point enemy = census.centres[1];
        sp_world_steer(world, 1, (sp_point){2 * own.x - enemy.x, 2 * own.y - enemy.y});
        play(&game, 10);
        if (world->armies[1] >= 450) seen.barred = sp_max(seen.barred, ways_barred(world));
    }
    seen.army = world->armies[0];
    sp_lockstep_destroy(&game);
    return seen;
}

TEST(a_bot_surrounds_an_equal_army_that_meets_it_head_on) {
    ground place;
    open_ground(&place, MAP_OPEN, 128, 110, 2);
    for (place.setup.seed = 1; place.setup.seed <= SEEDS; place.setup.seed++) {
        siege cunning = besiege(&place.setup, true);
        siege plain = besiege(&place.setup, false);
        assert_in_range(cunning.barred, 7, 8);
        assert_in_range(cunning.army, 1350, 1800);
        assert_true(cunning.army > plain.army + 300);
    }
    close_ground(&place);
}

/* Two rooms, with a door of nine cells between them. */
enum { WALL_LEFT = 100, WALL_RIGHT = 106, DOOR_Y = 50 };

static void open_rooms(ground *place) {
    sp_error error;
    place->map = make_map(MAP_OPEN, 200, 100);
    for (int y = 1; y < 99; y++) {
        if (abs(y - DOOR_Y) <= 4) continue;
        memset(place->map.floor + y * 200 + WALL_LEFT, 0, WALL_RIGHT - WALL_LEFT);
        place->map.floor_cells -= WALL_RIGHT - WALL_LEFT;
    }
    place->setup = (sp_setup){.layout = sp_layout_create(&place->map, 2, INT32_MAX, &error),
                              .rules = sp_rules_default()};
    require(place->setup.layout);
}

/* Returns what is left of 1,050 particles after nine seconds against 2,100. */
static int defend_room(const sp_setup *setup, sp_bot_kind kind, bool patient) {
    sp_lockstep game;
    sp_world *world =
        set_scene(&game, setup, kind, (sp_box){40, 35, 75, 65}, (sp_box){155, 25, 197, 75});
    sp_match_seat(game.match, 1, SP_BOT_NORMAL);
    if (!patient) game.match->bots[0].skill.patience = 0;
    play(&game, 540);
    if (patient) {
        assert_in_range(sp_distance(sp_world_cursor(world, 0), (sp_point){WALL_LEFT, DOOR_Y}), 0,
                        8);
        sp_census census = sp_board_census(&world->board);
        assert_true(census.centres[0].x < WALL_LEFT && census.centres[1].x > WALL_RIGHT);
    }
    int army = world->armies[0];
    sp_lockstep_destroy(&game);
    return army;
}

TEST(a_bot_holds_a_door_against_twice_its_number_and_gains_by_it) {
    ground place;
    open_rooms(&place);
    for (place.setup.seed = 1; place.setup.seed <= SEEDS; place.setup.seed++) {
        for (sp_bot_kind kind = SP_BOT_NORMAL; kind <= SP_BOT_HARD; kind++) {
            int held = defend_room(&place.setup, kind, true);
            assert_true(held >= 1050);
            assert_true(held > defend_room(&place.setup, kind, false));
        }
    }
    close_ground(&place);
}

static const sp_box FEW = {150, 30, 170, 50};
static const sp_box MANY = {230, 20, 270, 60};

/* Returns what is left of 400 particles after two and a half seconds against 1,600. */
static int face_host(const sp_setup *setup, sp_bot_kind kind, bool patient) {
    sp_lockstep game;
    sp_world *world = set_scene(&game, setup, kind, FEW, MANY);
    sp_match_seat(game.match, 1, SP_BOT_NORMAL);
    if (!patient) game.match->bots[0].skill.patience = 0;
    play(&game, 150);
    if (patient) assert_true(sp_board_census(&world->board).centres[0].x < FEW.left - 20);
    int army = world->armies[0];
    sp_lockstep_destroy(&game);
    return army;
}

TEST(a_bot_retreats_from_a_larger_army_in_the_open_and_loses_nothing) {
    ground place;
    open_ground(&place, MAP_OPEN, 280, 80, 2);
    for (place.setup.seed = 1; place.setup.seed <= SEEDS; place.setup.seed++) {
        for (sp_bot_kind kind = SP_BOT_NORMAL; kind <= SP_BOT_HARD; kind++) {
            assert_int_equal(face_host(&place.setup, kind, true), 400);
            assert_int_not_equal(face_host(&place.setup, kind, false), 400);
        }
    }
    close_ground(&place);
}

TEST(a_bot_that_has_given_ground_comes_out_to_fight_in_the_end) {
    ground place;
    open_ground(&place, MAP_OPEN, 280, 80, 2);
    for (sp_bot_kind kind = SP_BOT_EASY; kind <= SP_BOT_HARD; kind++) {
        sp_lockstep game;
        sp_world *world = set_scene(&game, &place.setup, kind, FEW, MANY);
        play(&game, 180);
        assert_int_equal(world->armies[0], 400);
        play(&game, 720);
        assert_int_not_equal(world->armies[0], 400);
        sp_lockstep_destroy(&game);
    }
    close_ground(&place);
}

TEST(a_bot_with_an_ally_at_hand_attacks_what_it_would_run_from_alone) {
    ground place;
    open_ground(&place, MAP_OPEN, 280, 80, 3);
    place.setup.alliances[0] = place.setup.alliances[2] = 1;
    sp_lockstep game;
    sp_world *world = set_scene(&game, &place.setup, SP_BOT_NORMAL, FEW, MANY);
    put_block(&game, 2, (sp_box){105, 20, 145, 60});
    play(&game, 25);
    assert_true(sp_world_cursor(world, 0).x > MANY.left);
    sp_lockstep_destroy(&game);
    close_ground(&place);
}

/* What a bot that holds its cursor at (64, 48) throws, with a crowd of one team there. */
static sp_power throw_at(sp_setup setup, sp_stance stance, int team, int health) {
    sp_world *world = make_world(&setup);
    clear_world(world);
    for (int y = 28; y < 68; y++) {
        for (int x = 44; x < 84; x++) {
            put_particle(world, 0, x - 42, y, SP_FULL_HEALTH);
            if (team >= 0) put_particle(world, team, x, y, health);
        }
    }
    put_cursor(world, 0, (sp_point){64, 48});
    sp_bot bot = sp_bot_take_seat(SP_BOT_NORMAL, world, 0);
    bot.state.stance = stance;
    bot.next_thought = 1;
    sp_power power = sp_bot_fire(&bot, world);
    sp_world_destroy(world);
    return power;
}

TEST(a_bot_throws_harm_at_enemies_and_help_at_friends_and_keeps_its_shot_otherwise) {
    enum { NOBODY = -1, ENEMY = 1, ALLY = 2 };
    ground place;
    open_ground(&place, MAP_OPEN, 128, 96, 3);
    place.setup.alliances[0] = place.setup.alliances[ALLY] = 1;
    assert_int_equal(throw_at(place.setup, SP_ATTACK, ENEMY, 255), SP_AURA_NONE);
    place.setup.rules.powers = 1;
    assert_int_equal(throw_at(place.setup, SP_ATTACK, ENEMY, 255), SP_AURA_HURT);
    assert_int_equal(throw_at(place.setup, SP_HOLD, ENEMY, 255), SP_AURA_STUN);
    assert_int_equal(throw_at(place.setup, SP_ATTACK, ALLY, 80), SP_AURA_HEAL);
    assert_int_equal(throw_at(place.setup, SP_RETREAT, 0, 255), SP_AURA_HASTE);
    assert_int_equal(throw_at(place.setup, SP_ATTACK, ALLY, 255), SP_AURA_NONE);
    assert_int_equal(throw_at(place.setup, SP_ATTACK, NOBODY, 0), SP_AURA_NONE);
    close_ground(&place);
}

RUN_TESTS(CASE(a_bot_surrounds_an_equal_army_that_meets_it_head_on),
          CASE(a_bot_holds_a_door_against_twice_its_number_and_gains_by_it),
          CASE(a_bot_retreats_from_a_larger_army_in_the_open_and_loses_nothing),
          CASE(a_bot_that_has_given_ground_comes_out_to_fight_in_the_end),
          CASE(a_bot_with_an_ally_at_hand_attacks_what_it_would_run_from_alone),
          CASE(a_bot_throws_harm_at_enemies_and_help_at_friends_and_keeps_its_shot_otherwise))
