#include "server/engine/match/lockstep.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

static void put_ring(sp_world *world, int team, sp_point centre, int inner, int outer) {
    for (int dy = -outer; dy <= outer; dy++)
        for (int dx = -outer; dx <= outer; dx++)
            if (dx * dx + dy * dy >= inner * inner && dx * dx + dy * dy < outer * outer)
                put_particle(world, team, centre.x + dx, centre.y + dy, SP_FULL_HEALTH);
}

TEST(an_army_that_surrounds_a_larger_one_wins) {
    ground place;
    open_ground(&place, MAP_OPEN, 128, 128, 2);
    place.setup.rules.advantage = 0;
    for (place.setup.seed = 1; place.setup.seed <= 10; place.setup.seed++) {
        sp_world *world = make_world(&place.setup);
        sp_point centre = {64, 64};
        clear_world(world);
        put_ring(world, 0, centre, 0, 30);
        put_ring(world, 1, centre, 30, 35);
        assert_true(world->armies[0] > 2 * world->armies[1]);
        put_cursor(world, 0, centre);
        put_cursor(world, 1, centre);
        renew_fields(world);
        while (world->result.ending == SP_PLAYING)
            sp_world_tick(world, NULL);
        assert_int_equal(world->result.ending, SP_WON);
        assert_int_equal(world->result.winners.words[0], 1 << 1);
        sp_world_destroy(world);
    }
    close_ground(&place);
}

/* The particles that are joined, through each other, to the one at a cell. It uses them up. */
static int take_crowd(sp_board *board, int x, int y) {
    if (sp_board_owner(board, x, y) == SP_EMPTY) return 0;
    sp_board_put(board, x, y, SP_EMPTY, 0);
    int count = 1;
    for (int d = 0; d < SP_DIRECTIONS; d++)
        count += take_crowd(board, x + SP_DX[d], y + SP_DY[d]);
    return count;
}

static void check_gathering(map_kind kind, sp_point from, sp_point to, int max_reach) {
    ground place;
    open_ground(&place, kind, 146, 98, 2);
    sp_world *world = make_world(&place.setup);
    clear_world(world);
    for (int y = from.y; y < from.y + 20; y++)
        for (int x = from.x; x < from.x + 20; x++)
            if (place.map.floor[y * place.map.width + x])
                put_particle(world, 0, x, y, SP_FULL_HEALTH);
    put_cursor(world, 0, to);
    renew_fields(world);
    for (int tick = 0; tick < 2000; tick++)
        sp_world_tick(world, NULL);
    sp_point centre = sp_board_census(&world->board).centres[0];
    assert_in_range(abs(centre.x - to.x) + abs(centre.y - to.y), 0, max_reach);
    assert_int_equal(take_crowd(&world->board, to.x, to.y), world->armies[0]);
    sp_world_destroy(world);
    close_ground(&place);
}

TEST(an_army_gathers_at_a_still_cursor_through_a_maze) {
    check_gathering(MAP_MAZE, (sp_point){120, 3}, (sp_point){31, 90}, 20);
}

TEST(an_army_gathers_at_a_still_cursor_through_a_corridor_one_cell_wide) {
    check_gathering(MAP_CORRIDOR, (sp_point){5, 60}, (sp_point){125, 30}, 1);
}

static sp_world_result play_out(const sp_setup *setup, sp_point *first_start) {
    sp_lockstep game;
    sp_error error;
    require(sp_lockstep_create(&game, setup, SP_BOT_CHASER, &error));
    *first_start = sp_world_cursor(game.match->world, 0);
    while (game.match->world->result.ending == SP_PLAYING)
        sp_lockstep_tick(&game);
    sp_world_result result = game.match->world->result;
    sp_lockstep_destroy(&game);
    return result;
}

static void assert_even(const char *who, int wins, int duels) {
    print_message("%s: %d of %d\n", who, wins, duels);
    assert_in_range(wins, duels * 40 / 100, duels * 60 / 100);
}

TEST(no_seat_or_start_has_an_edge_in_duels_of_chasers_and_none_is_a_stalemate) {
    ground place;
    open_ground(&place, MAP_PILLARS, 128, 96, 2);
    int duels = samples(200, 4000);
    int first_seat = 0;
    int west = 0;
    for (int duel = 0; duel < duels; duel++) {
        sp_point start;
        place.setup.seed = (uint64_t)duel + 1;
        sp_world_result result = play_out(&place.setup, &start);
        assert_int_equal(result.ending, SP_WON);
        first_seat += result.winners.words[0] == 1;
        west += (result.winners.words[0] == 1) == (start.x < 64);
    }
    assert_even("the first seat", first_seat, duels);
    assert_even("the western start", west, duels);
    close_ground(&place);
}

/* Two equal armies charge through each other's starting places, so only chance tells them apart. */
static bool wins_charge(const sp_setup *setup, int direction) {
    sp_world *world = make_world(setup);
    clear_world(world);
    for (int team = 0; team < 2; team++) {
        int d = (direction + 4 * team) % SP_DIRECTIONS;
        put_ring(world, team, (sp_point){32 - 13 * SP_DX[d], 32 - 13 * SP_DY[d]}, 0, 12);
        put_cursor(world, team, (sp_point){32 + 13 * SP_DX[d], 32 + 13 * SP_DY[d]});
    }
    renew_fields(world);
    while (world->tick < 200 || world->armies[0] == world->armies[1])
        sp_world_tick(world, NULL);
    bool won = world->armies[0] > world->armies[1];
    sp_world_destroy(world);
    return won;
}

TEST(no_direction_has_an_edge_in_a_charge) {
    static const char *const NAMES[] = {"eastward", "south-eastward", "southward",
                                        "south-westward"};
    ground place;
    open_ground(&place, MAP_OPEN, 65, 65, 2);
    for (int direction = 0; direction < 4; direction++) {
        int duels = samples(400, 4000);
        int wins = 0;
        for (place.setup.seed = 1; place.setup.seed <= (uint64_t)duels; place.setup.seed++)
            wins += wins_charge(&place.setup, direction);
        assert_even(NAMES[direction], wins, duels);
    }
    close_ground(&place);
}

/* Streaks along rows would make a cell more like its neighbour beside it than the one below. */
TEST(an_army_on_the_march_has_no_streaks_along_rows_or_columns) {
    ground place;
    open_ground(&place, MAP_OPEN, 256, 256, 2);
    sp_world *world = make_world(&place.setup);
    clear_world(world);
    put_ring(world, 0, (sp_point){60, 60}, 0, 50);
    put_cursor(world, 0, (sp_point){247, 247});
    renew_fields(world);
    int edges[2] = {0};
    for (int tick = 0; tick < 200; tick++) {
        sp_world_tick(world, NULL);
        for (int cell = 0; cell < 255 * 256; cell++) {
            edges[0] += world->board.owners[cell] != world->board.owners[cell + 1];
            edges[1] += world->board.owners[cell] != world->board.owners[cell + 256];
        }
    }
    assert_in_range(edges[0], edges[1] / 100 * 99, edges[1] / 100 * 101);
    sp_world_destroy(world);
    close_ground(&place);
}

RUN_TESTS(CASE(an_army_that_surrounds_a_larger_one_wins),
          CASE(an_army_gathers_at_a_still_cursor_through_a_maze),
          CASE(an_army_gathers_at_a_still_cursor_through_a_corridor_one_cell_wide),
          CASE(no_seat_or_start_has_an_edge_in_duels_of_chasers_and_none_is_a_stalemate),
          CASE(no_direction_has_an_edge_in_a_charge),
          CASE(an_army_on_the_march_has_no_streaks_along_rows_or_columns))
