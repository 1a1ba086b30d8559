/* From ready to the result: steering, seats that change hands, and every way to end. */
#include "tests/support/party.h"

#include <jansson.h>

static sp_point cursor_of(const client *viewer, int team) {
    const spate_Team *seen = &viewer->link.frame.teams[team];
    return (sp_point){(int)seen->cursor_x, (int)seen->cursor_y};
}

static void assert_steers(client *player, int team) {
    assert_int_equal(player->link.team, team);
    sp_link_steer(&player->link, 7, 9);
    rig_run(player->owner, 1000);
    assert_true(cursor_of(player, team).x == 7 && cursor_of(player, team).y == 9);
    assert_int_equal(player->link.frame.teams[team].sequence, player->link.sequence);
}

static void assert_logged(const rig *world, const spate_Result *result, const char *ending) {
    assert_int_equal(world->logged_results, 1);
    const char *start = strstr(world->log, "\n{");
    require(start);
    json_t *line = json_loadb(start + 1, strcspn(start + 1, "\n"), 0, NULL);
    const char *words[3];
    int ticks;
    json_t *lists[3];
    require(json_unpack(line, "{ss ss ss si so so so}", "event", &words[0], "room", &words[1],
                        "ending", &words[2], "ticks", &ticks, "winners", &lists[0], "names",
                        &lists[1], "armies", &lists[2]) == 0);
    assert_string_equal(words[0], "result");
    assert_string_equal(words[1], "main");
    assert_string_equal(words[2], ending);
    assert_int_equal(ticks, result->ticks);
    assert_int_equal(json_array_size(lists[0]), result->winners_count);
    for (size_t i = 0; i < result->winners_count; i++)
        assert_int_equal(json_integer_value(json_array_get(lists[0], i)), result->winners[i]);
    for (size_t i = 0; i < result->teams_count; i++) {
        assert_string_equal(json_string_value(json_array_get(lists[1], i)), result->teams[i].name);
        assert_int_equal(json_integer_value(json_array_get(lists[2], i)), result->teams[i].army);
    }
    json_decref(line);
}

/* Requires one result: the same for everyone present, for a latecomer and in the log. */
static void close_with_result(party all, spate_Ending ending, uint32_t winners) {
    static const char *const NAMES[] = {"", "win", "time", "tie", "forfeit", "abort"};
    rig_run_until(all.eve, spate_PHASE_RESULT);
    JOIN(all.world, "Late", 0);
    rig_run(all.world, 10000);
    for (int i = 0; i < all.world->client_count; i++) {
        const client *member = all.world->clients[i];
        if (!member->connection) continue;
        assert_int_equal(member->results, 1);
        assert_int_equal(member->result.ending, ending);
        assert_int_equal(member->result.ticks, all.eve->last_tick);
        uint32_t named = 0;
        for (int w = 0; w < member->result.winners_count; w++)
            named |= 1U << member->result.winners[w];
        assert_int_equal(named, winners);
    }
    assert_logged(all.world, &all.eve->result, NAMES[ending]);
    rig_destroy(all.world);
}

TEST(a_match_starts_when_all_are_ready_and_counts_down_over_its_first_frame) {
    party all = open_party(3);
    SEND(all.eve, ready, true);
    assert_refused(all.eve, spate_REASON_NOT_ALLOWED, "Take a seat");
    SEND(all.ada, ready, true);
    SEND(all.bob, ready, true);
    assert_phase(all.eve, spate_PHASE_LOBBY);
    SEND(all.ada, set_seat, .team = 2, .bot = "chaser");
    assert_phase(all.eve, spate_PHASE_COUNTDOWN);
    assert_in_range(all.eve->link.room.countdown_ms, 2800, 3000);
    rig_run(all.world, 2700);
    assert_true(all.eve->frames == 1 && all.eve->keyframes == 1 && all.eve->last_tick == 0);
    rig_run(all.world, 400);
    assert_phase(all.eve, spate_PHASE_PLAYING);
    int frames = all.eve->frames;
    uint32_t tick = all.eve->last_tick;
    rig_run(all.world, 2000);
    assert_int_equal(all.eve->frames - frames, 60);
    assert_int_equal(all.eve->last_tick - tick, 120);
    rig_destroy(all.world);
}

TEST(a_player_steers_one_cursor_and_a_spectator_none) {
    party all = open_match(2);
    sp_point start = cursor_of(all.eve, 0);
    sp_link_steer(&all.eve->link, 50, 50);
    assert_steers(all.bob, 1);
    assert_true(cursor_of(all.eve, 0).x == start.x && cursor_of(all.eve, 0).y == start.y);
    assert_int_equal(all.eve->link.frame.teams[0].sequence, 0);
    SEND(all.ada, input, UINT32_MAX, INT32_MAX, INT32_MIN);
    rig_run(all.world, 1000);
    assert_true(cursor_of(all.eve, 0).x == 95 && cursor_of(all.eve, 0).y == 0);
    assert_int_equal(all.eve->link.frame.teams[0].sequence, UINT32_MAX);
    rig_destroy(all.world);
}

TEST(a_flood_of_inputs_moves_a_cursor_no_faster_than_one) {
    party all = open_party(2);
    SET_RULE(all.ada, "cursor-speed", 30);
    begin_match(all.ada);
    SEND(all.ada, input, 1, 0, 30);
    SEND(all.bob, input, 1, 0, 30);
    rig_run(all.world, 4000);
    sp_link_steer(&all.ada->link, 95, 30);
    for (int step = 0; step < 500; step++) {
        for (int i = 0; i < 3; i++)
            sp_link_steer(&all.bob->link, 1000000, 30);
        rig_run(all.world, 4);
    }
    assert_in_range(cursor_of(all.eve, 0).x, 58, 60);
    assert_int_equal(cursor_of(all.eve, 1).x, cursor_of(all.eve, 0).x);
    rig_destroy(all.world);
}

TEST(a_bot_stands_in_for_a_lost_player_who_gets_the_army_back_with_the_token) {
    party all = open_match(2);
    assert_steers(all.bob, 1);
    rig_hang_up(all.bob);
    const spate_Seat *seat = &all.ada->link.room.seats[1];
    assert_true(seat->away && seat->bot[0]);
    rig_run(all.world, 2000);
    assert_true(cursor_of(all.ada, 1).x != 7 || cursor_of(all.ada, 1).y != 9);
    assert_disconnected(JOIN(all.world, "Cy", .play = true), spate_REASON_ROOM_FULL, "taken");
    assert_int_equal(JOIN(all.world, "Bob", .token = "0123456789abcdef")->link.team, -1);

    client *back = rejoin(all.bob);
    assert_string_equal(back->link.joined.name, "Bob");
    assert_int_equal(back->link.joined.member, all.bob->link.joined.member);
    assert_true(!seat->away && !seat->bot[0]);
    assert_steers(back, 1);
    rig_destroy(all.world);
}

TEST(the_token_works_while_the_old_socket_is_half_open) {
    party all = open_match(2);
    all.ada->cut = true;
    rig_run(all.world, 2000);
    client *back = rejoin(all.ada);
    assert_steers(back, 0);
    assert_int_equal(back->link.room.host, back->link.joined.member);
    all.ada->cut = false;
    rig_run(all.world, 15000);
    assert_disconnected(all.ada, spate_REASON_REPLACED, "somewhere else");
    assert_false(all.bob->link.room.seats[0].away);
    assert_phase(back, spate_PHASE_PLAYING);
    rig_destroy(all.world);
}

TEST(a_latecomer_watches_or_takes_the_seat_of_a_living_bot) {
    party all = open_match(5);
    rig_beat(all.world, 2, 3);
    client *cy = JOIN(all.world, "Cy", .play = true);
    assert_steers(cy, 3);
    SEND(all.eve, take_seat, .team = 2);
    assert_refused(all.eve, spate_REASON_ROOM_FULL, "beaten");
    SEND(cy, take_seat, .team = 4);
    assert_refused(cy, spate_REASON_NOT_ALLOWED, "while your army fights");
    SEND(all.eve, take_seat, .team = 4);
    assert_steers(all.eve, 4);
    const client *fan = JOIN(all.world, "Fan", 0);
    rig_run(all.world, 500);
    assert_true(fan->frames > 5 && fan->link.team == -1);
    rig_destroy(all.world);
}

TEST(a_beaten_player_watches_on_and_plays_in_the_rematch) {
    party all = open_match(3);
    rig_beat(all.world, 1, 2);
    int frames = all.bob->frames;
    rig_run(all.world, 1000);
    assert_int_equal(all.bob->frames - frames, 30);
    assert_int_equal(all.bob->link.frame.teams[1].army, 0);
    SEND(all.ada, abort, 0);
    SEND(all.ada, ready, true);
    SEND(all.bob, ready, true);
    rig_run_until(all.bob, spate_PHASE_PLAYING);
    assert_steers(all.bob, 1);
    assert_true(all.bob->link.frame.teams[1].army > 0 && all.bob->last_tick < 100);
    rig_destroy(all.world);
}

TEST(the_host_sees_each_clients_lag) {
    party all = open_match(2);
    all.bob->delay_steps = 120 * SP_MILLISECOND / RIG_STEP;
    rig_run(all.world, 3000);
    all.eve->stalled = true;
    rig_run(all.world, 4000);
    const spate_Member *members = all.ada->roster.members;
    assert_int_equal(all.ada->roster.members_count, 3);
    assert_string_equal(members[1].name, "Bob");
    assert_in_range(members[0].lag_ms, 0, 10);
    assert_in_range(members[1].lag_ms, 115, 135);
    assert_in_range(members[2].lag_ms, 2000, 4000);
    assert_in_range(all.bob->link.round_trip_ms, 115, 135);
    rig_destroy(all.world);
}

TEST(the_last_side_left_wins_and_the_result_has_the_armies_over_time) {
    party all = open_match(2);
    uint32_t army = all.eve->link.frame.teams[0].army;
    rig_run(all.world, 5000);
    rig_beat(all.world, 0, 1);
    const spate_Result *result = &all.ada->result;
    assert_true(result->teams[0].army == 0 && result->teams[1].army == 2 * army);
    assert_int_equal(result->teams[0].history[0], army);
    assert_int_equal(result->teams[0].history_count, result->ticks / result->history_step + 1);
    close_with_result(all, spate_ENDING_WIN, 2);
}

TEST(equal_armies_at_the_time_limit_tie) {
    party all = open_party(2);
    SET_RULE(all.ada, "time-limit", 1);
    begin_match(all.ada);
    close_with_result(all, spate_ENDING_TIE, 3);
}

TEST(allies_do_not_fight_and_win_together_on_time) {
    party all = open_party(3);
    JOIN(all.world, "\"Cy\\", .play = true);
    SET_RULE(all.ada, "time-limit", 4);
    for (uint32_t team = 0; team < 3; team++)
        SEND(all.ada, set_seat, .team = team, .alliance = 7);
    SEND(all.ada, start, 0);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "nobody to fight");
    SEND(all.ada, set_seat, .team = 2);
    begin_match(all.ada);
    uint32_t army = all.eve->link.frame.teams[0].army;
    SEND(all.bob, input, 1, cursor_of(all.eve, 0).x, cursor_of(all.eve, 0).y);
    rig_run(all.world, 3000);
    assert_true(all.eve->link.frame.teams[0].army == all.eve->link.frame.teams[1].army);
    assert_true(all.eve->link.frame.teams[0].army >= army);
    close_with_result(all, spate_ENDING_TIME, 3);
}

TEST(a_side_whose_rivals_walk_out_wins_by_forfeit) {
    party all = open_match(2);
    SEND(all.ada, stand, 0);
    close_with_result(all, spate_ENDING_FORFEIT, 2);
}

TEST(a_seat_is_kept_for_two_minutes_and_then_forfeited) {
    party all = open_match(2);
    SEND(all.ada, pause, true);
    rig_hang_up(all.bob);
    rig_run(all.world, 119000);
    assert_true(all.ada->link.room.seats[1].away);
    assert_int_equal(all.ada->results, 0);
    rig_run(all.world, 1200);
    assert_int_equal(all.ada->results, 1);
    assert_int_equal(rejoin(all.bob)->link.team, -1);
    close_with_result(all, spate_ENDING_FORFEIT, 1);
}

TEST(an_abort_has_no_winner_whatever_crosses_it) {
    party all = open_match(2);
    for (int i = 0; i < 2; i++)
        sp_link_send(&all.ada->link,
                     &(spate_ClientMessage){.which_kind = spate_ClientMessage_abort_tag});
    SEND(all.bob, leave, 0);
    close_with_result(all, spate_ENDING_ABORT, 0);
}

TEST(a_match_that_everyone_leaves_is_ended_once) {
    rig *world = open_rig(4, 0);
    client *ada = JOIN(world, "Ada", .room = "den", .create = true, .play = true);
    begin_match(ada);
    SEND(ada, leave, 0);
    assert_true(world->logged_results == 1 && world->match_count == 0);
    assert_contains(world->log, "\"ending\":\"abort\"");
    assert_disconnected(JOIN(world, "Bob", .room = "den"), spate_REASON_NO_SUCH_ROOM, "den");
    rig_destroy(world);
}

RUN_TESTS(CASE(a_match_starts_when_all_are_ready_and_counts_down_over_its_first_frame),
          CASE(a_player_steers_one_cursor_and_a_spectator_none),
          CASE(a_flood_of_inputs_moves_a_cursor_no_faster_than_one),
          CASE(a_bot_stands_in_for_a_lost_player_who_gets_the_army_back_with_the_token),
          CASE(the_token_works_while_the_old_socket_is_half_open),
          CASE(a_latecomer_watches_or_takes_the_seat_of_a_living_bot),
          CASE(a_beaten_player_watches_on_and_plays_in_the_rematch),
          CASE(the_host_sees_each_clients_lag),
          CASE(the_last_side_left_wins_and_the_result_has_the_armies_over_time),
          CASE(equal_armies_at_the_time_limit_tie),
          CASE(allies_do_not_fight_and_win_together_on_time),
          CASE(a_side_whose_rivals_walk_out_wins_by_forfeit),
          CASE(a_seat_is_kept_for_two_minutes_and_then_forfeited),
          CASE(an_abort_has_no_winner_whatever_crosses_it),
          CASE(a_match_that_everyone_leaves_is_ended_once))
