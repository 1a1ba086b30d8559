#include "tests/support/people.h"

static client *operator_by_token(rig *world, heard *latest) {
    client *self = rig_connect(world, "", RIG_TOKEN, 0);
    listen_to(self, latest);
    rig_run(world, 120);
    return self;
}

static void assert_gets_in(const client *member) {
    assert_int_equal(member->link.state, SP_LINK_IN_ROOM);
}

TEST(a_ban_on_an_account_follows_it_and_spares_its_address) {
    rig *world = open_server(2, 0);
    heard latest = {0};
    require(play_once(world, "Eve", "Eve", 1));
    client *eve = ENTER(world, "Eve", "", 1, .play = true);
    client *neighbour = join_at(world, 1, "Ned", (spate_Join){0});
    client *chief = operator_by_token(world, &latest);
    SEND(chief, add_ban, "eve", .reason = "spam", .seconds = 120);
    assert_disconnected(eve, spate_REASON_KICKED,
                        "You are banned from this server for 2 minutes. The reason: spam");
    assert_gets_in(neighbour);

    restart(world);
    assert_disconnected(ENTER(world, "Eve", "New name", 2, .play = true), spate_REASON_KICKED,
                        "spam");
    eve = sign_in(world, "Eve", "", 2);
    assert_contains(eve->link.account.ban, "spam");
    SEND(eve, find_match, true);
    assert_disconnected(eve, spate_REASON_KICKED, "spam");
    rig_run(world, 120000);
    assert_gets_in(ENTER(world, "Eve", "", 2, .play = true));
    chief = operator_by_token(world, &latest);
    SEND(chief, list_moderation, spate_TOPIC_BANS);
    assert_int_equal(entry_count(&latest), 0);
    close_server(world, &latest);
}

TEST(deleting_an_account_ends_no_ban) {
    rig *world = open_server(2, 0);
    heard latest = {0};
    require(play_once(world, "Eve", "Eve", 1));
    SEND(operator_by_token(world, &latest), add_ban, "Eve");
    client *eve = sign_in(world, "Eve", "", 1);
    listen_to(eve, &latest);
    SEND(eve, export_account, 0);
    assert_int_equal(json_array_size(json_object_get(latest.document, "bans")), 1);
    SEND(eve, delete_account, 0);
    assert_string_equal(eve->link.account.name, "");
    restart(world);
    assert_disconnected(ENTER(world, "Eve", "", 1, .play = true), spate_REASON_KICKED, "banned");
    assert_false(play_once(world, "fresh", "Eve", 2));
    close_server(world, &latest);
}

TEST(a_ban_on_a_network_holds_on_loopback_but_not_for_the_staff) {
    rig *world = open_server(2, 0);
    heard latest = {0};
    client *inside = join_at(world, 5, "In", (spate_Join){0});
    client *outside = join_at(world, 8, "Out", (spate_Join){0});
    client *chief = operator_by_token(world, &latest);
    SEND(chief, add_ban, "10.0.0.1/29");
    SEND(chief, add_ban, "127.0.0.1", .seconds = 5);
    SEND(chief, add_ban, "127.0.0.1");
    assert_disconnected(inside, spate_REASON_KICKED, "Your address is banned");
    assert_gets_in(outside);

    restart(world);
    rig_run(world, 6000);
    assert_disconnected(JOIN(world, "Local", .play = true), spate_REASON_KICKED, "banned");
    assert_disconnected(ENTER(world, "key", "", 7, .play = true), spate_REASON_KICKED, "banned");
    chief = operator_by_token(world, &latest);
    SEND(chief, list_moderation, spate_TOPIC_BANS);
    assert_int_equal(entry_count(&latest), 2);
    assert_string_equal(entry_text(&latest, 1, "target"), "10.0.0.0/29");
    SEND(chief, remove_ban, entry_number(&latest, 0, "id"));
    SEND(chief, remove_ban, entry_number(&latest, 0, "id"));
    assert_refused(chief, spate_REASON_BAD_VALUE, "ended already");
    SEND(chief, add_ban, "10.0.0");
    assert_refused(chief, spate_REASON_BAD_VALUE, "is no account's name");
    restart(world);
    assert_gets_in(JOIN(world, "Local", .play = true));
    close_server(world, &latest);
}

TEST(a_mute_reaches_one_guest_who_has_left) {
    rig *world = open_server(2, 0);
    heard latest = {0};
    client *neighbour = ENTER(world, "Ned", "Ned", 1, .play = false);
    client *eve = ENTER(world, "Eve", "Eve", 1, .play = false);
    SEND(eve, leave, 0);
    client *chief = operator_by_token(world, &latest);
    SEND(chief, list_moderation, spate_TOPIC_VISITORS, .filter = "eve");
    assert_int_equal(entry_count(&latest), 1);
    assert_string_equal(entry_text(&latest, 0, "address"), "10.0.0.1");
    SEND(chief, add_ban, .visitor = entry_number(&latest, 0, "visitor"), .mute = true);

    eve = ENTER(world, "Eve", "Not Eve", 2, .play = true);
    SEND(eve, chat, "hello");
    assert_refused(eve, spate_REASON_NOT_ALLOWED, "You are muted on this server.");
    SEND(neighbour, chat, "hello");
    assert_int_equal(eve->lines, 1);

    for (int i = 0; i < world->client_count; i++)
        if (world->clients[i]->connection) rig_hang_up(world->clients[i]);
    rig_run(world, 100);
    world->now += 3601 * SP_SECOND;
    SEND(operator_by_token(world, &latest), list_moderation, spate_TOPIC_VISITORS);
    assert_int_equal(entry_count(&latest), 0);
    close_server(world, &latest);
}

TEST(roles_decide_who_may_do_what) {
    rig *world = open_server(2, 0);
    heard latest = {0};
    client *ada = account_of(world, "Ada", 1);
    client *mo = account_of(world, "Mo", 2);
    SEND(mo, announce, "hi");
    assert_refused(mo, spate_REASON_NOT_ALLOWED, "Only the server's moderators");
    SEND(mo, list_moderation, spate_TOPIC_VISITORS);
    assert_refused(mo, spate_REASON_NOT_ALLOWED, "Only the server's moderators");
    SEND(operator_by_token(world, &latest), grant, "Ada", spate_ROLE_OPERATOR);
    SEND(ada, grant, "Mo", spate_ROLE_MODERATOR);
    assert_int_equal(mo->link.account.role, spate_ROLE_MODERATOR);

    restart(world);
    client *host = JOIN(world, "Host", .play = true);
    mo = ENTER(world, "Mo", "", 2, .play = false);
    SEND(mo, grant, "Mo", spate_ROLE_OPERATOR);
    assert_refused(mo, spate_REASON_BAD_VALUE, "Only an operator");
    SEND(mo, add_ban, "Ada");
    assert_refused(mo, spate_REASON_BAD_VALUE, "staff");
    SEND(mo, add_ban, "10.0.0.0/8");
    assert_refused(mo, spate_REASON_BAD_VALUE, "wider than");
    SEND(mo, add_ban, "::/64");
    assert_refused(mo, spate_REASON_BAD_VALUE, "wider than");
    SEND(host, kick, mo->link.joined.member);
    assert_refused(host, spate_REASON_BAD_VALUE, "moderators");
    SEND(mo, start, 0);
    assert_refused(mo, spate_REASON_NOT_ALLOWED, "host");

    ada = ENTER(world, "Ada", "", 1, .play = false);
    SEND(ada, kick, host->link.joined.member);
    assert_disconnected(host, spate_REASON_KICKED, "Removed");
    SEND(ada, grant, "Mo", spate_ROLE_PLAYER);
    SEND(mo, announce, "hi");
    assert_refused(mo, spate_REASON_NOT_ALLOWED, "Only the server's moderators");

    listen_to(ada, &latest);
    SEND(ada, list_moderation, spate_TOPIC_RECORD);
    assert_int_equal(entry_count(&latest), 4);
    assert_string_equal(entry_text(&latest, 0, "action"), "gave Mo the role of player");
    assert_string_equal(entry_text(&latest, 1, "action"), "removed Host, in the room main");
    assert_string_equal(entry_text(&latest, 1, "moderator"), "Ada");
    assert_string_equal(entry_text(&latest, 3, "moderator"), "(an operator with the token)");

    rig_stop(world);
    world->now += 91 * 86400 * SP_SECOND;
    rig_start(world);
    SEND(operator_by_token(world, &latest), list_moderation, spate_TOPIC_RECORD);
    assert_int_equal(entry_count(&latest), 0);
    close_server(world, &latest);
}

TEST(an_announcement_reaches_old_clients_and_those_in_no_room) {
    rig *world = open_server(2, 0);
    heard latest = {0};
    client *old = JOIN(world, "Old", .play = true);
    client *browsing = sign_in(world, "key", "", 1);
    client *chief = operator_by_token(world, &latest);
    SEND(chief, announce, "two\nlines");
    assert_refused(chief, spate_REASON_BAD_VALUE, "one line");
    SEND(chief, announce, "Final at nine");
    assert_refused(old, spate_REASON_ANNOUNCEMENT, "Final at nine");
    assert_refused(browsing, spate_REASON_ANNOUNCEMENT, "Final at nine");
    close_server(world, &latest);
}

TEST(a_forbidden_name_is_given_to_no_player_or_room) {
    rig *world = open_server(2, 0);
    heard latest = {0};
    require(play_once(world, "early", "Troll", 1));
    SEND(operator_by_token(world, &latest), forbid_name, "*troll*", true);
    restart(world);
    assert_string_equal(JOIN(world, "A tr0ll", .play = false)->link.joined.name, "Guest 1");
    client *early = ENTER(world, "early", "", 1, .play = false);
    assert_string_equal(early->link.joined.name, "Guest 2");
    assert_refused(early, spate_REASON_NOT_ALLOWED, "not allowed");
    SEND(early, rename, "Trolley");
    assert_refused(early, spate_REASON_NOT_ALLOWED, "not allowed");
    assert_disconnected(JOIN(world, "Ada", "trolls", .create = true), spate_REASON_BAD_TEXT,
                        "not allowed");
    close_server(world, &latest);
}

TEST(a_locked_room_takes_back_its_players_and_no_newcomers) {
    rig *world = open_server(2, 0);
    heard latest = {0};
    client *host = JOIN(world, "Host", "den", .play = true, .create = true);
    client *bob = JOIN(world, "Bob", "den", .play = true);
    SEND(bob, lock, true);
    assert_refused(bob, spate_REASON_NOT_ALLOWED, "host");
    SEND(host, lock, true);
    assert_true(bob->link.room.closed);
    assert_disconnected(JOIN(world, "Eve", "den"), spate_REASON_NOT_ALLOWED, "locked");
    rig_hang_up(bob);
    assert_gets_in(rejoin(bob));
    SEND(host, lock, false);
    assert_gets_in(JOIN(world, "Eve", "den"));

    SEND(operator_by_token(world, &latest), lock_room, "den", true);
    SEND(host, lock, false);
    assert_refused(host, spate_REASON_BAD_VALUE, "moderators has locked");
    client *main_host = JOIN(world, "First", .play = true);
    SEND(main_host, lock, true);
    assert_refused(main_host, spate_REASON_BAD_VALUE, "for everybody");
    close_server(world, &latest);
}

TEST(a_hosts_kick_and_mute_follow_a_key_at_the_hosts_own_address) {
    rig *world = open_server(2, 0);
    client *host = ENTER(world, "host", "Host", 1, .play = true);
    client *eve = ENTER(world, "Eve", "Eve", 1, .play = false);
    SEND(host, mute, eve->link.joined.member, true);
    SEND(eve, leave, 0);
    eve = ENTER(world, "Eve", "Eva", 1, .play = false);
    SEND(eve, chat, "again");
    assert_refused(eve, spate_REASON_NOT_ALLOWED, "muted");
    SEND(host, kick, eve->link.joined.member);
    assert_disconnected(ENTER(world, "Eve", "Eva", 2, .play = false), spate_REASON_KICKED,
                        "You were removed");
    SEND(ENTER(world, "Ned", "Ned", 1, .play = false), chat, "hello");
    assert_int_equal(host->lines, 1);
    close_server(world, NULL);
}

RUN_TESTS(CASE(a_ban_on_an_account_follows_it_and_spares_its_address),
          CASE(deleting_an_account_ends_no_ban),
          CASE(a_ban_on_a_network_holds_on_loopback_but_not_for_the_staff),
          CASE(a_mute_reaches_one_guest_who_has_left), CASE(roles_decide_who_may_do_what),
          CASE(an_announcement_reaches_old_clients_and_those_in_no_room),
          CASE(a_forbidden_name_is_given_to_no_player_or_room),
          CASE(a_locked_room_takes_back_its_players_and_no_newcomers),
          CASE(a_hosts_kick_and_mute_follow_a_key_at_the_hosts_own_address))
