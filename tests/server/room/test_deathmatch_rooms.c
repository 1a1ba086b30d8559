/* Under the rule `respawn`, a team with no army is still in the match. */
#include "tests/support/disk.h"
#include "tests/support/party.h"

static party open_deathmatch(int teams, int respawn) {
    rig *world = create_gentle_rig(teams, 0);
    world->config.main.settings.rules.respawn = respawn;
    world->config.limits.idle_time = 8 * SP_SECOND;
    world->config.limits.pause_time = 2 * SP_SECOND;
    rig_start(world);
    party all = join_party(world);
    begin_match(all.ada);
    return all;
}

static void assert_wins(const client *member, spate_Ending ending, uint32_t team) {
    assert_int_equal(member->results, 1);
    assert_int_equal(member->result.ending, ending);
    assert_int_equal(member->result.winners_count, 1);
    assert_int_equal(member->result.winners[0], team);
}

TEST(a_beaten_player_counts_down_and_comes_back_with_the_cursor_on_the_army) {
    party all = open_deathmatch(2, 2);
    const client *bot = JOIN(all.world, "Bot", .detail = spate_DETAIL_NONE);
    const spate_Team *seen = &bot->link.frame.teams[1];
    SEND(all.bob, input, 7, 48, 32);
    rig_run(all.world, 500);
    rig_beat(all.world, 1, 0);
    assert_phase(all.bob, spate_PHASE_PLAYING);
    assert_int_equal(seen->army, 0);
    assert_in_range(seen->respawn, 100, 120);
    while (!seen->army)
        rig_run(all.world, 4);
    spate_Team back = *seen;
    assert_true(back.respawn == 0 && (back.cursor_x != 48 || back.cursor_y != 32));
    rig_run(all.world, 500);
    assert_true(seen->cursor_x == back.cursor_x && seen->cursor_y == back.cursor_y);
    assert_int_equal(seen->sequence, 7);
    assert_true(bot->link.frame.teams[0].score > seen->score);
    rig_destroy(all.world);
}

TEST(the_result_and_the_log_give_the_scores_and_credit_the_wait) {
    party all = open_party(2);
    SEND(all.ada, configure, .rules_count = 3,
         .rules = {{"respawn", 2}, {"time-limit", 5}, {"attack", 1}});
    begin_match(all.ada);
    rig_beat(all.world, 0, 1);
    rig_run_until(all.eve, spate_PHASE_RESULT);
    const spate_Result *result = &all.eve->result;
    assert_wins(all.eve, spate_ENDING_TIME, 1);
    assert_int_equal(result->scores_count, 2);
    assert_in_range(result->scores[0], 550, 650);
    assert_in_range(result->scores[1], 1350, 1450);
    assert_int_equal(result->scores[1], all.eve->link.frame.teams[1].score);
    assert_int_equal(result->teams[0].controllers[0].ticks, 300);
    char words[64];
    snprintf(words, sizeof words, "\"scores\":[%u,%u]", result->scores[0], result->scores[1]);
    assert_contains(all.world->log, words);

    SET_RULE(all.ada, "respawn", 0);
    begin_match(all.ada);
    rig_run_until(all.eve, spate_PHASE_RESULT);
    assert_int_equal(result->scores[0], result->teams[0].army);
    assert_int_equal(all.eve->link.frame.teams[0].score, 0);
    rig_destroy(all.world);
}

TEST(a_sore_loser_cannot_wait_on_another_side) {
    party all = open_deathmatch(4, 30);
    rig_beat(all.world, 1, 2);
    SEND(all.bob, take_seat, 2);
    assert_refused(all.bob, spate_REASON_NOT_ALLOWED, "cannot change seats");
    SEND(all.bob, stand, 0);
    SEND(all.bob, take_seat, 2);
    assert_refused(all.bob, spate_REASON_NOT_ALLOWED, "cannot change sides");
    SEND(all.bob, leave, 0);
    assert_int_equal(JOIN(all.world, "Bob", .play = true)->link.team, 1);
    rig_destroy(all.world);
}

TEST(leaving_forfeits_whoever_has_the_army) {
    for (int beaten = 0; beaten < 2; beaten++) {
        party all = open_deathmatch(2, 30);
        rig_beat(all.world, beaten, !beaten);
        SEND(all.bob, leave, 0);
        assert_wins(all.ada, spate_ENDING_FORFEIT, 0);
        rig_destroy(all.world);
    }
}

TEST(nobody_wins_by_forfeit_while_a_rival_waits_to_come_back) {
    party all = open_deathmatch(3, 30);
    rig_beat(all.world, 2, 0);
    SEND(all.bob, leave, 0);
    assert_phase(all.ada, spate_PHASE_PLAYING);
    SEND(all.eve, take_seat, 2);
    assert_int_equal(all.eve->link.team, 2);
    rig_destroy(all.world);
}

TEST(a_host_cannot_kick_a_waiting_player_or_keep_them_paused) {
    party all = open_deathmatch(2, 30);
    rig_beat(all.world, 1, 0);
    SEND(all.ada, kick, all.bob->link.joined.member);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "You play in this match");
    SEND(all.ada, pause, true);
    assert_phase(all.bob, spate_PHASE_PAUSED);
    rig_run(all.world, 2500);
    assert_phase(all.bob, spate_PHASE_COUNTDOWN);
    rig_destroy(all.world);
}

TEST(a_waiting_host_may_pause_but_not_one_who_has_stood_up) {
    rig *world = create_gentle_rig(3, 0);
    world->config.main.settings.rules.respawn = 30;
    rig_start(world);
    client *host = JOIN(world, "Ada", .room = "den", .create = true, .play = true);
    const client *guest = JOIN(world, "Bob", .room = "den", .play = true);
    begin_match(host);
    rig_beat(world, 0, 1);
    SEND(host, pause, true);
    assert_phase(guest, spate_PHASE_PAUSED);
    SEND(host, stand, 0);
    SEND(host, abort, 0);
    assert_refused(host, spate_REASON_BAD_VALUE, "You are out of this match");
    rig_destroy(world);
}

/* Bob does nothing. He has an army for 5 s, waits for 12 s, and has 3 of his 8 s left. */
TEST(the_wait_is_not_idling_and_does_not_excuse_it) {
    party all = open_deathmatch(2, 12);
    const spate_Seat *seat = &all.eve->link.room.seats[1];
    play_on(all.ada, NULL, 5);
    rig_beat(all.world, 1, 0);
    play_on(all.ada, NULL, 14);
    assert_true(all.eve->link.frame.teams[1].army);
    assert_string_equal(seat->bot, "");
    play_on(all.ada, NULL, 2);
    assert_string_equal(seat->bot, "chaser");
    rig_destroy(all.world);
}

TEST(a_player_who_drops_out_while_waiting_gets_the_next_army) {
    party all = open_deathmatch(2, 3);
    rig_beat(all.world, 1, 0);
    rig_hang_up(all.bob);
    rig_run(all.world, 1000);
    assert_disconnected(JOIN(all.world, "Cy", .play = true), spate_REASON_ROOM_FULL, "watch");
    client *back = rejoin(all.bob);
    assert_true(back->link.team == 1 && back->link.frame.teams[1].respawn);
    rig_run(all.world, 2500);
    SEND(back, input, 9, 48, 32);
    assert_true(back->link.frame.teams[1].army && back->link.frame.teams[1].sequence == 9);
    assert_int_equal(back->results, 0);
    rig_destroy(all.world);
}

static void note_respawn(void *self, const spate_ServerMessage *message) {
    if (message->which_kind != spate_ServerMessage_frame_tag) return;
    const spate_Frame *frame = &message->kind.frame;
    for (int team = 0; team < frame->teams_count; team++)
        *(uint32_t *)((client *)self)->context |= (uint32_t)(frame->teams[team].respawn > 0)
                                                  << team;
}

/* Tiny armies and hard hits, so that teams are beaten again and again. */
static party open_slaughter(disk *drive) {
    rig *world = rig_create();
    sp_settings *settings = &world->config.main.settings;
    settings->teams = 4;
    settings->rules.particles = 48;
    settings->rules.attack = settings->rules.glancing_attack = 255;
    settings->rules.respawn = 1;
    settings->rules.time_limit = 20;
    settings->rules.wrap = SP_AXIS_X;
    settings->traits[1] = SP_TRAIT_FIERCE;
    settings->handicaps[2] = 50;
    world->config.main.bot = SP_BOT_CHASER;
    world->config.main.spectator_delay = 1;
    world->services.recordings = open_disk(drive);
    rig_start(world);
    return join_party(world);
}

static void assert_same_story(const client *one, const client *other) {
    assert_int_equal(one->result.scores_count, other->result.scores_count);
    assert_memory_equal(one->result.scores, other->result.scores, sizeof one->result.scores);
    for (int team = 0; team < one->result.scores_count; team++)
        assert_int_equal(one->link.frame.teams[team].score, other->result.scores[team]);
    assert_int_equal(one->link.room.seats[1].trait, spate_TRAIT_FIERCE);
    assert_int_equal(one->link.room.seats[2].handicap, 50);
}

TEST(delayed_spectators_and_replays_get_the_same_deathmatch) {
    disk drive = {0};
    party all = open_slaughter(&drive);
    uint32_t waited = 0;
    uint32_t waited_in_replay = 0;
    all.eve->context = &waited;
    all.eve->on_message = note_respawn;
    begin_match(all.ada);
    rig_run_until(all.ada, spate_PHASE_RESULT);
    rig_run(all.world, 3000);
    assert_true(waited);
    assert_same_story(all.eve, all.ada);

    client *late = JOIN(all.world, "Late", .recording = "1.spate", .detail = spate_DETAIL_1);
    late->context = &waited_in_replay;
    late->on_message = note_respawn;
    rig_run_until(late, spate_PHASE_RESULT);
    assert_int_equal(waited_in_replay, waited);
    assert_same_story(late, all.ada);
    uint32_t marked = 0;
    uint32_t leader = SP_MAX_TEAMS;
    for (const spate_Mark *mark = late->timeline.marks;
         mark < late->timeline.marks + late->timeline.marks_count; mark++) {
        if (mark->event == spate_EVENT_ELIMINATED)
            marked |= 1U << mark->team;
        else
            leader = mark->team;
    }
    assert_int_equal(marked, waited);
    assert_int_equal(leader, all.ada->result.winners[0]);
    rig_destroy(all.world);
    assert_int_equal(close_disk(&drive), 1);
}

RUN_TESTS(CASE(a_beaten_player_counts_down_and_comes_back_with_the_cursor_on_the_army),
          CASE(the_result_and_the_log_give_the_scores_and_credit_the_wait),
          CASE(a_sore_loser_cannot_wait_on_another_side),
          CASE(leaving_forfeits_whoever_has_the_army),
          CASE(nobody_wins_by_forfeit_while_a_rival_waits_to_come_back),
          CASE(a_host_cannot_kick_a_waiting_player_or_keep_them_paused),
          CASE(a_waiting_host_may_pause_but_not_one_who_has_stood_up),
          CASE(the_wait_is_not_idling_and_does_not_excuse_it),
          CASE(a_player_who_drops_out_while_waiting_gets_the_next_army),
          CASE(delayed_spectators_and_replays_get_the_same_deathmatch))
