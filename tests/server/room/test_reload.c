#include "tests/support/party.h"

/* A second config for the rig, with maps of its own. */
typedef struct {
    rig *source;
    atomic_int users;
    sp_room_plan rooms[2];
    sp_game_config config;
} edition;

static edition *new_edition(void) {
    edition *made = calloc(1, sizeof *made);
    require(made);
    made->source = create_gentle_rig(2, 0);
    sp_catalog *catalog = &made->source->catalog;
    catalog->users = &made->users;
    for (int i = 0; i < catalog->count; i++)
        catalog->maps[i].map.users = &made->users;
    made->config = made->source->config;
    made->config.rooms = made->rooms;
    return made;
}

static void free_edition(edition *done) {
    rig_destroy(done->source);
    free(done);
}

static void reload(rig *world, const edition *next) {
    assert_true(sp_lobby_reload(world->lobby, &next->config, world->now, &(sp_error){""}));
    world->wake_at = world->now;
    rig_run(world, 200);
}

static void end_match(client *host) {
    SEND(host, abort, 0);
    rig_run_until(host, spate_PHASE_RESULT);
}

TEST(a_match_plays_on_and_the_next_has_the_new_settings_with_the_same_seats) {
    party all = open_match(2);
    edition *second = new_edition();
    second->config.main.settings.teams = 3;
    second->config.main.settings.map = sp_catalog_find(second->config.catalog, "field");
    uint32_t tick = all.bob->last_tick;
    reload(all.world, second);
    assert_phase(all.bob, spate_PHASE_PLAYING);
    assert_true(all.bob->last_tick > tick);
    end_match(all.ada);
    rig_run(all.world, 500);
    assert_phase(all.bob, spate_PHASE_RESULT);
    assert_string_equal(all.bob->link.room.map, "yard");

    begin_match(all.ada);
    assert_string_equal(all.bob->link.room.map, "field");
    assert_int_equal(all.bob->link.room.seats_count, 3);
    assert_int_equal(all.bob->link.team, 1);

    /* The second edition is in use for as long as its match lasts, and no longer. */
    edition *third = new_edition();
    reload(all.world, third);
    assert_true(sp_lobby_uses(all.world->lobby, &second->config));
    end_match(all.ada);
    begin_match(all.ada);
    assert_false(sp_lobby_uses(all.world->lobby, &second->config));
    free_edition(second);
    rig_run(all.world, 200);
    rig_destroy(all.world);
    free_edition(third);
}

TEST(a_hosts_settings_stay_if_the_rooms_own_have_not_changed) {
    rig *world = create_gentle_rig(2, 0);
    rig_start(world);
    party all = join_party(world);
    SEND(all.ada, configure, .map = "field", .teams = 4);
    edition *next = new_edition();
    reload(world, next);
    assert_string_equal(all.bob->link.room.map, "field");
    assert_int_equal(all.bob->link.room.seats_count, 4);
    assert_true(sp_lobby_uses(world->lobby, &next->config));
    rig_destroy(world);
    free_edition(next);
}

TEST(persistent_rooms_come_and_go_but_never_take_over_a_visitors) {
    rig *world = open_rig(2, 0);
    client *squatter = JOIN(world, "Eve", .room = "den", .create = true);
    edition *second = new_edition();
    second->rooms[0] = (sp_room_plan){"den", "sesame", .settings = second->config.main.settings};
    second->rooms[1] = (sp_room_plan){"show", .settings = second->config.main.settings, .bots = 2};
    second->config.room_count = 2;
    reload(world, second);
    client *watcher = JOIN(world, "Bob", .room = "show");
    assert_phase(watcher, spate_PHASE_PLAYING);
    assert_false(squatter->link.room.locked);
    SEND(squatter, leave, 0);
    rig_run(world, 200);
    assert_disconnected(JOIN(world, "Eve", .room = "den"), spate_REASON_WRONG_PASSWORD, "password");

    edition *third = new_edition();
    reload(world, third);
    assert_disconnected(JOIN(world, "Eve", .room = "den"), spate_REASON_NO_SUCH_ROOM, "den");
    assert_phase(watcher, spate_PHASE_PLAYING);
    SEND(watcher, leave, 0);
    rig_run(world, 500);
    assert_int_equal(rig_metric(world, "rooms"), 1);
    assert_false(sp_lobby_uses(world->lobby, &second->config));
    rig_destroy(world);
    free_edition(second);
    free_edition(third);
}

TEST(a_new_token_puts_out_those_who_came_with_the_old) {
    party all = open_party(2);
    client *boss = rig_connect(all.world, "Boss", RIG_TOKEN, 0);
    rig_run(all.world, 100);
    edition *next = new_edition();
    reload(all.world, next);
    assert_true(sp_link_is_open(&boss->link));
    next->config.operator_token = "another secret";
    reload(all.world, next);
    assert_disconnected(boss, spate_REASON_WRONG_PASSWORD, "has changed");
    assert_true(sp_link_is_open(&all.ada->link));
    rig_destroy(all.world);
    free_edition(next);
}

static void make_arena(sp_game_config *config, const char *map) {
    config->ordinary = config->main.settings;
    config->main.settings.map = sp_catalog_find(config->catalog, map);
    config->main.settings.arena = true;
    config->main.settings.teams = 4;
    config->main.settings.rules.respawn = 2;
    config->main.bots = 2;
}

TEST(an_arena_takes_a_new_map_for_its_next_round_but_no_new_shape) {
    rig *world = create_gentle_rig(2, 0);
    make_arena(&world->config, "yard");
    world->config.main.settings.rules.time_limit = 5;
    rig_start(world);
    client *ada = JOIN(world, "Ada", .play = true);
    rig_run_until(ada, spate_PHASE_PLAYING);
    edition *next = new_edition();
    sp_error error;
    assert_false(sp_lobby_reload(world->lobby, &next->config, world->now, &error));
    assert_contains(error.text, "main can cease to be an arena only with a restart");
    make_arena(&next->config, "field");
    reload(world, next);
    assert_string_equal(ada->link.room.map, "yard");
    rig_run_until(ada, spate_PHASE_RESULT);
    rig_run_until(ada, spate_PHASE_PLAYING);
    assert_string_equal(ada->link.room.map, "field");
    rig_destroy(world);
    free_edition(next);
}

RUN_TESTS(CASE(an_arena_takes_a_new_map_for_its_next_round_but_no_new_shape),
          CASE(a_match_plays_on_and_the_next_has_the_new_settings_with_the_same_seats),
          CASE(a_hosts_settings_stay_if_the_rooms_own_have_not_changed),
          CASE(persistent_rooms_come_and_go_but_never_take_over_a_visitors),
          CASE(a_new_token_puts_out_those_who_came_with_the_old))
