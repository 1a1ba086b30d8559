/* A persistent room belongs to the operator: idlers, pauses, the delay, and who the host is. */
#include "tests/support/party.h"

TEST(an_idle_host_loses_the_role_and_then_the_seat) {
    party all = open_party(3);
    rig_run(all.world, 20000);
    SEND(all.bob, ready, true);
    assert_in_range(all.eve->link.room.countdown_ms, 59000, 60000);
    rig_run(all.world, 38000);
    assert_true(is_host(all.ada));
    rig_run(all.world, 3000);
    assert_true(is_host(all.bob));
    assert_refused(all.ada, spate_REASON_NOT_ALLOWED, "Bob is the host now");
    rig_run(all.world, 23000);
    assert_phase(all.bob, spate_PHASE_PLAYING);
    assert_refused(all.ada, spate_REASON_TIMED_OUT, "waiting for you");
    assert_true(all.ada->link.team == -1 && all.bob->link.team == 1);
    rig_destroy(all.world);
}

TEST(a_busy_host_who_will_not_start_cannot_block_the_room) {
    party all = open_party(2);
    SEND(all.bob, ready, true);
    SEND(all.ada, set_seat, .team = 0, .alliance = 1);
    SEND(all.ada, set_seat, .team = 1, .alliance = 1);
    for (int second = 0; second < 62; second += 2) {
        SET_RULE(all.ada, "attack", 1 + second);
        rig_run(all.world, 1880);
    }
    assert_int_equal(all.bob->link.room.match, 1);
    assert_true(all.ada->link.team == 0 && all.bob->link.team == 1);
    rig_destroy(all.world);
}

TEST(a_newcomer_gets_an_idlers_seat) {
    party all = open_party(2);
    assert_disconnected(JOIN(all.world, "Cy", .play = true), spate_REASON_ROOM_FULL, "is taken");
    rig_run(all.world, 61000);
    client *cy = JOIN(all.world, "Cy", .play = true);
    assert_refused(all.ada, spate_REASON_TIMED_OUT, "Cy has your seat");
    assert_true(cy->link.team == 0 && all.ada->link.team == -1 && is_host(cy));
    rig_destroy(all.world);
}

TEST(a_bot_steers_for_an_idler_until_the_next_input) {
    rig *world = create_gentle_rig(2, 0);
    world->config.limits.idle_time = 3 * SP_SECOND;
    rig_start(world);
    party all = join_party(world);
    begin_match(all.ada);
    play_on(all.bob, NULL, 4);
    const spate_Seat *seats = all.eve->link.room.seats;
    assert_true(seats[0].bot[0] && !seats[0].away && !seats[1].bot[0] && is_host(all.bob));
    play_on(all.ada, all.bob, 1);
    assert_true(!seats[0].bot[0] && all.ada->link.frame.teams[0].cursor_x == 5);
    rig_destroy(world);
}

TEST(somebody_who_plays_only_bots_is_left_alone) {
    rig *world = create_gentle_rig(2, 0);
    world->config.limits.idle_time = world->config.limits.pause_time = SP_SECOND;
    rig_start(world);
    client *ada = JOIN(world, "Ada", .play = true);
    client *eve = JOIN(world, "Eve", 0);
    rig_run(world, 5000);
    begin_match(ada);
    rig_run(world, 5000);
    assert_false(ada->link.room.seats[0].bot[0]);
    SEND(ada, pause, true);
    rig_run(world, 30000);
    assert_phase(ada, spate_PHASE_PAUSED);
    SEND(ada, pause, false);
    assert_phase(ada, spate_PHASE_PLAYING);
    assert_int_equal(ada->notices, 0);

    SEND(ada, pause, true);
    SEND(eve, take_seat, 1);
    rig_run(world, 1000);
    assert_phase(ada, spate_PHASE_COUNTDOWN);
    rig_destroy(world);
}

TEST(even_a_lone_players_pause_ends) {
    rig *world = create_gentle_rig(2, 0);
    world->config.main.settings.rules.tick_rate = 10;
    rig_start(world);
    client *ada = JOIN(world, "Ada", .play = true, .detail = spate_DETAIL_NONE);
    begin_match(ada);
    SEND(ada, pause, true);
    rig_run(world, 3599000);
    assert_phase(ada, spate_PHASE_PAUSED);
    rig_run(world, 5000);
    assert_phase(ada, spate_PHASE_PLAYING);
    rig_destroy(world);
}

TEST(the_pauses_of_a_match_share_one_limit_and_end_with_a_countdown) {
    party all = open_match(2);
    SEND(all.ada, pause, true);
    assert_in_range(all.bob->link.room.countdown_ms, 59900, 60000);
    rig_run(all.world, 40000);
    uint32_t tick = all.bob->last_tick;
    SEND(all.ada, pause, false);
    rig_run(all.world, 2700);
    assert_phase(all.bob, spate_PHASE_COUNTDOWN);
    assert_int_equal(all.bob->last_tick, tick);
    rig_run(all.world, 1000);
    SEND(all.ada, pause, true);
    rig_run(all.world, 16000);
    SEND(all.ada, pause, true);
    assert_phase(all.bob, spate_PHASE_PAUSED);
    rig_run(all.world, 4000);
    assert_phase(all.bob, spate_PHASE_PLAYING);
    SEND(all.ada, pause, true);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "60 seconds of pause");
    rig_destroy(all.world);
}

TEST(a_pause_does_not_skip_the_countdown) {
    client *ada = JOIN(open_rig(2, 0), "Ada", .play = true);
    SEND(ada, start, 0);
    SEND(ada, pause, true);
    SEND(ada, pause, false);
    rig_run(ada->owner, 2700);
    assert_int_equal(rig_world(ada->owner)->tick, 0);
    rig_destroy(ada->owner);
}

TEST(a_beaten_host_cannot_stop_the_survivors) {
    party all = open_match(4);
    rig_beat(all.world, 0, 1);
    for (int seated_again = 0; seated_again < 2; seated_again++) {
        SEND(all.ada, pause, true);
        assert_refused(all.ada, spate_REASON_BAD_VALUE, "out of this match");
        SEND(all.ada, abort, 0);
        assert_refused(all.ada, spate_REASON_BAD_VALUE, "out of this match");
        if (!seated_again) SEND(all.ada, take_seat, 2);
    }
    rig_destroy(all.world);
}

TEST(a_host_who_keeps_aborting_loses_the_role) {
    party all = open_match(2);
    rig_run(all.world, 11000);
    SEND(all.ada, abort, 0);
    begin_match(all.ada);
    rig_run(all.world, 11000);
    SEND(all.ada, abort, 0);
    assert_true(is_host(all.bob));
    rig_destroy(all.world);
}

TEST(the_operators_delay_holds_against_a_stranger) {
    rig *world = create_gentle_rig(2, 0);
    world->config.main.spectator_delay = 10;
    rig_start(world);
    client *eve = JOIN(world, "Eve", .play = true);
    SEND(eve, set_delay, 9);
    assert_refused(eve, spate_REASON_BAD_VALUE, "at least 10 seconds");
    SEND(eve, set_delay, 11);
    SEND(eve, stand, 0);
    party all = join_party(world);
    assert_true(is_host(all.ada) && all.ada->link.room.min_spectator_delay == 10);
    SEND(all.ada, hand_over, eve->link.joined.member);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "Only a player");
    begin_match(all.ada);
    rig_run(world, 2000);
    assert_int_equal(eve->frames, 0);
    rig_destroy(world);
}

TEST(a_seat_is_kept_only_briefly_for_somebody_who_never_played) {
    party all = open_party(3);
    rig_hang_up(all.bob);
    rig_run(all.world, 8000);
    assert_true(all.ada->link.room.seats[1].away);
    rig_run(all.world, 3000);
    assert_int_equal(all.ada->link.room.seats[1].member, 0);
    rig_destroy(all.world);
}

TEST(a_reload_does_not_count_as_ready) {
    party all = open_party(2);
    SEND(all.ada, ready, true);
    rig_hang_up(all.bob);
    rig_run(all.world, 3000);
    all.bob = rejoin(all.bob);
    assert_phase(all.bob, spate_PHASE_LOBBY);
    SEND(all.bob, ready, true);
    assert_phase(all.bob, spate_PHASE_COUNTDOWN);
    rig_destroy(all.world);
}

TEST(after_an_outage_the_host_is_the_same_whoever_is_back_first) {
    for (int order = 0; order < 4; order++) {
        party all = open_match(2);
        client **players[] = {&all.ada, &all.bob};
        rig_hang_up(*players[order & 1]);
        rig_hang_up(*players[!(order & 1)]);
        *players[order / 2] = rejoin(*players[order / 2]);
        assert_true(is_host(*players[order / 2]));
        *players[!(order / 2)] = rejoin(*players[!(order / 2)]);
        assert_true(is_host(all.ada));
        rig_destroy(all.world);
    }
}

TEST(a_host_who_only_watches_keeps_the_role_and_the_room_through_a_reload) {
    rig *world = open_rig(2, 0);
    client *ada = JOIN(world, "Ada", .room = "den", .create = true);
    rig_hang_up(ada);
    rig_run(world, 30000);
    client *bob = JOIN(world, "Bob", .room = "den", .play = true);
    assert_true(is_host(bob));
    SEND(bob, kick, ada->link.joined.member);
    assert_refused(bob, spate_REASON_BAD_VALUE, "Ada is the host");
    SEND(bob, hand_over, bob->link.joined.member);
    assert_refused(bob, spate_REASON_BAD_VALUE, "only stand in");
    client *back = rejoin(ada);
    assert_true(is_host(back) && back->link.team == -1);
    assert_string_equal(back->link.joined.name, "Ada");
    client *second_tab = rejoin(back);
    assert_disconnected(back, spate_REASON_REPLACED, "hosted from somewhere else");
    assert_true(is_host(second_tab));
    SEND(bob, leave, 0);
    rig_hang_up(second_tab);
    rig_run(world, 121000);
    assert_int_equal(rig_metric(world, "rooms"), 1);
    rig_destroy(world);
}

TEST(a_host_hands_the_role_over_for_good) {
    party all = open_match(2);
    SEND(all.ada, hand_over, 99);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "not in the room");
    SEND(all.ada, hand_over, all.bob->link.joined.member);
    SEND(all.ada, hand_over, all.ada->link.joined.member);
    assert_refused(all.ada, spate_REASON_NOT_ALLOWED, "Only the room's host");
    rig_hang_up(all.bob);
    assert_true(is_host(rejoin(all.bob)));
    rig_destroy(all.world);
}

TEST(the_role_cannot_go_to_somebody_who_was_kicked_in_the_same_packet) {
    rig *world = open_rig(2, 0);
    client *ada = JOIN(world, "Ada", .room = "den", .create = true);
    JOIN(world, "Bob", .room = "den", .play = true);
    uint32_t eve = JOIN(world, "Eve", .room = "den")->link.joined.member;
    sp_link_send(&ada->link, &(spate_ClientMessage){.which_kind = spate_ClientMessage_kick_tag,
                                                    .kind.kick = {eve}});
    SEND(ada, hand_over, eve);
    assert_true(is_host(ada));
    assert_refused(ada, spate_REASON_BAD_VALUE, "not in the room");
    rig_destroy(world);
}

TEST(a_presenter_keeps_the_controls_from_guests_and_projectors) {
    sp_error error;
    rig *world = rig_create();
    sp_replay *replay = sp_replay_load(SP_SOURCE "/tests/replay/golden/rules-1-bots.spate", &error);
    world->config.replay = replay;
    world->skips_audit = true;
    rig_start(world);
    const client *projector = JOIN(world, "", .display_only = true);
    client *ada = JOIN(world, "Ada", 0);
    assert_true(is_host(ada));
    rig_hang_up(ada);
    assert_int_equal(projector->link.room.host, 0);
    client *guest = JOIN(world, "Guest", 0);
    ada = rejoin(ada);
    assert_true(is_host(ada));
    SEND(ada, hand_over, projector->link.joined.member);
    assert_refused(ada, spate_REASON_BAD_VALUE, "Nobody is at that screen");
    SEND(ada, leave, 0);
    assert_true(is_host(guest));
    rig_destroy(world);
    sp_replay_release(replay);
}

TEST(a_host_who_reloads_in_a_full_room_keeps_the_role) {
    rig *world = open_rig(2, 0);
    client *ada = JOIN(world, "Ada", .room = "den", .create = true, .play = true);
    JOIN(world, "Bob", .room = "den", .play = true);
    rig_hang_up(ada);
    assert_disconnected(JOIN(world, "Cy", .room = "den", .play = true), spate_REASON_ROOM_FULL,
                        "taken");
    rig_run(world, 11000);
    assert_int_equal(JOIN(world, "Cy", .room = "den", .play = true)->link.team, 0);
    assert_true(is_host(rejoin(ada)));
    rig_destroy(world);
}

TEST(neither_an_outage_nor_waiting_ready_is_idling) {
    party all = open_party(3);
    SEND(all.eve, take_seat, 2);
    SEND(all.ada, ready, true);
    for (int i = 0; i < 7; i++) {
        SEND(all.bob, chat, .text = "wait");
        rig_run(all.world, 10000);
    }
    assert_true(is_host(all.ada));
    SEND(all.ada, start, 0);
    SEND(all.ada, abort, 0);
    rig_hang_up(all.ada);
    rig_hang_up(all.bob);
    rig_run(all.world, 70000);
    SEND(rejoin(all.bob), chat, .text = "back");
    assert_true(is_host(rejoin(all.ada)));
    rig_destroy(all.world);
}

TEST(busy_players_who_fill_the_room_and_never_start_make_way) {
    party all = open_party(2);
    SEND(all.eve, take_seat, 1);
    assert_refused(all.eve, spate_REASON_ROOM_FULL, "taken");
    for (int i = 0; i < 6; i++) {
        SEND(all.ada, ready, false);
        SEND(all.bob, ready, false);
        rig_run(all.world, 10000);
    }
    SEND(all.eve, take_seat, 1);
    assert_int_equal(all.eve->link.team, 1);
    rig_destroy(all.world);
}

TEST(a_host_cannot_kick_every_player_who_comes) {
    rig *world = open_rig(2, 0);
    client *eve = JOIN(world, "Eve", .play = true);
    for (int host = 1; host <= 4; host++)
        SEND(eve, kick,
             join_at(world, host, "Ada", (spate_Join){.play = true})->link.joined.member);
    assert_refused(eve, spate_REASON_BAD_VALUE, "removed 3 players");
    rig_destroy(world);
}

TEST(a_long_match_that_is_left_to_bots_ends_at_the_operators_time_limit) {
    rig *world = create_gentle_rig(3, 0);
    world->config.main.settings.rules.time_limit = 5;
    rig_start(world);
    client *eve = JOIN(world, "Eve", .play = true);
    const client *ada = JOIN(world, "Ada", 0);
    SET_RULE(eve, "time-limit", 86400);
    begin_match(eve);
    rig_run(world, 7000);
    assert_phase(ada, spate_PHASE_PLAYING);
    SEND(eve, leave, 0);
    assert_phase(ada, spate_PHASE_RESULT);
    rig_destroy(world);
}

TEST(no_host_lifts_the_operators_pause) {
    party all = open_match(2);
    SEND(join_as_operator(all.world), pause, true);
    SEND(all.ada, pause, false);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "operator has paused");
    rig_destroy(all.world);
}

RUN_TESTS(CASE(an_idle_host_loses_the_role_and_then_the_seat),
          CASE(a_busy_host_who_will_not_start_cannot_block_the_room),
          CASE(a_newcomer_gets_an_idlers_seat),
          CASE(a_bot_steers_for_an_idler_until_the_next_input),
          CASE(somebody_who_plays_only_bots_is_left_alone), CASE(even_a_lone_players_pause_ends),
          CASE(the_pauses_of_a_match_share_one_limit_and_end_with_a_countdown),
          CASE(a_pause_does_not_skip_the_countdown), CASE(a_beaten_host_cannot_stop_the_survivors),
          CASE(a_host_who_keeps_aborting_loses_the_role),
          CASE(the_operators_delay_holds_against_a_stranger),
          CASE(a_seat_is_kept_only_briefly_for_somebody_who_never_played),
          CASE(a_reload_does_not_count_as_ready),
          CASE(after_an_outage_the_host_is_the_same_whoever_is_back_first),
          CASE(a_host_who_only_watches_keeps_the_role_and_the_room_through_a_reload),
          CASE(a_host_hands_the_role_over_for_good),
          CASE(the_role_cannot_go_to_somebody_who_was_kicked_in_the_same_packet),
          CASE(a_presenter_keeps_the_controls_from_guests_and_projectors),
          CASE(a_host_who_reloads_in_a_full_room_keeps_the_role),
          CASE(neither_an_outage_nor_waiting_ready_is_idling),
          CASE(busy_players_who_fill_the_room_and_never_start_make_way),
          CASE(a_host_cannot_kick_every_player_who_comes),
          CASE(a_long_match_that_is_left_to_bots_ends_at_the_operators_time_limit),
          CASE(no_host_lifts_the_operators_pause))
