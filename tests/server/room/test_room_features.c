/* Powers, uploads, rotations and the pages that HTTP serves. */
#include "tests/support/party.h"

TEST(a_thrown_power_flies_to_the_cursor_leaves_its_disc_and_cools_down) {
    party all = open_party(2);
    SEND(all.bob, fire, spate_AURA_SLOW);
    assert_refused(all.bob, spate_REASON_NOT_ALLOWED, "powers");
    SEND(all.ada, configure, .rules_count = 4,
         .rules = {{"powers", 1}, {"power-cooldown", 3}, {"power-time", 2}, {"power-radius", 9}});
    SEND(all.bob, fire, spate_AURA_STUN);
    begin_match(all.ada);
    SEND(all.eve, fire, spate_AURA_SLOW);
    assert_refused(all.eve, spate_REASON_NOT_ALLOWED, "Only players");
    SEND(all.bob, fire, 6);
    assert_refused(all.bob, spate_REASON_BAD_VALUE, "no aura 6");
    const spate_Frame *frame = &all.eve->link.frame;
    assert_true(!frame->projectiles_count && !frame->ground_effects_count);

    uint32_t far_side = frame->teams[1].cursor_x < 48 ? 90 : 5;
    SEND(all.bob, input, 1, (int)far_side, 32);
    rig_run(all.world, 200);
    SEND(all.bob, fire, spate_AURA_HURT);
    assert_true(frame->projectiles_count == 1 && frame->projectiles[0].team == 1);
    assert_in_range(frame->teams[1].cooldown, 170, 180);
    uint32_t id = frame->projectiles[0].id;
    rig_run(all.world, 1000);
    SEND(all.bob, fire, spate_AURA_HEAL);
    const spate_GroundEffect *disc = &frame->ground_effects[0];
    assert_true(!frame->projectiles_count && frame->ground_effects_count == 1 && disc->id == id);
    assert_true(disc->x == far_side && disc->radius == 9 && disc->aura == spate_AURA_HURT);
    const client *late = JOIN(all.world, "Late", .detail = spate_DETAIL_NONE);
    assert_int_equal(late->link.frame.ground_effects_count, 1);
    rig_run(all.world, 2500);
    assert_true(!frame->ground_effects_count && !frame->teams[1].cooldown);
    rig_destroy(all.world);
}

static party open_studio(void) {
    rig *world = rig_create();
    world->config.allows_uploads = true;
    world->config.limits.max_upload_cells = 10000;
    rig_start(world);
    return join_party(world);
}

TEST(an_uploaded_picture_becomes_the_map_of_that_room_alone) {
    party all = open_studio();
    uint8_t picture[SKETCH_BYTES];
    for (int style = 0; style < 2; style++) {
        draw_sketch(picture, style);
        upload(all.ada, picture, sizeof picture, style ? 3840 : 100);
        assert_string_equal(all.eve->link.room.map, "sketch");
        assert_int_equal(all.eve->link.view.map_width, 70);
        assert_true(!all.eve->link.floor[5 * 70 + 20 + style] &&
                    all.eve->link.floor[5 * 70 + 21 - style]);
        begin_match(all.ada);
        SEND(all.ada, abort, 0);
    }
    client *other = JOIN(all.world, "Cy", .create = true);
    SEND(other, configure, .map = "sketch");
    assert_refused(other, spate_REASON_BAD_VALUE, "no map called sketch");
    SEND(all.ada, configure, .map = "yard");
    assert_true(all.eve->link.view.map_width == 96 && !all.ada->notices);
    rig_destroy(all.world);
}

TEST(an_upload_is_refused_once_with_its_cause_and_the_map_stays) {
    uint8_t picture[SKETCH_BYTES];
    draw_sketch(picture, 0);
    party closed = open_party(2);
    upload(closed.ada, picture, sizeof picture, 100);
    assert_refused(closed.ada, spate_REASON_BAD_VALUE, "--allow-uploads");
    rig_destroy(closed.world);

    party all = open_studio();
    upload(all.bob, picture, sizeof picture, 100);
    assert_refused(all.bob, spate_REASON_NOT_ALLOWED, "host");
    upload(all.ada, "<html>", 6, 100);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "PNG");
    upload(all.ada, picture, sizeof picture - 100, 1000);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "cut short");
    upload(all.ada, "P5 4000 4000 255\n", 17, 100);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "10,000");
    upload(all.ada, "P1 3 3 000000000", 16, 100);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "floor");
    SEND(all.ada, upload, .size = SP_MAX_UPLOAD_BYTES + 1, .part.size = 1);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "4,194,304 bytes");
    SEND(all.ada, upload, .size = 10, .part.size = 11);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "add up");
    SEND(all.ada, upload, .size = 10, .part.size = 1);
    SEND(all.ada, upload, .size = 10, .offset = 5, .part.size = 1);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "in order");
    SEND(all.ada, upload, .size = 10, .part.size = 1);
    rig_run(all.world, 60100);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "within a minute");
    begin_match(all.ada);
    upload(all.ada, picture, sizeof picture, 100);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "until the match is over");
    assert_string_equal(all.eve->link.room.map, "yard");
    rig_destroy(all.world);
}

TEST(a_persistent_room_rotates_its_maps_until_a_host_picks_one) {
    rig *world = rig_create();
    const sp_named_map *maps[] = {&world->catalog.maps[1], &world->catalog.maps[0]};
    sp_room_plan plan = {.name = "den",
                         .password = "sesame",
                         .settings = world->config.main.settings,
                         .rotation = maps,
                         .rotation_count = 2};
    world->config.rooms = &plan;
    world->config.room_count = 1;
    rig_start(world);
    rig_run(world, 1000);
    client *ada = JOIN(world, "Ada", .room = "den", .password = "sesame", .play = true);
    static const int WIDTHS[] = {256, 96, 256, 256, 256};
    for (int i = 0; i < SP_COUNT(WIDTHS); i++) {
        if (i == 3) SEND(ada, configure, .map = "field");
        SEND(ada, start, 0);
        assert_true(ada->link.view.map_width == WIDTHS[i] && ada->frames > i);
        SEND(ada, abort, 0);
    }
    rig_destroy(world);
}

static void count_effects(void *self, const spate_ServerMessage *message) {
    client *viewer = self;
    if (message->which_kind != spate_ServerMessage_effects_tag) return;
    assert_memory_equal(message->kind.effects.set.data, "set", 3);
    viewer->lines++;
}

TEST(effects_are_sent_once_and_only_to_those_who_want_pictures) {
    rig *world = rig_create();
    world->config.effects = (sp_bytes){(const uint8_t *)"set", 3};
    rig_start(world);
    client *bot = rig_connect(world, "Bot", NULL, 0);
    bot->on_message = count_effects;
    SEND(bot, join, .detail = spate_DETAIL_NONE);
    assert_int_equal(bot->lines, 0);
    SEND(bot, set_detail, spate_DETAIL_2);
    SEND(bot, set_detail, spate_DETAIL_AUTO);
    assert_int_equal(bot->lines, 1);
    rig_destroy(world);
}

TEST(only_public_rooms_are_published_and_only_so_many) {
    rig *world = rig_create();
    world->config.limits.max_broadcasts = 1;
    rig_start(world);
    const client *open = JOIN(world, "Ada", .room = "a b ü", .create = true);
    const client *locked = JOIN(world, "Bob", .room = "den", .create = true, .password = "x");
    JOIN(world, "Cy", .room = "nook", .create = true, .unlisted = true);
    assert_string_equal(open->link.room.broadcast, "live/a%20b%20%C3%BC/index.json");
    assert_string_equal(locked->link.room.broadcast, "");
    char page[1024];
    assert_int_equal(rig_get(world, "/live/den/index.json", page, sizeof page), 404);
    assert_int_equal(rig_get(world, "/live/nook/index.json", page, sizeof page), 404);
    assert_int_equal(rig_get(world, "/live/a b ü/index.json", page, sizeof page), 200);
    JOIN(world, "Dee", .room = "hall", .create = true);
    assert_int_equal(rig_get(world, "/live/hall/index.json", page, sizeof page), 503);
    rig_run(world, 61000);
    assert_int_equal(rig_get(world, "/live/hall/index.json", page, sizeof page), 200);
    rig_destroy(world);
}

TEST(a_map_has_a_thumbnail_and_other_paths_have_nothing) {
    rig *world = open_rig(2, 0);
    char page[64];
    assert_int_equal(rig_get(world, "/maps/yard.png", page, sizeof page), 200);
    assert_memory_equal(page, "\x89PNG", 4);
    static const char *const MISSING[] = {"/maps/moon.png", "/maps/yard",
                                          "/maps/",         "/live/",
                                          "/live/main/0",   "/recordings/../secret"};
    for (int i = 0; i < SP_COUNT(MISSING); i++)
        assert_int_equal(rig_get(world, MISSING[i], page, sizeof page), 404);
    assert_int_equal(rig_get(world, "/index.html", page, sizeof page), 0);
    rig_destroy(world);
}

RUN_TESTS(CASE(a_thrown_power_flies_to_the_cursor_leaves_its_disc_and_cools_down),
          CASE(an_uploaded_picture_becomes_the_map_of_that_room_alone),
          CASE(an_upload_is_refused_once_with_its_cause_and_the_map_stays),
          CASE(a_persistent_room_rotates_its_maps_until_a_host_picks_one),
          CASE(effects_are_sent_once_and_only_to_those_who_want_pictures),
          CASE(only_public_rooms_are_published_and_only_so_many),
          CASE(a_map_has_a_thumbnail_and_other_paths_have_nothing))
