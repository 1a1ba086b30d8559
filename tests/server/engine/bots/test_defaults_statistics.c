/* The pace of a match in which the host has changed nothing. */
#include "tests/server/engine/bots/duel.h"

enum { TEAMS = 4, FIRST_SEED = 50000 };

static sp_catalog catalog;

/* The first floor cell from the western or the eastern edge, half way down. */
static sp_point shore(const sp_map *map, bool eastern) {
    sp_point cell = {eastern ? map->width - 1 : 0, map->height / 2};
    while (!map->floor[cell.y * map->width + cell.x])
        cell.x += eastern ? -1 : 1;
    return cell;
}

/* An army gathers at one edge, alone on the map, and is then sent to the other. */
static int ticks_to_cross(const sp_setup *setup, bool from_east) {
    sp_world *world = make_world(setup);
    const sp_map *map = setup->layout->map;
    for (int cell = 0; cell < world->board.stride * map->height; cell++)
        if (world->board.owners[cell] > 1)
            world->board.owners[cell] = world->board.wounds[cell] = 0;
    put_cursor(world, 0, shore(map, from_east));
    renew_fields(world);
    while (world->tick < 900)
        sp_world_tick(world, NULL);
    sp_point goal = shore(map, !from_east);
    sp_world_steer(world, 0, goal);
    int ticks = 0;
    for (; sp_board_owner(&world->board, goal.x, goal.y) == SP_EMPTY && ticks < 900; ticks++) {
        renew_fields(world);
        sp_world_tick(world, NULL);
    }
    sp_world_destroy(world);
    return ticks;
}

TEST(a_front_crosses_the_default_map_in_three_to_five_seconds) {
    sp_setup setup = built_in(&catalog, SP_DEFAULT_MAP, TEAMS);
    for (int from_east = 0; from_east < 2; from_east++) {
        int milliseconds = ticks_to_cross(&setup, from_east) * 1000 / setup.rules.tick_rate;
        print_message("from the %s: %d ms\n", from_east ? "east" : "west", milliseconds);
        assert_in_range(milliseconds, 3000, 5000);
    }
    sp_layout_release(setup.layout);
    sp_catalog_destroy(&catalog);
}

static int by_size(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* Chance makes the odd match shorter or longer, so one in ten may miss. */
TEST(four_normal_bots_finish_by_a_win_in_a_minute_and_a_half_to_five) {
    enum { MAX_MATCHES = 100 };
    sp_setup setup = built_in(&catalog, SP_DEFAULT_MAP, TEAMS);
    int matches = samples(10, MAX_MATCHES);
    int seconds[MAX_MATCHES];
    int good = 0;
    for (int match = 0; match < matches; match++) {
        sp_lockstep game;
        setup.seed = FIRST_SEED + match;
        const sp_world *world = begin(&game, &setup, SP_BOT_NORMAL, SP_BOT_NORMAL);
        play(&game, INT32_MAX);
        seconds[match] = (int)world->tick / setup.rules.tick_rate;
        good += world->result.ending == SP_WON && seconds[match] >= 90 && seconds[match] <= 300;
        sp_lockstep_destroy(&game);
    }
    qsort(seconds, (size_t)matches, sizeof *seconds, by_size);
    print_message("%d of %d are won in that time; shortest %d s, median %d s, longest %d s\n", good,
                  matches, seconds[0], seconds[matches / 2], seconds[matches - 1]);
    assert_in_range(good, matches * 9 / 10, matches);
    sp_layout_release(setup.layout);
    sp_catalog_destroy(&catalog);
}

RUN_TESTS(CASE(a_front_crosses_the_default_map_in_three_to_five_seconds),
          CASE(four_normal_bots_finish_by_a_win_in_a_minute_and_a_half_to_five))
