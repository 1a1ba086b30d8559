/* No client can spend the host's memory or time, and the host can see what goes on. */
#include "tests/support/party.h"

#include <jansson.h>

static client *join_from(rig *world, int host, spate_Join join) {
    client *newcomer = rig_connect(world, "Ada", NULL, host);
    sp_link_join(&newcomer->link, &join);
    rig_run(world, 12);
    return newcomer;
}

static void say_often(client *sender, pb_size_t kind, int count) {
    for (int i = 0; i < count; i++) {
        sp_link_send(&sender->link, &(spate_ClientMessage){.which_kind = kind});
        if (i % 1000 == 999) rig_run(sender->owner, 4);
    }
    rig_run(sender->owner, 120);
}

TEST(the_limits_are_as_promised_unless_the_host_changes_them) {
    sp_limits limits = {0};
    sp_options_reset(SP_LIMIT_OPTIONS, &limits);
    assert_int_equal(limits.max_connections, 16384);
    assert_int_equal(limits.max_leaves, 16000000);
    assert_true(limits.handshake_time == 5 * SP_SECOND && limits.silence_time == 15 * SP_SECOND &&
                limits.seat_time == 120 * SP_SECOND);
}

TEST(an_address_gets_32_connections_and_loopback_more_unless_the_option_is_given) {
    rig *world = open_rig(2, 0);
    for (int i = 0; i < 32; i++) {
        assert_non_null(rig_connect(world, NULL, NULL, 5)->connection);
        assert_non_null(rig_connect(world, NULL, NULL, 0)->connection);
    }
    assert_disconnected(join_from(world, 5, (spate_Join){0}), spate_REASON_SERVER_FULL,
                        "limit of 32 connections");
    assert_non_null(join_from(world, 0, (spate_Join){0})->connection);
    assert_non_null(join_from(world, 6, (spate_Join){0})->connection);
    rig_hang_up(world->clients[0]);
    assert_non_null(join_from(world, 5, (spate_Join){0})->connection);
    rig_destroy(world);

    world = rig_create();
    world->config.limits.max_per_address = 1;
    rig_start(world);
    JOIN(world, "Ada", 0);
    assert_disconnected(JOIN(world, "Bob", 0), spate_REASON_SERVER_FULL, "Your address");
    rig_destroy(world);
}

TEST(a_handshake_has_five_seconds_however_it_is_trickled) {
    rig *world = open_rig(2, 0);
    client *slow = rig_connect(world, NULL, NULL, 0);
    sp_link_sent(&slow->link, slow->link.output_size);
    rig_send_bytes(slow, "\0\0\1\0", 4);
    for (int i = 0; i < 40; i++)
        rig_send_bytes(slow, "\0", 1);
    rig_run(world, 200);
    assert_disconnected(slow, spate_REASON_TIMED_OUT, "within 5 seconds");
    rig_destroy(world);
}

TEST(a_client_that_falls_silent_is_dropped) {
    rig *world = rig_create();
    world->config.limits.silence_time = 3 * SP_SECOND;
    rig_start(world);
    client *quiet = JOIN(world, "Ada", 0);
    rig_run(world, 10000);
    quiet->stalled = true;
    rig_run(world, 3100);
    quiet->stalled = false;
    rig_run(world, 100);
    assert_disconnected(quiet, spate_REASON_TIMED_OUT, "3 seconds");
    rig_destroy(world);
}

TEST(text_far_past_its_limit_is_refused_by_the_limits_name) {
    party all = open_party(2);
    spate_ClientMessage line = {.which_kind = spate_ClientMessage_chat_tag};
    memset(line.kind.chat.text, 'a', 4000);
    rig_send(all.bob, line);
    assert_refused(all.bob, spate_REASON_BAD_TEXT, "280 characters");
    assert_disconnected(JOIN(all.world, line.kind.chat.text, 0), spate_REASON_BAD_TEXT,
                        "24 characters");
    rig_destroy(all.world);
}

TEST(requests_are_refused_past_their_rate_and_a_flood_of_anything_ends_the_connection) {
    party all = open_match(2);
    say_often(all.eve, spate_ClientMessage_stand_tag, 105);
    assert_in_range(all.eve->notices, 4, 6);
    assert_contains(all.eve->notice.text, "10 requests a second");
    say_often(all.bob, spate_ClientMessage_input_tag, 3000);
    assert_non_null(all.bob->connection);
    say_often(all.bob, spate_ClientMessage_input_tag, 2000);
    assert_disconnected(all.bob, spate_REASON_TOO_FAST, "1,000 messages a second");
    assert_int_equal(all.ada->gaps, 0);
    rig_destroy(all.world);
}

TEST(a_client_that_asks_and_never_reads_costs_bounded_memory) {
    party all = open_match(2);
    all.eve->stalled = true;
    size_t before = heap_bytes();
    for (int i = 0; i < 60 && all.eve->connection; i++)
        say_often(all.eve, spate_ClientMessage_list_maps_tag, 100);
    assert_in_range(rig_metric(all.world, "backlog_bytes"), 1, 16 << 10);
    assert_in_range(heap_bytes(), 0, before + (64 << 10));
    rig_destroy(all.world);
}

static int keyframes_seen;

static void count_keyframes(void *self, const spate_ServerMessage *message) {
    static uint32_t last;
    (void)self;
    if (message->which_kind != spate_ServerMessage_frame_tag) return;
    keyframes_seen += message->kind.frame.keyframe && message->kind.frame.tick != last;
    if (message->kind.frame.keyframe) last = message->kind.frame.tick;
}

TEST(however_many_ask_a_stream_makes_only_five_keyframes_a_second) {
    party all = open_match(2);
    for (int i = 0; i < 100; i++) {
        join_from(all.world, 0, (spate_Join){.detail = spate_DETAIL_1})->on_message =
            count_keyframes;
        rig_run(all.world, 8);
    }
    assert_in_range(keyframes_seen, 2, 11);
    assert_int_equal(all.eve->keyframes, 1);
    rig_destroy(all.world);
}

TEST(rooms_are_limited_for_the_server_and_for_an_address_that_abandons_them) {
    rig *world = rig_create();
    world->config.limits.max_rooms = 20;
    rig_start(world);
    const spate_Join make = {.create = true, .play = true};
    for (int i = 0; i < 5; i++)
        rig_hang_up(join_from(world, 5, make));
    assert_disconnected(join_from(world, 5, make), spate_REASON_SERVER_FULL, "limit of 5 rooms");
    for (int i = 0; i < 14; i++)
        assert_non_null(join_from(world, 10 + i, make)->connection);
    assert_disconnected(join_from(world, 7, make), spate_REASON_SERVER_FULL, "limit of 20 rooms");
    rig_run(world, 121000);
    assert_non_null(join_from(world, 5, make)->connection);
    rig_destroy(world);
}

TEST(matches_are_limited_by_their_cells_together) {
    rig *world = rig_create();
    world->config.limits.max_cells = 3 * 96 * 64; /* a third is kept for main */
    rig_start(world);
    client *hosts[3];
    for (int i = 0; i < SP_COUNT(hosts); i++) {
        hosts[i] = JOIN(world, "Host", .create = true);
        SEND(hosts[i], start, 0);
    }
    assert_refused(hosts[2], spate_REASON_BAD_VALUE, "limit of 18,432 cells");
    SEND(hosts[0], abort, 0);
    begin_match(hosts[2]);
    rig_destroy(world);
}

TEST(one_address_can_fill_only_a_quarter_of_the_cells) {
    rig *world = rig_create();
    world->config.limits.max_cells = 8 * 96 * 64;
    rig_start(world);
    client *hosts[4];
    for (int i = 0; i < SP_COUNT(hosts); i++) {
        hosts[i] = join_from(world, i < 3 ? 5 : 6, (spate_Join){.create = true});
        SEND(hosts[i], start, 0);
        assert_phase(hosts[i], i == 2 ? spate_PHASE_LOBBY : spate_PHASE_PLAYING);
    }
    assert_refused(hosts[2], spate_REASON_BAD_VALUE, "one address may play on 12,288 cells");
    rig_destroy(world);
}

TEST(a_match_past_the_limit_on_leaves_is_explained_and_ends_in_one_abort) {
    rig *world = rig_create();
    world->config.limits.max_leaves = 100;
    rig_start(world);
    party all = join_party(world);
    SEND(all.ada, start, 0);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "--max-leaves");
    assert_true(all.eve->results == 1 && all.eve->result.ending == spate_ENDING_ABORT);
    assert_int_equal(world->logged_results, 1);
    rig_destroy(world);
}

TEST(an_address_can_have_only_so_many_cells_prepared) {
    rig *world = rig_create();
    world->config.allows_uploads = true;
    rig_start(world);
    client *host = join_from(world, 5, (spate_Join){.create = true});
    int taken = 0;
    for (; !host->notices && taken < 100; taken++)
        SEND(host, upload, .size = 10, .part.size = 1);
    assert_in_range(taken, 10, 50);
    assert_refused(host, spate_REASON_BAD_VALUE, "Your address");
    rig_destroy(world);
}

TEST(friends_with_stale_tokens_are_not_taken_for_guessers) {
    party all = open_party(2);
    for (int i = 0; i < 20; i++)
        assert_non_null(join_from(all.world, 5, (spate_Join){.token = "0123"})->connection);
    rig_destroy(all.world);
}

static sp_time stopped_clock(void) {
    return 0;
}

static void run_at_load(rig *world, int percent, int seconds) {
    for (int tenth = 0; tenth < 10 * seconds; tenth++) {
        sp_counter_add(&world->services.metrics->ticker_load, percent * SP_MILLISECOND);
        rig_run(world, 100);
    }
}

TEST(under_overload_spectators_get_less_and_players_lose_nothing) {
    sp_metrics metrics = {.clock = stopped_clock};
    rig *world = create_gentle_rig(2, 0);
    world->services.metrics = &metrics;
    rig_start(world);
    party all = join_party(world);
    begin_match(all.ada);
    run_at_load(world, 50, 3);
    assert_int_equal(all.eve->link.frame.detail, 1);
    run_at_load(world, 95, 5);
    assert_true(rig_metric(world, "strain") == 3 && all.eve->link.frame.detail == 8);
    assert_true(all.bob->link.frame.detail == 1 && !all.bob->gaps && !all.eve->gaps);
    assert_in_range(all.bob->frame_age, 0, 2 * RIG_STEP);
    assert_contains(world->log, "short of time");

    client *hosts[4];
    for (int i = 0; i < SP_COUNT(hosts); i++) {
        hosts[i] = join_from(world, 0, (spate_Join){.create = true});
        run_at_load(world, 120, 2);
        SEND(hosts[i], start, 0);
    }
    assert_refused(hosts[3], spate_REASON_BAD_VALUE, "no time for another match");
    for (int i = 0; i < SP_COUNT(hosts); i++)
        rig_forget(hosts[i]);
    run_at_load(world, 10, 45);
    assert_true(rig_metric(world, "strain") == 0 && all.eve->link.frame.detail == 1);
    rig_destroy(world);
}

static struct {
    bool (*write)(void *socket, sp_packet *packet);
    sp_time now;
    int all, at_once, max_at_once;
} writes;

static bool count_write(void *socket, sp_packet *packet) {
    sp_time now = ((client *)socket)->owner->now;
    writes.at_once = now == writes.now ? writes.at_once + 1 : 1;
    writes.max_at_once = sp_max(writes.max_at_once, writes.at_once);
    writes.now = now;
    writes.all++;
    return writes.write(socket, packet);
}

TEST(a_crowd_is_written_to_seldom_and_a_few_at_a_time_and_misses_nothing) {
    enum { CROWD = 200, SECONDS = 6 };
    sp_metrics metrics = {.clock = stopped_clock};
    rig *world = create_gentle_rig(2, 0);
    world->services.metrics = &metrics;
    writes.write = world->services.write;
    world->services.write = count_write;
    rig_start(world);
    party all = join_party(world);
    run_at_load(world, 95, 5);
    client *crowd[CROWD];
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = rig_connect(world, NULL, NULL, 0);
        sp_link_join(&crowd[i]->link, &(spate_Join){.detail = 4});
    }
    run_at_load(world, 95, 1);

    writes.all = writes.max_at_once = 0;
    begin_match(all.ada);
    SEND(all.ada, chat, "hello");
    run_at_load(world, 95, SECONDS);
    assert_in_range(writes.max_at_once, 1, CROWD / 2);
    assert_in_range(writes.all, CROWD * SECONDS * 4, CROWD * SECONDS * 7);
    assert_in_range(all.bob->frame_age, 0, 2 * RIG_STEP);
    assert_int_equal(rig_metric(world, "skips_total"), 0);

    sp_lobby_shut_down(world->lobby, world->now);
    rig_run(world, 100);
    for (int i = 0; i < CROWD; i++) {
        assert_true(crowd[i]->frames >= SECONDS * 30 && !crowd[i]->gaps);
        assert_true(crowd[i]->lines == 1 && crowd[i]->results == 1);
        assert_disconnected(crowd[i], spate_REASON_SHUTTING_DOWN, "shutting down");
    }
    rig_destroy(world);
}

/* Eve watches a server that is short of time, so all that is sent to her waits for her turn. */
static party open_overloaded_party(sp_metrics *metrics) {
    rig *world = create_gentle_rig(2, 0);
    *metrics = (sp_metrics){.clock = stopped_clock};
    world->services.metrics = metrics;
    rig_start(world);
    party all = join_party(world);
    run_at_load(world, 95, 5);
    return all;
}

static void configure_at_once(client *host, const char *map) {
    spate_ClientMessage message = {.which_kind = spate_ClientMessage_configure_tag};
    snprintf(message.kind.configure.map, sizeof message.kind.configure.map, "%s", map);
    require(sp_link_send(&host->link, &message));
}

TEST(a_burst_of_news_does_not_overflow_a_batched_spectator) {
    sp_metrics metrics;
    party all = open_overloaded_party(&metrics);
    for (int i = 0; i < 60; i++)
        configure_at_once(all.ada, i % 2 ? "field" : "yard");
    rig_run(all.world, 500);
    assert_phase(all.eve, spate_PHASE_LOBBY);
    assert_string_equal(all.eve->link.room.map, "field");
    rig_destroy(all.world);
}

static void require_result_in_its_phase(void *self, const spate_ServerMessage *message) {
    if (message->which_kind == spate_ServerMessage_result_tag)
        assert_phase(self, spate_PHASE_RESULT);
}

TEST(a_later_state_of_the_room_does_not_overtake_a_result) {
    sp_metrics metrics;
    party all = open_overloaded_party(&metrics);
    all.eve->on_message = require_result_in_its_phase;
    for (int match = 1; match <= 4; match++) {
        begin_match(all.ada);
        run_at_load(all.world, 95, 1);
        rig_run(all.world, 50 * match); /* so that it ends at another point of her turn */
        sp_link_send(&all.ada->link,
                     &(spate_ClientMessage){.which_kind = spate_ClientMessage_abort_tag});
        while (all.ada->results < match)
            rig_run(all.world, 1);
        configure_at_once(all.ada, match % 2 ? "field" : "yard");
        rig_run(all.world, 500);
        assert_int_equal(all.eve->results, match);
    }
    rig_destroy(all.world);
}

TEST(metrics_count_what_happens) {
    party all = open_match(2);
    rig *world = all.world;
    assert_true(rig_metric(world, "connections") == 3 && rig_metric(world, "players") == 2 &&
                rig_metric(world, "spectators") == 1 && rig_metric(world, "matches") == 1);
    rig_run(world, 1000);
    assert_int_equal(rig_metric(world, "frames_sent_total"), 3 * all.eve->frames);
    assert_int_equal(rig_metric(world, "sent_bytes_total"),
                     all.ada->written + all.bob->written + all.eve->written);
    all.eve->stalled = true;
    rig_run(world, 2000);
    assert_true(rig_metric(world, "skips_total") == 1 && rig_metric(world, "viewers_behind") == 1);
    rig_run(world, 10000);
    assert_int_equal(rig_metric(world, "disconnects_total{reason=\"stalled\"}"), 1);
    rig_destroy(world);
}

TEST(a_flood_of_joins_is_summed_up_in_a_log_of_json_lines) {
    enum { VISITS = 400 };
    rig *world = rig_create();
    world->config.logs_json = true;
    rig_start(world);
    for (int i = 0; i < VISITS; i++)
        rig_forget(join_from(world, 0, (spate_Join){0}));
    rig_run(world, 2000);
    int lines = 0;
    json_int_t events = 0;
    for (char *rest = world->log, *text; (text = strtok_r(rest, "\n", &rest)); lines++) {
        json_t *line = json_loads(text, 0, NULL);
        require(json_is_string(json_object_get(line, "event")));
        const json_t *left_out = json_object_get(line, "left_out");
        events += !left_out + json_integer_value(json_object_get(left_out, "join")) +
                  json_integer_value(json_object_get(left_out, "leave"));
        json_decref(line);
    }
    assert_int_equal(events, 2 * VISITS);
    assert_in_range(lines, 100, 140);
    rig_destroy(world);
}

TEST(draining_lets_a_match_finish_and_starts_no_more) {
    party all = open_party(2);
    rig *world = all.world;
    SET_RULE(all.ada, "time-limit", 5);
    begin_match(all.ada);
    client *idle = JOIN(world, "Cy", .create = true);
    char page[64];
    assert_int_equal(rig_get(world, "/healthz", page, sizeof page), 200);
    sp_lobby_drain(world->lobby, world->now);
    assert_int_equal(rig_get(world, "/healthz", page, sizeof page), 503);
    rig_run(world, 100);
    assert_refused(idle, spate_REASON_SHUTTING_DOWN, "60 seconds");
    SEND(idle, start, 0);
    assert_refused(idle, spate_REASON_BAD_VALUE, "shutting down");
    assert_disconnected(JOIN(world, "Di", .create = true), spate_REASON_SHUTTING_DOWN, "shutting");
    rig_hang_up(all.bob);
    const client *back = rejoin(all.bob);
    assert_false(sp_lobby_is_finished(world->lobby));
    rig_run(world, 5000);
    assert_true(back->results == 1 && back->result.ticks == 300);
    assert_disconnected(back, spate_REASON_SHUTTING_DOWN, "shutting down");
    assert_true(sp_lobby_is_finished(world->lobby));
    rig_destroy(world);
}

TEST(at_the_deadline_of_a_drain_matches_are_aborted_with_a_result) {
    party all = open_match(2);
    SEND(all.ada, pause, true);
    sp_lobby_drain(all.world->lobby, all.world->now);
    rig_run(all.world, 59900);
    assert_int_equal(all.eve->results, 0);
    rig_run(all.world, 300);
    assert_true(all.eve->results == 1 && all.eve->result.ending == spate_ENDING_ABORT);
    assert_true(sp_lobby_is_finished(all.world->lobby) && all.world->logged_results == 1);
    rig_destroy(all.world);
}

RUN_TESTS(CASE(the_limits_are_as_promised_unless_the_host_changes_them),
          CASE(an_address_gets_32_connections_and_loopback_more_unless_the_option_is_given),
          CASE(a_handshake_has_five_seconds_however_it_is_trickled),
          CASE(a_client_that_falls_silent_is_dropped),
          CASE(text_far_past_its_limit_is_refused_by_the_limits_name),
          CASE(requests_are_refused_past_their_rate_and_a_flood_of_anything_ends_the_connection),
          CASE(a_client_that_asks_and_never_reads_costs_bounded_memory),
          CASE(however_many_ask_a_stream_makes_only_five_keyframes_a_second),
          CASE(rooms_are_limited_for_the_server_and_for_an_address_that_abandons_them),
          CASE(matches_are_limited_by_their_cells_together),
          CASE(one_address_can_fill_only_a_quarter_of_the_cells),
          CASE(a_match_past_the_limit_on_leaves_is_explained_and_ends_in_one_abort),
          CASE(an_address_can_have_only_so_many_cells_prepared),
          CASE(friends_with_stale_tokens_are_not_taken_for_guessers),
          CASE(under_overload_spectators_get_less_and_players_lose_nothing),
          CASE(a_crowd_is_written_to_seldom_and_a_few_at_a_time_and_misses_nothing),
          CASE(a_burst_of_news_does_not_overflow_a_batched_spectator),
          CASE(a_later_state_of_the_room_does_not_overtake_a_result),
          CASE(metrics_count_what_happens),
          CASE(a_flood_of_joins_is_summed_up_in_a_log_of_json_lines),
          CASE(draining_lets_a_match_finish_and_starts_no_more),
          CASE(at_the_deadline_of_a_drain_matches_are_aborted_with_a_result))
