/* Results, ratings and the API, on the rig with a real store. */
#include "common/text/text.h"
#include "server/http/api.h"
#include "tests/support/people.h"

enum { NEW = 1000, WON = 1138, LOST = 927 }; /* two new players, by OpenSkill's published values */

static void keep_page(void *asker, sp_page *page) {
    *(sp_page *)asker = *page;
}

static json_t *get(rig *world, const char *path, const char *query, int status) {
    sp_page page = {0};
    sp_api_answer(world->lobby, &(sp_api_request){path, query, keep_page, &page});
    rig_run(world, 8);
    assert_int_equal(page.status, status);
    json_t *object =
        json_loadb((const char *)page.body->bytes, page.body->size, JSON_REJECT_DUPLICATES, NULL);
    sp_packet_release(page.body);
    require(object);
    return object;
}

/* The values of `key` in a list of the page, as JSON. */
static void assert_column(rig *world, const char *path, const char *query, const char *list,
                          const char *key, const char *expected) {
    json_t *page = get(world, path, query, 200);
    json_t *column = json_array();
    for (size_t i = 0; i < json_array_size(json_object_get(page, list)); i++)
        json_array_append(column,
                          json_object_get(json_array_get(json_object_get(page, list), i), key));
    char *text = json_dumps(column, JSON_COMPACT);
    assert_string_equal(text, expected);
    free(text);
    json_decref(column);
    json_decref(page);
}

static void note_search(void *self, const spate_ServerMessage *message) {
    if (message->which_kind == spate_ServerMessage_search_tag)
        *(spate_Search *)((client *)self)->context = message->kind.search;
}

/* A name that starts with "Guest" has no key. The match is in play when this returns. */
static void meet(rig *world, int count, const char *const *names, client **players) {
    spate_Search found[4] = {0};
    for (int i = 0; i < count; i++) {
        players[i] = strstr(names[i], "Guest") ? rig_connect(world, names[i], NULL, 0)
                                               : sign_in(world, names[i], names[i], 0);
        players[i]->on_message = note_search;
        players[i]->context = &found[i];
        SEND(players[i], find_match, true);
    }
    rig_run(world, 4000);
    for (int i = 0; i < count; i++) {
        assert_int_equal(found[i].state, spate_SEARCH_FOUND);
        spate_Join join = {.play = true};
        SP_TEXT_SET(join.room, found[i].room);
        SP_TEXT_SET(join.token, found[i].token);
        rig_forget(players[i]);
        players[i] = strstr(names[i], "Guest") ? rig_join(world, "Somebody", join)
                                               : enter(world, names[i], "Somebody", 0, join);
    }
    rig_run_until(players[0], spate_PHASE_PLAYING);
    rig_run(world, 1000);
}
#define MEET(world, players, ...) \
    meet(world, SP_COUNT(players), (const char *const[]){__VA_ARGS__}, players)

static void beat(const client *winner, const client *loser) {
    rig_beat(winner->owner, loser->link.team, winner->link.team);
}

/* 0 if the result does not rate the team. */
static int rating_after(const spate_Result *result, int team) {
    for (int i = 0; i < result->ratings_count; i++)
        if ((int)result->ratings[i].team == team) return result->ratings[i].after;
    return 0;
}

TEST(a_quick_match_moves_ratings_which_outlast_a_restart) {
    rig *world = open_server(4, 0);
    client *duel[2];
    MEET(world, duel, "Ada", "Bob'; --");
    beat(duel[1], duel[0]);
    const spate_Result *result = &duel[0]->result;
    assert_int_equal(result->stored, spate_STORED_YES);
    assert_int_equal(result->id, 1);
    assert_int_equal(result->ratings[0].before, NEW);
    assert_int_equal(rating_after(result, duel[1]->link.team), WON);
    assert_int_equal(rating_after(result, duel[0]->link.team), LOST);
    restart(world);
    assert_column(world, "leaderboard", "", "players", "name", "[\"Bob'; --\",\"Ada\"]");
    assert_column(world, "leaderboard", "skip=1", "players", "rank", "[2]");
    assert_column(world, "players/ADA", "", "history", "rating", "[927]");
    assert_column(world, "players/", "name=Bob%27;+--", "results", "rated", "[true]");
    json_t *ada = get(world, "players/Ada", "", 200);
    assert_int_equal(json_integer_value(json_object_get(ada, "rank")), 2);
    json_decref(ada);
    json_decref(get(world, "players/Eve", "", 404));
    rig_destroy(world);
}

TEST(who_is_beaten_later_places_higher_and_may_leave_once_beaten) {
    rig *world = open_server(4, 0);
    client *four[4];
    MEET(world, four, "Ada", "Bob", "Cy", "Di");
    SEND(four[3], leave, 0);
    beat(four[0], four[2]);
    rig_run(world, 500);
    beat(four[0], four[1]);
    SEND(four[1], leave, 0);
    rig_run_until(four[0], spate_PHASE_RESULT);
    assert_column(world, "leaderboard", "", "players", "name", "[\"Ada\",\"Bob\",\"Cy\",\"Di\"]");
    rig_destroy(world);
}

TEST(leaving_loses_even_if_the_bot_that_takes_over_wins) {
    rig *world = open_server(4, 0);
    client *duel[2];
    MEET(world, duel, "Ada", "Bob");
    rig_run(world, 5000);
    rig_hang_up(duel[1]);
    beat(duel[1], duel[0]);
    assert_int_equal(duel[0]->result.winners[0], duel[1]->link.team);
    assert_int_equal(rating_after(&duel[0]->result, duel[1]->link.team), LOST);
    assert_column(world, "leaderboard", "", "players", "wins", "[0,0]");
    rig_destroy(world);
}

static client *rejoin_with_key(const client *old, const char *device) {
    spate_Join join = {0};
    SP_TEXT_SET(join.room, old->link.joined.room);
    SP_TEXT_SET(join.token, old->link.joined.token);
    return enter(old->owner, device, "Somebody", 0, join);
}

TEST(a_player_whose_link_drops_for_a_moment_can_still_win_but_nobody_else_for_them) {
    rig *world = open_server(4, 0);
    client *duel[2];
    MEET(world, duel, "Ada", "Bob");
    rig_hang_up(duel[1]);
    assert_int_equal(rejoin(duel[1])->link.team, -1);
    assert_int_equal(rejoin_with_key(duel[1], "Eve")->link.team, -1);
    client *back = rejoin_with_key(duel[1], "Bob");
    beat(back, duel[0]);
    assert_int_equal(rating_after(&back->result, back->link.team), WON);
    rig_destroy(world);
}

TEST(when_all_leave_the_first_loses_and_nobody_gains) {
    rig *world = open_server(4, 0);
    client *duel[2];
    MEET(world, duel, "Ada", "Bob");
    rig_hang_up(duel[0]);
    SEND(duel[1], leave, 0);
    for (int waited = 0; !world->logged_results; waited++, rig_run(world, 1000))
        require(waited < 400);
    assert_column(world, "leaderboard", "", "players", "name", "[\"Bob\",\"Ada\"]");
    assert_column(world, "leaderboard", "", "players", "rating", "[1000,927]");
    rig_destroy(world);
}

TEST(nothing_is_gained_from_bots_guests_ones_own_room_or_a_server_that_stops) {
    rig *world = open_server(2, 0);
    client *ada = ENTER(world, "Ada", "Ada", 1, .play = true);
    client *bob = ENTER(world, "Bob", "Bob", 2, .play = true);
    begin_match(ada);
    beat(ada, bob);
    client *duel[2];
    MEET(world, duel, "Ada", "Guest");
    beat(duel[0], duel[1]);
    MEET(world, duel, "Ada", "Bob");
    rig_hang_up(duel[1]);
    sp_lobby_shut_down(world->lobby, world->now);
    rig_run(world, 200);
    assert_int_equal(duel[0]->result.stored, spate_STORED_YES);
    assert_column(world, "players/Ada", "", "results", "rated", "[false,false,false]");
    assert_column(world, "players/Bob", "", "results", "ending", "[\"abort\",\"win\"]");
    assert_column(world, "leaderboard", "", "players", "name", "[]");
    rig_destroy(world);
}

static void refuse_writes(sp_database *database, void *unused) {
    (void)unused;
    SP_EXECUTE(database, "PRAGMA query_only = ON");
}

TEST(a_result_waits_a_second_for_the_store_and_says_what_became_of_it) {
    rig *world = open_server(2, 0);
    party all = join_party(world);
    begin_match(all.ada);
    world->store_held = true;
    beat(all.ada, all.bob);
    rig_run(world, 700);
    assert_int_equal(all.eve->results, 0);
    rig_run(world, 400);
    assert_int_equal(all.eve->result.stored, spate_STORED_LATE);
    begin_match(all.ada);
    world->store_held = false;
    assert_column(world, "results", "", "results", "match", "[1]");

    require(sp_store_run_now(world->services.store, refuse_writes, NULL));
    beat(all.ada, all.bob);
    assert_int_equal(all.eve->results, 2);
    assert_int_equal(all.eve->result.stored, spate_STORED_NO);
    assert_contains(world->log, "readonly database");
    rig_destroy(world);
}

TEST(the_api_pages_through_public_results_and_rooms_and_shows_nothing_private) {
    rig *world = open_server(2, 0);
    client *ada = ENTER(world, "Ada", "Ada", 1, .play = true);
    client *hidden = ENTER(world, "Ada", "Ada", 1, .play = true, .create = true, .unlisted = true);
    client *locked =
        JOIN(world, "Cy", .room = "den", .create = true, .password = "x", .play = true);
    client *const hosts[] = {ada, hidden, ada, locked, ada};
    for (int i = 0; i < SP_COUNT(hosts); i++) {
        SEND(hosts[i], start, 0);
        SEND(hosts[i], abort, 0);
        assert_int_equal(hosts[i]->result.id, i + 1);
    }
    json_t *page = get(world, "results", "limit=2", 200);
    assert_string_equal(json_string_value(json_object_get(page, "next")), "?before=3&limit=2");
    json_decref(page);
    assert_column(world, "results", "before=3&limit=2", "results", "id", "[1]");
    assert_column(world, "players/Ada", "", "results", "id", "[5,3,1]");
    assert_column(world, "rooms", "", "rooms", "name", "[\"main\",\"den\"]");
    assert_column(world, "rooms", "skip=1&limit=1", "rooms", "locked", "[true]");
    static const char *const BAD[] = {"limit=0", "limit=101", "skip=1", "before=x", "before="};
    for (int i = 0; i < SP_COUNT(BAD); i++)
        json_decref(get(world, "results", BAD[i], 400));
    assert_column(world, "leaderboard", "skip=99999999999999999999", "players", "name", "[]");
    rig_destroy(world);
}

TEST(a_deleted_account_leaves_no_name_and_no_rating) {
    rig *world = open_server(2, 0);
    client *duel[2];
    MEET(world, duel, "result", "Bob");
    beat(duel[0], duel[1]);
    MEET(world, duel, "result", "Bob");
    SEND(sign_in(world, "result", "result", 0), delete_account, 0);
    beat(duel[0], duel[1]);
    json_t *page = get(world, "results", "", 200);
    char *text = json_dumps(page, JSON_COMPACT);
    assert_null(strstr(text, "\"name\":\"result\""));
    assert_null(strstr(text, "[\"result\""));
    assert_null(strstr(text, "\"result\"]"));
    free(text);
    json_decref(page);
    assert_column(world, "results", "", "results", "event", "[\"result\",\"result\"]");
    assert_column(world, "leaderboard", "", "players", "name", "[\"Bob\"]");
    rig_destroy(world);
}

TEST(deleting_an_account_does_not_deny_the_winner) {
    rig *world = open_server(2, 0);
    client *duel[2];
    MEET(world, duel, "Ada", "Bob");
    SEND(duel[1], delete_account, 0);
    beat(duel[0], duel[1]);
    assert_int_equal(duel[0]->result.ratings_count, 1);
    assert_int_equal(rating_after(&duel[0]->result, duel[0]->link.team), WON);
    rig_destroy(world);
}

RUN_TESTS(CASE(a_quick_match_moves_ratings_which_outlast_a_restart),
          CASE(who_is_beaten_later_places_higher_and_may_leave_once_beaten),
          CASE(leaving_loses_even_if_the_bot_that_takes_over_wins),
          CASE(a_player_whose_link_drops_for_a_moment_can_still_win_but_nobody_else_for_them),
          CASE(when_all_leave_the_first_loses_and_nobody_gains),
          CASE(nothing_is_gained_from_bots_guests_ones_own_room_or_a_server_that_stops),
          CASE(a_result_waits_a_second_for_the_store_and_says_what_became_of_it),
          CASE(the_api_pages_through_public_results_and_rooms_and_shows_nothing_private),
          CASE(a_deleted_account_leaves_no_name_and_no_rating),
          CASE(deleting_an_account_does_not_deny_the_winner))
