/* No visitor takes more than a share, and persistent rooms can always start. */
#include "tests/support/disk.h"
#include "tests/support/maps.h"
#include "tests/support/party.h"

enum { YARD = 96 * 64, FIELD = 256 * 192 };

static client *visit(rig *world, int address, spate_Join join) {
    client *visitor = rig_connect(world, NULL, NULL, address);
    sp_link_join(&visitor->link, &join);
    rig_run(world, 120);
    return visitor;
}

static client *make_room(rig *world, int address) {
    return visit(world, address, (spate_Join){.create = true, .play = true});
}

static client *sit_in_main(rig *world, int address) {
    return visit(world, address, (spate_Join){.play = true});
}

static void assert_starts(client *host) {
    int notices = host->notices;
    SEND(host, start, 0);
    if (host->notices != notices) fail_msg("%s", host->notice.text);
    assert_phase(host, spate_PHASE_COUNTDOWN);
}

static void assert_cannot_start(client *host, const char *words) {
    SEND(host, start, 0);
    assert_refused(host, spate_REASON_BAD_VALUE, words);
}

static rig *create_rig_of_one_core(void) {
    rig *world = rig_create();
    world->catalog.maps[world->catalog.count++] =
        (sp_named_map){.name = "plain", .map = make_map(MAP_PILLARS, 400, 300)};
    world->config.cores = 1;
    return world;
}

/* Its matches hold their claims, but are never built, so they cost the test nothing. */
static rig *create_idle_rig(void) {
    rig *world = create_rig_of_one_core();
    world->build_time = 3600 * SP_SECOND;
    return world;
}

/* A little over a quarter of a core. */
static client *make_costly(client *host) {
    SEND(host, configure, .map = "plain", .teams = 32, .rules_count = 2,
         .rules = {{"tick-rate", 240}, {"particles", 40000}});
    assert_int_equal(host->notices, 0);
    return host;
}

TEST(main_starts_when_visitors_hold_every_cell_that_they_can) {
    rig *world = create_idle_rig();
    world->config.limits.max_cells = 4 * YARD;
    rig_start(world);
    for (int address = 1; address <= 3; address++)
        assert_starts(make_room(world, address));
    assert_cannot_start(make_room(world, 4), "kept for its own rooms");
    assert_cannot_start(make_room(world, 0), "kept for its own rooms");
    assert_starts(sit_in_main(world, 1));
    rig_destroy(world);
}

TEST(the_reserve_covers_the_delay_and_the_largest_map_of_the_rotation) {
    rig *world = create_idle_rig();
    const sp_named_map *rotation[] = {&world->catalog.maps[1], &world->catalog.maps[0]};
    world->config.main.rotation = rotation;
    world->config.main.rotation_count = 2;
    world->config.main.spectator_delay = 1;
    world->config.limits.max_cells = 2 * FIELD + 2 * YARD;
    rig_start(world);
    assert_starts(make_room(world, 1));
    assert_cannot_start(make_room(world, 2), "limit of");
    client *host = sit_in_main(world, 1);
    assert_starts(host);
    assert_string_equal(host->link.room.map, "field");
    rig_destroy(world);
}

TEST(a_stranger_who_enlarges_a_persistent_room_cannot_use_anothers_reserve) {
    rig *world = create_idle_rig();
    const sp_room_plan side = {.name = "side", .settings = world->config.main.settings};
    world->config.rooms = &side;
    world->config.room_count = 1;
    world->config.limits.max_cells = FIELD + YARD - 1;
    rig_start(world);
    client *stranger = visit(world, 1, (spate_Join){.room = "side", .play = true});
    SEND(stranger, configure, .map = "field");
    assert_cannot_start(stranger, "kept for its own rooms");
    SEND(stranger, configure, .map = "yard");
    assert_starts(stranger);
    assert_starts(sit_in_main(world, 2));
    rig_destroy(world);
}

TEST(a_stranger_who_enlarges_a_persistent_room_pays_for_it) {
    rig *world = create_idle_rig();
    rig_start(world);
    assert_starts(make_costly(sit_in_main(world, 1)));
    assert_cannot_start(make_costly(make_room(world, 1)), "share of the server's time");
    rig_destroy(world);
}

TEST(main_is_refused_only_by_limits_that_are_too_small_for_the_operators_own_rooms) {
    rig *world = create_idle_rig();
    world->config.main.spectator_delay = 1;
    world->config.limits.max_cells = YARD;
    rig_start(world);
    assert_cannot_start(sit_in_main(world, 1), "limit of 6,144 cells.");
    rig_destroy(world);
}

static sp_time stopped_clock(void) {
    return 0;
}

TEST(main_starts_on_a_saturated_server_and_for_an_address_that_has_spent_everything) {
    sp_metrics metrics = {.clock = stopped_clock};
    rig *world = create_idle_rig();
    world->services.metrics = &metrics;
    world->config.allows_uploads = true;
    world->config.limits.max_upload_cells = 4096 * 4096 - 1;
    rig_start(world);
    for (int address = 1; address <= 4; address++)
        assert_starts(make_room(world, address));
    client *spender = make_room(world, 9);
    client *host = sit_in_main(world, 9);
    client *late = make_room(world, 5);
    while (!spender->notices)
        SEND(spender, upload, .size = 10, .part.size = 1);
    assert_refused(spender, spate_REASON_BAD_VALUE, "too many large maps");
    for (int tenth = 0; tenth < 25; tenth++) {
        sp_counter_add(&metrics.ticker_load, 500 * SP_MILLISECOND);
        rig_run(world, 100);
    }
    assert_cannot_start(late, "no time for another match");
    assert_starts(host);
    rig_destroy(world);
}

TEST(an_address_has_a_share_of_the_time_which_grows_with_the_cores) {
    for (int cores = 1; cores <= 4; cores *= 4) {
        rig *world = create_idle_rig();
        world->config.cores = cores;
        rig_start(world);
        assert_starts(make_costly(make_room(world, 1)));
        client *second = make_costly(make_room(world, 1));
        if (cores == 1)
            assert_cannot_start(second, "share of the server's time");
        else
            assert_starts(second);
        assert_starts(make_costly(make_room(world, 2)));
        rig_destroy(world);
    }
}

/* Each of the two matches is a little under half a share without them. */
TEST(experts_add_to_the_cost) {
    for (sp_bot_kind kind = SP_BOT_HARD; kind <= SP_BOT_EXPERT; kind++) {
        rig *world = create_idle_rig();
        world->config.main.bot = kind;
        rig_start(world);
        for (int made = 0; made < 2; made++) {
            client *host = make_room(world, 1);
            SEND(host, configure, .map = "plain", .teams = 12, .rules_count = 2,
                 .rules = {{"tick-rate", 240}, {"particles", 40000}});
            if (made && kind == SP_BOT_EXPERT)
                assert_cannot_start(host, "their share of the server's time");
            else
                assert_starts(host);
        }
        rig_destroy(world);
    }
}

TEST(a_delay_doubles_the_cost) {
    rig *world = create_idle_rig();
    world->config.cores = 3;
    rig_start(world);
    assert_starts(make_costly(make_room(world, 1)));
    client *second = make_costly(make_room(world, 1));
    SEND(second, set_delay, 5);
    assert_cannot_start(second, "share of the server's time");
    client *third = make_costly(make_room(world, 1));
    assert_starts(third);
    rig_destroy(world);
}

TEST(loopback_has_no_share_to_keep_to) {
    rig *world = create_idle_rig();
    rig_start(world);
    for (int i = 0; i < 10; i++)
        assert_starts(make_costly(make_room(world, 0)));
    rig_destroy(world);
}

TEST(costly_rooms_from_many_addresses_leave_room_for_newcomers_with_ordinary_ones) {
    rig *world = create_idle_rig();
    rig_start(world);
    for (int address = 1; address <= 6; address++)
        assert_starts(make_costly(make_room(world, address)));
    assert_cannot_start(make_costly(make_room(world, 8)), "nearly full");
    for (int address = 20; address < 24; address++)
        assert_starts(make_room(world, address));
    rig_destroy(world);
}

TEST(a_match_is_paid_for_until_delayed_spectators_have_seen_it) {
    rig *world = rig_create();
    world->config.limits.max_cells = 8 * FIELD + 12 * YARD;
    rig_start(world);
    client *host = make_room(world, 1);
    client *other = make_room(world, 1);
    SEND(other, configure, .map = "field");
    SEND(host, configure, .map = "field");
    SEND(host, set_delay, 3);
    assert_starts(host);
    SEND(host, abort, 0);
    assert_cannot_start(other, "one address may play on");
    SEND(host, configure, .map = "yard");
    assert_starts(host);
    assert_cannot_start(other, "one address may play on");
    rig_run(world, 4000);
    assert_starts(other);
    rig_destroy(world);
}

TEST(one_address_cannot_fill_the_line_of_matches_that_delayed_spectators_wait_for) {
    rig *world = rig_create();
    world->config.main.spectator_delay = 60;
    rig_start(world);
    client *stranger = make_room(world, 1);
    for (int i = 0; i < 6; i++) {
        assert_starts(stranger);
        SEND(stranger, abort, 0);
    }
    assert_cannot_start(stranger, "6 matches behind");
    spate_Join join = {.play = true};
    memcpy(join.room, stranger->link.joined.room, sizeof stranger->link.joined.room);
    client *next = visit(world, 2, join);
    SEND(stranger, leave, 0);
    assert_starts(next);
    rig_destroy(world);
}

TEST(a_match_that_is_aborted_before_it_is_built_is_never_built) {
    rig *world = rig_create();
    world->build_time = SP_SECOND;
    rig_start(world);
    client *host = make_room(world, 1);
    assert_starts(host);
    sp_live_match *live = sp_live_retain(world->matches[0].live);
    SEND(host, abort, 0);
    rig_run(world, 1000);
    assert_true(host->results == 1 && host->result.ending == spate_ENDING_ABORT);
    assert_null(sp_live_layout(live));
    sp_live_release(live);
    rig_destroy(world);
}

TEST(an_address_has_a_quarter_of_the_uploads) {
    rig *world = rig_create();
    world->config.allows_uploads = true;
    rig_start(world);
    client *hosts[4];
    for (int i = 0; i < SP_COUNT(hosts); i++) {
        hosts[i] = make_room(world, i < 3 ? 1 : 2);
        SEND(hosts[i], upload, .size = 10, .part.size = 1);
        assert_int_equal(hosts[i]->notices, i == 2);
    }
    assert_refused(hosts[2], spate_REASON_BAD_VALUE, "sending 2 pictures");
    SEND(hosts[0], leave, 0);
    SEND(hosts[2], upload, .size = 10, .part.size = 1);
    assert_int_equal(hosts[2]->notices, 0);
    rig_destroy(world);
}

/* Plays a moment of the host's match, and returns the request that replays it. */
static spate_Join record(client *host) {
    begin_match(host);
    rig_run(host->owner, 100);
    SEND(host, abort, 0);
    SEND(host, list_recordings, 0);
    require(host->recordings.recordings_count == 1);
    spate_Join join = {0};
    memcpy(join.recording, host->recordings.recordings[0].name, sizeof join.recording);
    return join;
}

TEST(an_address_has_a_quarter_of_the_replay_rooms) {
    disk drive = {0};
    rig *world = rig_create();
    world->services.recordings = open_disk(&drive);
    world->config.limits.max_replays = 8;
    rig_start(world);
    spate_Join replay = record(sit_in_main(world, 0));
    client *first = visit(world, 1, replay);
    assert_non_null(visit(world, 1, replay)->connection);
    assert_disconnected(visit(world, 1, replay), spate_REASON_SERVER_FULL, "limit of 2 replays");
    assert_non_null(visit(world, 2, replay)->connection);
    SEND(first, leave, 0);
    assert_non_null(visit(world, 1, replay)->connection);
    rig_destroy(world);
    close_disk(&drive);
}

TEST(a_replay_costs_what_its_match_did) {
    disk drive = {0};
    rig *world = create_rig_of_one_core();
    world->services.recordings = open_disk(&drive);
    rig_start(world);
    spate_Join replay = record(make_costly(sit_in_main(world, 0)));
    assert_non_null(visit(world, 1, replay)->connection);
    assert_disconnected(visit(world, 1, replay), spate_REASON_SERVER_FULL, "share of the server's");
    assert_non_null(visit(world, 2, replay)->connection);
    rig_destroy(world);
    close_disk(&drive);
}

RUN_TESTS(CASE(main_starts_when_visitors_hold_every_cell_that_they_can),
          CASE(the_reserve_covers_the_delay_and_the_largest_map_of_the_rotation),
          CASE(a_stranger_who_enlarges_a_persistent_room_cannot_use_anothers_reserve),
          CASE(a_stranger_who_enlarges_a_persistent_room_pays_for_it),
          CASE(main_is_refused_only_by_limits_that_are_too_small_for_the_operators_own_rooms),
          CASE(main_starts_on_a_saturated_server_and_for_an_address_that_has_spent_everything),
          CASE(an_address_has_a_share_of_the_time_which_grows_with_the_cores),
          CASE(experts_add_to_the_cost), CASE(a_delay_doubles_the_cost),
          CASE(loopback_has_no_share_to_keep_to),
          CASE(costly_rooms_from_many_addresses_leave_room_for_newcomers_with_ordinary_ones),
          CASE(a_match_is_paid_for_until_delayed_spectators_have_seen_it),
          CASE(one_address_cannot_fill_the_line_of_matches_that_delayed_spectators_wait_for),
          CASE(a_match_that_is_aborted_before_it_is_built_is_never_built),
          CASE(an_address_has_a_quarter_of_the_uploads),
          CASE(an_address_has_a_quarter_of_the_replay_rooms),
          CASE(a_replay_costs_what_its_match_did))
