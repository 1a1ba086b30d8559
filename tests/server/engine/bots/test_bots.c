/* What holds for every level, in any match. */
#include "tests/server/engine/bots/duel.h"

static uint64_t hash_after(const sp_setup *setup, int ticks) {
    sp_lockstep game;
    const sp_world *world = begin(&game, setup, SP_BOT_EXPERT, SP_BOT_HARD);
    play(&game, ticks);
    uint64_t hash = sp_world_hash(world);
    sp_lockstep_destroy(&game);
    return hash;
}

TEST(the_same_seed_gives_the_same_match) {
    ground place;
    open_ground(&place, MAP_PILLARS, 128, 96, 4);
    place.setup.rules.powers = 1;
    uint64_t first = hash_after(&place.setup, 300);
    assert_int_equal(hash_after(&place.setup, 300), first);
    place.setup.seed++;
    assert_int_not_equal(hash_after(&place.setup, 300), first);
    close_ground(&place);
}

static void check_fighting(const sp_setup *setup, int ticks) {
    sp_lockstep game;
    const sp_world *world = begin(&game, setup, SP_BOT_NORMAL, SP_BOT_HARD);
    sp_match_seat(game.match, 0, SP_BOT_EASY);
    for (int team = 3; team < world->teams; team += 4)
        sp_match_seat(game.match, team, SP_BOT_EXPERT);
    int size = world->armies[0];
    uint32_t fought = 0;
    uint32_t everyone = UINT32_MAX >> (32 - world->teams);
    while (fought != everyone && world->tick < (uint32_t)ticks) {
        play(&game, 1);
        for (int team = 0; team < world->teams; team++)
            fought |= (uint32_t)(world->armies[team] != size) << team;
    }
    assert_int_equal(fought, everyone);
    play(&game, 120);
    sp_lockstep_destroy(&game);
}

TEST(every_bot_finds_a_fight_on_every_kind_of_map_with_few_teams_or_many) {
    static const int TEAMS[] = {2, 5, SP_MAX_LISTED_TEAMS};
    for (map_kind kind = 0; kind < MAP_KINDS; kind++) {
        for (int i = 0; i < SP_COUNT(TEAMS); i++) {
            ground place;
            open_ground(&place, kind, i < 2 ? 86 : 146, i < 2 ? 62 : 98, TEAMS[i]);
            place.setup.rules.powers = i == 1;
            if (TEAMS[i] < SP_MAX_LISTED_TEAMS || kind == MAP_OPEN || kind == MAP_MAZE)
                check_fighting(&place.setup, 1200);
            close_ground(&place);
        }
    }
}

TEST(they_do_so_across_the_widest_map_and_the_tallest) {
    for (int tall = 0; tall < 2; tall++) {
        ground place;
        open_ground(&place, MAP_OPEN, tall ? 12 : SP_MAX_MAP_SIDE, tall ? SP_MAX_MAP_SIDE : 12, 2);
        place.setup.rules.particles = 400;
        check_fighting(&place.setup, 3000);
        close_ground(&place);
    }
}

TEST(a_last_particle_is_found_and_run_down_though_a_glance_skips_its_row) {
    ground place;
    open_ground(&place, MAP_PILLARS, 64, 700, 2);
    for (sp_bot_kind kind = SP_BOT_EASY; kind <= SP_BOT_EXPERT; kind++) {
        sp_lockstep game;
        sp_world *world = begin(&game, &place.setup, kind, SP_PLAYER);
        clear_world(world);
        for (int x = 1; x < 63; x++)
            put_particle(world, 0, x, 1, SP_FULL_HEALTH);
        put_particle(world, 1, 62, 698, SP_FULL_HEALTH);
        put_cursor(world, 1, (sp_point){63, 699});
        play(&game, 1500);
        assert_int_equal(world->result.winners.words[0], 1);
        sp_lockstep_destroy(&game);
    }
    close_ground(&place);
}

TEST(allied_bots_go_for_their_enemies_and_win_together) {
    ground place;
    open_ground(&place, MAP_PILLARS, 128, 96, 4);
    memcpy(place.setup.alliances, (uint8_t[]){1, 2, 1, 2}, 4);
    sp_lockstep game;
    const sp_world *world = begin(&game, &place.setup, SP_BOT_HARD, SP_BOT_EASY);
    while (world->result.ending == SP_PLAYING) {
        play(&game, 1);
        for (int team = 0; team < 4; team++)
            assert_int_not_equal(game.match->bots[team].state.prey % 2, team % 2);
    }
    assert_int_equal(world->result.ending, SP_WON);
    assert_int_equal(world->result.winners.words[0], 1 << 0 | 1 << 2);
    sp_lockstep_destroy(&game);
    close_ground(&place);
}

TEST(every_level_throws_in_a_match_with_powers) {
    ground place;
    open_ground(&place, MAP_PILLARS, 160, 100, 2);
    place.setup.rules.powers = 1;
    for (sp_bot_kind kind = SP_BOT_EASY; kind <= SP_BOT_EXPERT; kind++) {
        sp_lockstep game;
        const sp_world *world = begin(&game, &place.setup, kind, SP_BOT_CHASER);
        while (world->result.ending == SP_PLAYING && !world->powers.cooldowns[0])
            play(&game, 1);
        assert_true(world->powers.cooldowns[0] && !world->powers.cooldowns[1]);
        sp_lockstep_destroy(&game);
    }
    close_ground(&place);
}

/* A field is solved each time that a cursor enters another leaf, and that is most of what a bot
 * costs. The most that any cursor can ask for is 30 a second. */
TEST(a_cursor_moves_in_strokes_with_rests_between_and_so_asks_for_few_fields) {
    enum { SECONDS = 12 };
    static const int MAX_TURNS[] = {[SP_BOT_EASY] = 1, [SP_BOT_NORMAL] = 2, [SP_BOT_HARD] = 3};
    static const int MAX_SOLVES[] = {[SP_BOT_EASY] = 6, [SP_BOT_NORMAL] = 6, [SP_BOT_HARD] = 12};
    ground place;
    open_ground(&place, MAP_PILLARS, 200, 130, 2);
    for (sp_bot_kind kind = SP_BOT_EASY; kind <= SP_BOT_HARD; kind++) {
        sp_lockstep game;
        const sp_world *world = begin(&game, &place.setup, kind, kind);
        sp_point last_move = {0, 0};
        int turns = 0;
        int rests = 0;
        for (int tick = 0; tick < SECONDS * 60; tick++) {
            sp_point from = sp_world_cursor(world, 0);
            play(&game, 1);
            sp_point to = sp_world_cursor(world, 0);
            sp_point move = {to.x - from.x, to.y - from.y};
            turns += move.x * last_move.x + move.y * last_move.y < 0;
            if (move.x || move.y)
                last_move = move;
            else
                rests++;
        }
        assert_int_equal(world->tick, SECONDS * 60);
        assert_in_range(turns, 1, SECONDS * MAX_TURNS[kind]);
        assert_in_range(rests, SECONDS * 60 / 4, SECONDS * 60);
        assert_in_range(game.costs.solves, 1, 2 * SECONDS * MAX_SOLVES[kind]);
        sp_lockstep_destroy(&game);
    }
    close_ground(&place);
}

RUN_TESTS(CASE(the_same_seed_gives_the_same_match),
          CASE(every_bot_finds_a_fight_on_every_kind_of_map_with_few_teams_or_many),
          CASE(they_do_so_across_the_widest_map_and_the_tallest),
          CASE(a_last_particle_is_found_and_run_down_though_a_glance_skips_its_row),
          CASE(allied_bots_go_for_their_enemies_and_win_together),
          CASE(every_level_throws_in_a_match_with_powers),
          CASE(a_cursor_moves_in_strokes_with_rests_between_and_so_asks_for_few_fields))
