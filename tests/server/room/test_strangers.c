/* Limits and sanctions outlast a connection, names differ, and lists are whole. */
#include "tests/support/party.h"

static void say_lines(client *speaker, int count) {
    for (int i = 0; i < count; i++)
        sp_link_send(&speaker->link,
                     &(spate_ClientMessage){.which_kind = spate_ClientMessage_chat_tag,
                                            .kind.chat.text = "visit my server"});
    rig_run(speaker->owner, 8);
}

TEST(joining_again_does_not_renew_the_chat_limit) {
    party all = open_party(2);
    for (int visit = 0; visit < 12; visit++) {
        client *advert = join_at(all.world, 3, "Advert", (spate_Join){0});
        say_lines(advert, 5);
        SEND(advert, leave, 0);
    }
    assert_in_range(all.ada->lines, 5, 8);
    rig_destroy(all.world);
}

TEST(many_connections_of_one_address_share_a_chat_limit) {
    party all = open_party(2);
    client *tabs[20];
    for (int i = 0; i < SP_COUNT(tabs); i++)
        tabs[i] = join_at(all.world, 3, "Advert", (spate_Join){0});
    for (int i = 0; i < SP_COUNT(tabs); i++)
        say_lines(tabs[i], 5);
    assert_in_range(all.ada->lines, 20, 21);
    rig_destroy(all.world);
}

TEST(somebody_who_writes_and_leaves_can_still_be_muted) {
    party all = open_party(2);
    client *advert = join_at(all.world, 3, "Advert", (spate_Join){0});
    say_lines(advert, 1);
    assert_int_equal(all.ada->line.member, advert->link.joined.member);
    SEND(advert, leave, 0);
    SEND(all.ada, mute, all.ada->line.member, true);
    advert = join_at(all.world, 3, "Other", (spate_Join){0});
    say_lines(advert, 1);
    rig_run(all.world, 100);
    assert_refused(advert, spate_REASON_NOT_ALLOWED, "muted");
    rig_destroy(all.world);
}

TEST(the_operators_mute_outlasts_an_empty_room_and_no_host_lifts_it) {
    rig *world = open_rig(2, 0);
    client *troll = join_at(world, 3, "Troll", (spate_Join){0});
    client *operator= join_as_operator(world);
    SEND(operator, mute, troll->link.joined.member, true);
    SEND(operator, leave, 0);
    SEND(troll, leave, 0);
    troll = join_at(world, 3, "Troll", (spate_Join){.play = true});
    SEND(troll, mute, troll->link.joined.member, false);
    assert_refused(troll, spate_REASON_BAD_VALUE, "operator has muted");
    rig_destroy(world);
}

TEST(a_name_that_looks_like_another_or_like_nothing_is_numbered) {
    static const char *const ALIKE[] = {
        "Zoé Ada\u200b", "Zoé A\u00adda", "Zoé\u00a0Ada",  "Zoé  Ada",   "Zoe\u0301 Ada",
        "ZOÉ ADA",       "\uff3aoé Ada",  "Zoé Ada\u2800", "Hard bot 2", "hard b\u200dot 32"};
    static const char *const BLANK[] = {"\u200b", "\u3164", "\u3000", "\u2800 \ufe0f"};
    rig *world = open_rig(2, 0);
    JOIN(world, "Zoé Ada", 0);
    char expected[SP_NAME_BYTES];
    for (int i = 0; i < SP_COUNT(ALIKE) + SP_COUNT(BLANK); i++) {
        bool alike = i < SP_COUNT(ALIKE);
        const client *other = JOIN(world, alike ? ALIKE[i] : BLANK[i - SP_COUNT(ALIKE)], 0);
        snprintf(expected, sizeof expected, "%s %d", alike ? ALIKE[i] : "Guest", i + 2);
        assert_string_equal(other->link.joined.name, expected);
    }
    assert_string_equal(JOIN(world, "Zoe Ada", 0)->link.joined.name, "Zoe Ada");
    rig_destroy(world);
}

TEST(a_room_cannot_pass_for_another) {
    rig *world = open_rig(2, 0);
    assert_disconnected(JOIN(world, "Eve", .room = "ma\u200bin", .create = true),
                        spate_REASON_ROOM_EXISTS, "already");
    assert_disconnected(JOIN(world, "Eve", .room = "\u3164", .create = true), spate_REASON_BAD_TEXT,
                        "that shows");
    rig_destroy(world);
}

/* Counts a list's entries in `ways_size`, and requires that its parts come in order. */
static void count_parts(void *context, const spate_ServerMessage *message) {
    client *self = context;
    bool rooms = message->which_kind == spate_ServerMessage_room_list_tag;
    if (!rooms && message->which_kind != spate_ServerMessage_roster_tag) return;
    uint32_t skip = rooms ? self->rooms.skip : self->roster.skip;
    if (skip) assert_int_equal(skip, self->ways_size);
    self->ways_size = skip + (rooms ? self->rooms.rooms_count : self->roster.members_count);
}

TEST(the_room_list_has_every_room) {
    rig *world = open_rig(2, 0);
    for (int i = 1; i <= 128; i++) {
        spate_Join join = {.create = true};
        snprintf(join.room, sizeof join.room, "room %d", i);
        rig_join(world, "Host", join);
    }
    client *visitor = rig_connect(world, "Ada", NULL, 0);
    visitor->on_message = count_parts;
    SEND(visitor, list_rooms, 0);
    assert_true(visitor->ways_size == 129 && visitor->rooms.total == 129);
    assert_string_equal(visitor->rooms.rooms[0].name, "room 128");
    rig_destroy(world);
}

TEST(the_roster_has_every_member) {
    party all = open_party(2);
    for (int i = 0; i < 76; i++)
        JOIN(all.world, "Fan", 0);
    JOIN(all.world, "Heckler", 0);
    all.ada->on_message = count_parts;
    rig_run(all.world, 1100);
    assert_true(all.ada->ways_size == 80 && all.ada->roster.total == 80);
    assert_string_equal(all.ada->roster.members[15].name, "Heckler");
    rig_destroy(all.world);
}

TEST(a_refused_start_leaves_the_rotation_where_it_was) {
    rig *world = rig_create();
    const sp_named_map *rotation[] = {&world->catalog.maps[1], &world->catalog.maps[0]};
    world->config.main.rotation = rotation;
    world->config.main.rotation_count = 2;
    world->config.limits.max_cells = 256 * 192;
    rig_start(world);
    client *ada = JOIN(world, "Ada", .play = true);
    SEND(ada, set_delay, 1); /* which doubles the cells */
    SEND(ada, start, 0);
    assert_refused(ada, spate_REASON_BAD_VALUE, "cells");
    assert_string_equal(ada->link.room.map, "yard");
    SEND(ada, set_delay, 0);
    rig_run(world, 2000);
    begin_match(ada);
    assert_string_equal(ada->link.room.map, "field");
    rig_destroy(world);
}

static rig *open_rig_with_large_map(void) {
    rig *world = rig_create();
    sp_look *look = &world->catalog.maps[0].map.look;
    look->texture_width = look->texture_height = 256;
    look->texture = calloc(256 * 256, 3);
    rig_start(world);
    return world;
}

TEST(a_slow_link_gets_the_time_to_receive_a_large_map) {
    rig *world = open_rig_with_large_map();
    client *phone = rig_connect(world, "Phone", NULL, 0);
    phone->bytes_per_second = 8000;
    SEND(phone, join, .play = true);
    rig_run(world, 60000);
    assert_true(phone->connection && phone->link.view.map_width == 96);
    phone->cut = true;
    rig_run(world, 12000);
    assert_null(phone->connection);
    rig_destroy(world);
}

RUN_TESTS(CASE(joining_again_does_not_renew_the_chat_limit),
          CASE(many_connections_of_one_address_share_a_chat_limit),
          CASE(somebody_who_writes_and_leaves_can_still_be_muted),
          CASE(the_operators_mute_outlasts_an_empty_room_and_no_host_lifts_it),
          CASE(a_name_that_looks_like_another_or_like_nothing_is_numbered),
          CASE(a_room_cannot_pass_for_another), CASE(the_room_list_has_every_room),
          CASE(the_roster_has_every_member), CASE(a_refused_start_leaves_the_rotation_where_it_was),
          CASE(a_slow_link_gets_the_time_to_receive_a_large_map))
