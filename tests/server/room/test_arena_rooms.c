/* Arenas, through the whole server on a fake clock. */
#include "server/room/waiting_list.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

enum { HALL = 7 }; /* an address */

static rig *arena_rig(int teams, int bots, int sides) {
    rig *world = rig_create();
    sp_settings *settings = &world->config.main.settings;
    world->config.ordinary = *settings;
    *settings = (sp_settings){&world->catalog.maps[teams > 8], teams, sp_rules_default(),
                              .arena = true, .sides = sides};
    settings->rules.respawn = 1;
    settings->rules.attack = 1; /* so that nobody is beaten unless a test says so */
    settings->rules.glancing_attack = 0;
    world->config.main.bots = bots;
    world->config.limits.expects_halls = true;
    return world;
}

static rig *started(rig *world) {
    rig_start(world);
    return world;
}

static client *enter(rig *world, const char *name) {
    return JOIN(world, name, .play = true, .detail = spate_DETAIL_NONE);
}

static spate_Team own(const client *player) {
    const spate_Team *team = sp_frame_team(&player->link.frame, player->link.team);
    require(team);
    return *team;
}

static int count_bots(const client *member) {
    int bots = 0;
    for (int team = 0; team < member->link.room.seats_count; team++)
        bots += member->link.room.seats[team].bot[0] && !member->link.room.seats[team].member;
    return bots;
}

static int particles_of(const sp_world *world) {
    int particles = 0;
    for (int team = 0; team < world->teams; team++)
        particles += world->armies[team];
    return particles;
}

static void keep_place(void *self, const spate_ServerMessage *message) {
    if (message->which_kind == spate_ServerMessage_queue_tag)
        *(spate_Queue *)((client *)self)->context = message->kind.queue;
}

static client *enter_queue(rig *world, const char *name, spate_Join join, spate_Queue *place) {
    client *self = rig_connect(world, name, NULL, 0);
    self->on_message = keep_place;
    self->context = place;
    join.detail = spate_DETAIL_NONE;
    rig_send(self,
             (spate_ClientMessage){.which_kind = spate_ClientMessage_join_tag, .kind.join = join});
    return self;
}

TEST(an_arena_plays_only_while_somebody_is_there) {
    rig *world = started(arena_rig(4, 3, 0));
    rig_run(world, 2000);
    assert_int_equal(world->match_count, 0);
    assert_int_equal(world->wake_at, SP_NEVER);

    client *screen = JOIN(world, "Screen", .display_only = true);
    assert_phase(screen, spate_PHASE_PLAYING);
    assert_true(screen->link.room.arena && screen->frames);
    assert_int_equal(count_bots(screen), 3);
    SEND(screen, leave, 0);
    rig_run(world, 15000);
    assert_int_equal(world->match_count, 0);
    assert_int_equal(world->wake_at, SP_NEVER);

    client *ada = enter(world, "Ada");
    assert_phase(ada, spate_PHASE_PLAYING);
    assert_int_equal(ada->results, 0);
    assert_true(own(ada).army > 0);
    rig_destroy(world);
}

TEST(a_newcomer_gets_a_shielded_army_at_once_and_a_bot_gives_way) {
    rig *world = started(arena_rig(6, 3, 0));
    client *ada = enter(world, "Ada");
    rig_run(world, 1000);
    int particles = particles_of(rig_world(world));
    assert_int_equal(count_bots(ada), 2);

    client *bob = enter(world, "Bob");
    rig_run(world, 500);
    assert_true(own(bob).army > 0 && own(bob).rank > 0);
    assert_int_equal(own(bob).power, spate_POWER_SHIELD);
    assert_int_equal(count_bots(bob), 1);
    assert_int_equal(bob->link.frame.standings.ranked, 3);
    assert_int_equal(bob->link.room.host, 0);
    SEND(bob, start, 0);
    assert_refused(bob, spate_REASON_NOT_ALLOWED, "host");

    int left = bob->link.team;
    SEND(bob, leave, 0);
    rig_run(world, 500);
    assert_int_equal(ada->link.frame.teams[left].army, 0);
    assert_string_equal(ada->link.room.seats[left].name, "");
    assert_int_equal(count_bots(ada), 2);
    assert_int_equal(particles_of(rig_world(world)), particles);
    rig_destroy(world);
}

TEST(a_beaten_player_is_told_by_whom_and_is_back_with_one_request) {
    rig *world = arena_rig(2, 0, 0);
    world->config.main.settings.rules = sp_rules_default();
    world->config.main.settings.rules.respawn = 1;
    world->config.main.settings.rules.attack = 255;
    world->config.main.settings.rules.glancing_attack = 255;
    world->config.main.settings.rules.particles = 300;
    rig_start(world);
    client *players[] = {enter(world, "Ada"), enter(world, "Bob")};
    rig_run(world, 500);
    for (int waited = 0; own(players[0]).army && own(players[1]).army; waited++) {
        require(waited < 3000);
        for (int i = 0; i < 2; i++)
            sp_link_steer(&players[i]->link, 40 + waited / 10 % 2 * 16, 32);
        rig_run(world, 100);
    }
    client *loser = players[own(players[0]).army > 0];
    const client *winner = players[own(players[0]).army == 0];
    rig_run(world, 3000);
    assert_int_equal(own(loser).army, 0);
    assert_int_equal(own(loser).taken_by, winner->link.team + 1);
    const spate_Standings *standings = &winner->link.frame.standings;
    assert_int_equal(standings->takeovers_count, 1);
    assert_int_equal(standings->takeovers[0].winner, winner->link.team);
    assert_int_equal(standings->takeovers[0].loser, loser->link.team);
    assert_int_equal(standings->leaders[0].team, winner->link.team);

    SEND(loser, enter, 0);
    rig_run(world, 300);
    assert_true(own(loser).army > 0 && !own(loser).taken_by);
    rig_destroy(world);
}

TEST(a_dropped_player_gets_the_army_back_with_the_token_but_not_for_ever) {
    rig *world = started(arena_rig(4, 2, 0));
    client *ada = enter(world, "Ada");
    client *bob = enter(world, "Bob");
    rig_run(world, 4000);
    int team = bob->link.team;
    spate_Join join = {.play = true, .detail = spate_DETAIL_NONE};
    memcpy(join.token, bob->link.joined.token, sizeof join.token);
    rig_hang_up(bob);
    rig_run(world, 5000);
    assert_true(ada->link.room.seats[team].away);

    bob = rig_join(world, "Bob", join);
    assert_int_equal(bob->link.team, team);
    assert_true(own(bob).army > 0 && own(bob).score > 0 && !own(bob).power);
    rig_hang_up(bob);
    rig_run(world, 31000);
    assert_int_equal(ada->link.room.players, 1);
    assert_int_equal(ada->link.frame.teams[team].army, 0);
    rig_destroy(world);
}

TEST(an_idler_loses_the_army_and_can_enter_again) {
    rig *world = arena_rig(4, 2, 0);
    world->config.limits.idle_time = 3 * SP_SECOND;
    rig_start(world);
    client *ada = enter(world, "Ada");
    client *bob = enter(world, "Bob");
    int team = bob->link.team;
    for (int i = 0; i < 30; i++)
        SEND(ada, input, 1, 20 + i, 20);
    assert_true(ada->link.team >= 0 && bob->link.team < 0);
    assert_refused(bob, spate_REASON_TIMED_OUT, "did nothing");
    assert_int_equal(ada->link.frame.teams[team].army, 0);
    SEND(bob, enter, 0);
    rig_run(world, 500);
    assert_true(own(bob).army > 0);
    rig_destroy(world);
}

TEST(nobody_can_drain_the_leaders_by_leaving_and_entering) {
    rig *world = started(arena_rig(4, 2, 0));
    client *ada = enter(world, "Ada");
    for (int i = 0; i < 3; i++) {
        assert_true(ada->link.team >= 0);
        SEND(ada, stand, 0);
        SEND(ada, enter, 0);
    }
    assert_refused(ada, spate_REASON_TOO_FAST, "only just left");
    assert_true(ada->link.team < 0);
    rig_destroy(world);
}

TEST(connecting_again_and_again_gets_only_so_many_armies_and_keeps_nobody_out) {
    rig *world = started(arena_rig(4, 2, 0));
    int seated = 0;
    for (int i = 0; i < 400; i++) {
        client *pest = rig_connect(world, "Pest", NULL, HALL);
        sp_link_join(&pest->link, &(spate_Join){.play = true, .detail = spate_DETAIL_NONE});
        rig_run(world, 8);
        seated += pest->link.team >= 0;
        sp_link_send(&pest->link,
                     &(spate_ClientMessage){.which_kind = spate_ClientMessage_leave_tag});
        rig_run(world, 4);
        rig_forget(pest);
    }
    assert_in_range(seated, SP_MAX_TEAMS, SP_MAX_TEAMS + 5 * 20);
    client *ada = enter(world, "Ada");
    rig_run(world, 500);
    assert_true(own(ada).army > 0);
    rig_destroy(world);
}

TEST(past_the_cap_newcomers_watch_and_get_seats_in_turn) {
    rig *world = started(arena_rig(2, 2, 0));
    client *ada = enter(world, "Ada");
    enter(world, "Bob");
    spate_Queue places[3] = {0};
    client *cat = enter_queue(world, "Cat", (spate_Join){.play = true}, &places[0]);
    client *dan = enter_queue(world, "Dan", (spate_Join){.play = true}, &places[1]);
    client *eve = enter_queue(world, "Eve", (spate_Join){.play = true}, &places[2]);
    assert_true(eve->link.team < 0 && eve->frames);
    assert_true(places[0].place == 1 && places[1].place == 2 && places[2].place == 3);

    spate_Join back = {.play = true};
    memcpy(back.token, dan->link.joined.token, sizeof back.token);
    rig_hang_up(dan);
    SEND(ada, stand, 0);
    rig_run(world, 1200);
    assert_true(own(cat).army > 0 && places[0].place == 0);
    assert_true(places[2].place == 2 && places[2].length == 2);
    dan = enter_queue(world, "Dan", back, &places[1]);
    assert_int_equal(places[1].place, 1);
    SEND(dan, stand, 0);
    rig_run(world, 1200);
    assert_true(places[1].place == 0 && places[2].place == 1);
    rig_destroy(world);
}

TEST(those_who_queue_and_hang_up_do_not_pile_up) {
    rig *world = started(arena_rig(2, 0, 0));
    enter(world, "Ada");
    enter(world, "Bob");
    for (int i = 0; i < SP_MAX_KEPT_PLACES + 50; i++) {
        client *pest = rig_connect(world, "Pest", NULL, HALL);
        sp_link_join(&pest->link, &(spate_Join){.play = true, .detail = spate_DETAIL_NONE});
        rig_run(world, 8);
        rig_forget(pest);
    }
    spate_Queue place = {0};
    enter_queue(world, "Cat", (spate_Join){.play = true}, &place);
    assert_in_range(place.length, SP_MAX_KEPT_PLACES + 1, SP_MAX_KEPT_PLACES + 2);
    rig_destroy(world);
}

TEST(a_round_ends_with_a_podium_and_the_next_is_on_another_map_with_those_who_waited) {
    rig *world = arena_rig(2, 0, 0);
    const sp_named_map *rotation[] = {&world->catalog.maps[0], &world->catalog.maps[1]};
    world->config.main.rotation = rotation;
    world->config.main.rotation_count = 2;
    world->config.main.settings.rules.time_limit = 3;
    rig_start(world);
    client *ada = enter(world, "Ada");
    client *bob = enter(world, "Bob");
    client *cat = enter(world, "Cat");
    assert_string_equal(cat->link.room.map, "yard");
    assert_in_range(cat->link.frame.standings.ticks_left, 120, 180);
    rig_run_until(cat, spate_PHASE_RESULT);
    assert_true(cat->link.room.countdown_ms > 5000);
    const spate_Result *result = &cat->result;
    assert_true(result->team_count == 2 && result->teams_count == 2);
    assert_string_equal(result->teams[0].name, "Ada"); /* she had it all to herself at first */
    assert_string_equal(result->teams[1].name, "Bob");
    assert_true(result->scores[result->teams[0].team] > result->scores[result->teams[1].team]);

    rig_run_until(cat, spate_PHASE_PLAYING);
    rig_run(world, 200);
    assert_string_equal(cat->link.room.map, "field");
    assert_int_equal(cat->link.room.match, 2);
    assert_true(own(cat).army > 0 && own(bob).army > 0 && ada->link.team < 0);
    assert_refused(ada, spate_REASON_ROOM_FULL, "queue");
    rig_destroy(world);
}

TEST(hanging_up_as_a_round_ends_does_not_keep_the_seat) {
    rig *world = arena_rig(2, 0, 0);
    world->config.main.settings.rules.time_limit = 3;
    rig_start(world);
    client *ada = enter(world, "Ada");
    client *bob = enter(world, "Bob");
    client *cat = enter(world, "Cat");
    spate_Join back = {.play = true};
    memcpy(back.token, ada->link.joined.token, sizeof back.token);
    rig_hang_up(ada);
    rig_run_until(cat, spate_PHASE_RESULT);
    spate_Queue place = {0};
    ada = enter_queue(world, "Ada", back, &place);
    rig_run(world, 200);
    assert_true(ada->link.team < 0 && place.place == 1);
    assert_true(bob->link.team >= 0 && cat->link.team >= 0);
    rig_destroy(world);
}

TEST(newcomers_join_the_smaller_side_and_bots_even_the_sides_out) {
    rig *world = started(arena_rig(8, 6, 2));
    client *players[4];
    for (int i = 0; i < SP_COUNT(players); i++) {
        players[i] = enter(world, "Player");
        assert_int_equal(players[i]->link.team % 2, i % 2);
    }
    SEND(players[1], leave, 0);
    SEND(players[3], leave, 0);
    rig_run(world, 1000);
    const spate_Standings *standings = &players[0]->link.frame.standings;
    assert_int_equal(standings->sides_count, 2);
    assert_true(standings->sides[0].teams == 3 && standings->sides[1].teams == 3);
    assert_int_equal(standings->sides[0].army + standings->sides[1].army,
                     particles_of(rig_world(world)));
    client *late = enter(world, "Late");
    assert_int_equal(late->link.team % 2, 1);

    SEND(players[0], chat, .text = "go left", .to_allies = true);
    assert_true(players[2]->lines == 1 && late->lines == 0);
    rig_destroy(world);
}

static client *join_from_hall(rig *world) {
    client *self = rig_connect(world, "Guest", NULL, HALL);
    sp_link_join(&self->link, &(spate_Join){.play = true,
                                            .detail = spate_DETAIL_NONE,
                                            .token = "from before a restart",
                                            .has_view = true,
                                            .view = {0, 0, 8, 8}});
    return self;
}

TEST(a_hall_gets_in_from_one_address_and_a_kick_or_a_mute_falls_on_one_person) {
    enum { PEOPLE = 200 };
    rig *world = started(arena_rig(40, 0, 0));
    client *hall[PEOPLE];
    for (int i = 0; i < PEOPLE; i++)
        hall[i] = join_from_hall(world);
    rig_run(world, 300);
    for (int i = 0; i < PEOPLE; i++) {
        sp_link_send(&hall[i]->link,
                     &(spate_ClientMessage){.which_kind = spate_ClientMessage_chat_tag,
                                            .kind.chat.text = "hello"});
        assert_int_equal(hall[i]->link.team >= 0, i < 40);
    }
    rig_run(world, 100);
    for (int i = 0; i < PEOPLE; i++)
        assert_true(sp_link_is_open(&hall[i]->link) && !hall[i]->notices);

    client *staff = rig_connect(world, "Staff", RIG_TOKEN, 1);
    SEND(staff, join, .detail = spate_DETAIL_NONE);
    SEND(staff, kick, .member = hall[0]->link.joined.member);
    SEND(staff, mute, .member = hall[1]->link.joined.member, .muted = true);
    assert_disconnected(hall[0], spate_REASON_KICKED, "Removed");
    SEND(hall[1], chat, .text = "again");
    assert_refused(hall[1], spate_REASON_NOT_ALLOWED, "muted");
    client *late = join_from_hall(world);
    SEND(late, chat, .text = "am I muted?");
    assert_true(sp_link_is_open(&late->link) && !late->notices);
    assert_true(hall[40]->link.team >= 0);
    rig_destroy(world);
}

TEST(an_address_that_holds_most_seats_waits_behind_everybody_else) {
    rig *world = started(arena_rig(4, 0, 0));
    client *hall[12];
    for (int i = 0; i < SP_COUNT(hall); i++) {
        hall[i] = join_from_hall(world);
        rig_run(world, 20);
    }
    spate_Queue places[2] = {0};
    client *ada = enter_queue(world, "Ada", (spate_Join){.play = true}, &places[0]);
    client *bob = enter_queue(world, "Bob", (spate_Join){.play = true}, &places[1]);
    assert_true(places[0].place == 1 && places[1].place == 2 && places[1].length == 10);
    for (int i = 0; i < 3; i++)
        SEND(hall[i], stand, 0);
    rig_run(world, 500);
    assert_true(ada->link.team >= 0 && bob->link.team >= 0 && hall[4]->link.team >= 0);
    rig_destroy(world);
}

TEST(a_halls_mistyped_passwords_keep_nobody_else_out) {
    rig *world = arena_rig(4, 2, 0);
    world->config.main.password = "sesame";
    rig_start(world);
    for (int i = 0; i < 20; i++) {
        client *clumsy = rig_connect(world, "Clumsy", NULL, HALL);
        SEND(clumsy, join, .password = "sesam");
        assert_disconnected(clumsy, spate_REASON_WRONG_PASSWORD, "password");
    }
    client *ada = rig_connect(world, "Ada", NULL, HALL);
    SEND(ada, join, .password = "sesame", .play = true);
    assert_true(ada->link.team >= 0);
    rig_destroy(world);
}

TEST(a_room_made_beside_an_arena_is_an_ordinary_one) {
    rig *world = started(arena_rig(40, 0, 0));
    client *ada = JOIN(world, "Ada", .room = "den", .create = true, .play = true);
    assert_true(!ada->link.room.arena && ada->link.room.seats_count == 2);
    SEND(ada, enter, 0);
    assert_refused(ada, spate_REASON_NOT_ALLOWED, "not an arena");
    SEND(ada, list_rooms, 0);
    assert_true(ada->rooms.rooms[0].arena && ada->rooms.rooms[0].teams == 40);
    rig_destroy(world);
}

TEST(the_operator_can_only_end_the_round_and_shutting_down_ends_it_too) {
    rig *world = started(arena_rig(4, 2, 0));
    client *staff = rig_connect(world, "Staff", RIG_TOKEN, 1);
    SEND(staff, join, .detail = spate_DETAIL_NONE);
    SEND(staff, pause, true);
    assert_refused(staff, spate_REASON_BAD_VALUE, "runs by itself");
    SEND(staff, abort, 0);
    assert_int_equal(staff->result.ending, spate_ENDING_ABORT);
    rig_run_until(staff, spate_PHASE_PLAYING);
    sp_lobby_shut_down(world->lobby, world->now);
    rig_run(world, 500);
    assert_int_equal(staff->results, 2);
    assert_true(sp_lobby_is_finished(world->lobby));
    rig_destroy(world);
}

RUN_TESTS(CASE(an_arena_plays_only_while_somebody_is_there),
          CASE(a_newcomer_gets_a_shielded_army_at_once_and_a_bot_gives_way),
          CASE(a_beaten_player_is_told_by_whom_and_is_back_with_one_request),
          CASE(a_dropped_player_gets_the_army_back_with_the_token_but_not_for_ever),
          CASE(an_idler_loses_the_army_and_can_enter_again),
          CASE(nobody_can_drain_the_leaders_by_leaving_and_entering),
          CASE(connecting_again_and_again_gets_only_so_many_armies_and_keeps_nobody_out),
          CASE(past_the_cap_newcomers_watch_and_get_seats_in_turn),
          CASE(those_who_queue_and_hang_up_do_not_pile_up),
          CASE(a_round_ends_with_a_podium_and_the_next_is_on_another_map_with_those_who_waited),
          CASE(hanging_up_as_a_round_ends_does_not_keep_the_seat),
          CASE(newcomers_join_the_smaller_side_and_bots_even_the_sides_out),
          CASE(a_hall_gets_in_from_one_address_and_a_kick_or_a_mute_falls_on_one_person),
          CASE(an_address_that_holds_most_seats_waits_behind_everybody_else),
          CASE(a_halls_mistyped_passwords_keep_nobody_else_out),
          CASE(a_room_made_beside_an_arena_is_an_ordinary_one),
          CASE(the_operator_can_only_end_the_round_and_shutting_down_ends_it_too))
