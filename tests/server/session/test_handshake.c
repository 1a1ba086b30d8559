/* The handshake, and what becomes of a client that talks nonsense. */
#include "common/text/text.h"
#include "tests/support/party.h"
#include "tests/support/pictures.h"

#define SEND_TEXT(sender, text) rig_send_bytes(sender, text, sizeof(text) - 1)

static client *connect_in_silence(rig *world) {
    client *stranger = rig_connect(world, NULL, NULL, 0);
    sp_link_sent(&stranger->link, stranger->link.output_size);
    return stranger;
}

static void check_welcome(void *self, const spate_ServerMessage *message) {
    if (message->which_kind != spate_ServerMessage_welcome_tag) return;
    const spate_Welcome *welcome = &message->kind.welcome;
    assert_int_equal(welcome->version, SP_PROTOCOL_VERSION);
    assert_string_equal(welcome->maps[1].name, "field");
    assert_true(welcome->maps[1].width == 256 && welcome->maps[1].height == 192);
    static const char *const BOTS[] = {"beginner", "easy", "normal", "hard", "expert", "chaser"};
    assert_int_equal(welcome->bots_count, SP_COUNT(BOTS));
    for (int i = 0; i < SP_COUNT(BOTS); i++)
        assert_string_equal(welcome->bots[i], BOTS[i]);
    int count = 0;
    for (const sp_option *rule = SP_RULE_OPTIONS; rule->name; rule++, count++) {
        const spate_RuleInfo *info = &welcome->rules[count];
        assert_string_equal(info->name, rule->name);
        assert_string_equal(info->help, rule->help);
        assert_true(info->least <= info->usual && info->usual <= info->most);
    }
    assert_int_equal(welcome->rules_count, count);
    ((client *)self)->on_message = NULL;
}

TEST(a_hello_is_answered_with_the_maps_rules_and_bots) {
    rig *world = open_rig(2, 0);
    client *ada = rig_connect(world, "Ada", NULL, 0);
    ada->on_message = check_welcome;
    rig_run(world, 20);
    assert_null(ada->on_message);
    rig_run(world, 60000);
    assert_int_equal(ada->link.state, SP_LINK_BROWSING);
    rig_destroy(world);
}

TEST(a_bad_first_message_gets_its_reason_and_closes_only_that_connection) {
#define BAD(text, reason, words) \
    { text, sizeof(text) - 1, spate_REASON_##reason, words }
    static const struct {
        const char *bytes;
        size_t size;
        spate_Reason reason;
        const char *words;
    } CASES[] = {
        BAD("\0\0\0\x04\x0a\x02\x08\x03", WRONG_VERSION, "version 2 of the protocol, not 3"),
        BAD("\0\0\0\x02\x0a\x00", WRONG_VERSION, "not 0"),
        BAD("\0\0\x10\x01", TOO_LARGE, "4,097 bytes is over the limit of 4,096"),
        BAD("\xff\xff\xff\xff", TOO_LARGE, "limit of 4,096"),
        BAD("\0\0\0\x02\x0a\x7f", MALFORMED, "malformed"),
        BAD("\0\0\0\x03\xff\xff\xff", MALFORMED, "malformed"),
        BAD("\0\0\0\0", MALFORMED, "no kind"),
        BAD("\0\0\0\x03\xfa\x7f\x00", MALFORMED, "no kind"),
        BAD("\0\0\0\x02\x22\x00", OUT_OF_TURN, "Hello must be the first"),
    };
    party all = open_match(2);
    for (int i = 0; i < SP_COUNT(CASES); i++) {
        client *stranger = connect_in_silence(all.world);
        rig_send_bytes(stranger, CASES[i].bytes, CASES[i].size);
        assert_disconnected(stranger, CASES[i].reason, CASES[i].words);
    }
    assert_phase(all.bob, spate_PHASE_PLAYING);
    assert_true(all.eve->frames > 30 && !all.eve->gaps);
    rig_destroy(all.world);
}

static void check_old_welcome(void *self, const spate_ServerMessage *message) {
    if (message->which_kind == spate_ServerMessage_frame_tag)
        assert_int_equal(message->kind.frame.picture.size, 0);
    if (message->which_kind != spate_ServerMessage_welcome_tag) return;
    *(uint32_t *)((client *)self)->context = message->kind.welcome.version;
}

static client *greet_in_version_1(rig *world) {
    uint32_t version = 0;
    client *old = connect_in_silence(world);
    old->on_message = check_old_welcome;
    old->context = &version;
    SEND(old, hello, .version = 1, .name = "Old");
    assert_int_equal(version, 1);
    old->context = NULL;
    return old;
}

TEST(a_client_of_version_1_plays_without_pictures) {
    rig *world = open_rig(2, 1);
    client *old = greet_in_version_1(world);
    SEND(old, join, .play = true, .detail = spate_DETAIL_NONE);
    begin_match(old);
    SEND(old, set_detail, spate_DETAIL_NONE);
    SEND(old, input, 7, 40, 30);
    old->frames = 0;
    rig_run(world, 1000);
    assert_in_range(old->frames, 29, 31);
    assert_true(old->link.frame.teams[0].sequence == 7 && old->link.frame.teams[0].centre_x > 0);
    rig_destroy(world);
}

TEST(a_client_of_version_1_that_asks_for_pictures_is_told_to_upgrade) {
    static const spate_Detail DETAILS[] = {spate_DETAIL_AUTO, spate_DETAIL_1, spate_DETAIL_8};
    party all = open_match(2);
    for (int i = 0; i < SP_COUNT(DETAILS); i++) {
        client *at_once = greet_in_version_1(all.world);
        SEND(at_once, join, .detail = DETAILS[i]);
        assert_disconnected(at_once, spate_REASON_WRONG_VERSION, "Upgrade");
        assert_int_equal(at_once->frames, 0);

        client *later = greet_in_version_1(all.world);
        SEND(later, join, .detail = spate_DETAIL_NONE);
        SEND(later, set_detail, DETAILS[i]);
        assert_disconnected(later, spate_REASON_WRONG_VERSION, "Upgrade");
    }
    rig_destroy(all.world);
}

TEST(a_player_who_sends_nonsense_in_a_match_can_come_back) {
    party all = open_match(2);
    SEND_TEXT(all.bob, "\0\0\0\x02\x32\x7f");
    assert_disconnected(all.bob, spate_REASON_MALFORMED, "malformed");
    assert_phase(all.ada, spate_PHASE_PLAYING);
    assert_int_equal(rejoin(all.bob)->link.team, 1);
    rig_destroy(all.world);
}

TEST(a_message_of_the_largest_size_with_unknown_fields_is_taken) {
    rig *world = open_rig(2, 0);
    uint8_t bytes[SP_PREFIX_BYTES + SP_MAX_CLIENT_MESSAGE] = {0};
    memcpy(bytes, (uint8_t[]){0, 0, 0x10, 0, 0x0a, 2, 8, 1, 0xfa, 0x7f, 0xf8, 0x1f}, 12);
    client *newer = connect_in_silence(world);
    rig_send_bytes(newer, bytes, sizeof bytes);
    assert_int_equal(newer->link.state, SP_LINK_BROWSING);
    rig_destroy(world);
}

TEST(messages_out_of_turn_end_the_connection) {
    party all = open_party(2);
    SEND(all.bob, hello, .version = SP_PROTOCOL_VERSION);
    assert_disconnected(all.bob, spate_REASON_OUT_OF_TURN, "only once");
    SEND(all.eve, join, .play = true);
    assert_disconnected(all.eve, spate_REASON_OUT_OF_TURN, "only once");
    client *hasty = rig_connect(all.world, "Hasty", NULL, 0);
    SEND(hasty, chat, .text = "hello?");
    assert_disconnected(hasty, spate_REASON_OUT_OF_TURN, "Join must come before");
    assert_disconnected(JOIN(all.world, "Odd", .detail = 3), spate_REASON_BAD_VALUE, "no detail 3");
    assert_int_equal(all.ada->lines, 0);
    rig_destroy(all.world);
}

TEST(a_name_is_utf8_of_at_most_24_characters_and_is_trimmed) {
    static const char *const BAD_NAMES[] = {"a\xff",    "\xc0\xaf",  "\xed\xa0\x80",  "a\nb",
                                            "\033[31m", "\xc2\x9bm", "a\xe2\x80\xa8z"};
    rig *world = open_rig(2, 0);
    for (int i = 0; i < SP_COUNT(BAD_NAMES); i++)
        assert_disconnected(JOIN(world, BAD_NAMES[i], 0), spate_REASON_BAD_TEXT, "UTF-8");
    assert_disconnected(JOIN(world, "Ada", .room = "a\tb", .create = true), spate_REASON_BAD_TEXT,
                        "A room's name");
    assert_disconnected(JOIN(world, "abcdefghijklmnopqrstuvwxy", 0), spate_REASON_BAD_TEXT,
                        "at most 24 characters");
    const char *longest = "🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊🌊";
    assert_string_equal(JOIN(world, longest, 0)->link.joined.name, longest);
    assert_string_equal(JOIN(world, "  <b>%s\"%n \r\n", 0)->link.joined.name, "<b>%s\"%n");
    assert_contains(world->log, "<b>%s");
    assert_null(strpbrk(world->log, "\033\xff\r"));
    rig_destroy(world);
}

TEST(members_with_one_name_are_told_apart) {
    const char *const wishes[] = {"Ada",
                                  "Ada",
                                  "ada",
                                  "Ada 2",
                                  "",
                                  "",
                                  "Chaser bot 2",
                                  "ééééééééééééééééééééééé€",
                                  "ééééééééééééééééééééééé€"};
    rig *world = open_rig(2, 1);
    for (int i = 0; i < SP_COUNT(wishes); i++) {
        const client *newcomer = JOIN(world, wishes[i], 0);
        assert_in_range(sp_text_characters(newcomer->link.joined.name), 1, 24);
        assert_string_not_equal(newcomer->link.joined.name, newcomer->link.room.seats[1].name);
        for (int j = 0; j < i; j++)
            assert_true(
                strcasecmp(newcomer->link.joined.name, world->clients[j]->link.joined.name));
    }
    assert_string_equal(world->clients[0]->link.joined.name, "Ada");
    assert_string_equal(world->clients[1]->link.joined.name, "Ada 2");
    rig_destroy(world);
}

TEST(a_whole_conversation_works_a_byte_at_a_time) {
    party all = open_party(2);
    client *slow = rig_connect(all.world, "Slow", NULL, 0);
    slow->piece = 1;
    SEND(slow, join, .detail = spate_DETAIL_1);
    begin_match(all.ada);
    SEND(slow, chat, .text = "one by one");
    rig_run(all.world, 1000);
    assert_string_equal(all.bob->line.text, "one by one");
    assert_int_equal(slow->frames, all.eve->frames);
    assert_int_equal(hash_picture(&slow->link.view.picture),
                     hash_picture(&all.eve->link.view.picture));
    rig_destroy(all.world);
}

RUN_TESTS(CASE(a_hello_is_answered_with_the_maps_rules_and_bots),
          CASE(a_bad_first_message_gets_its_reason_and_closes_only_that_connection),
          CASE(a_client_of_version_1_plays_without_pictures),
          CASE(a_client_of_version_1_that_asks_for_pictures_is_told_to_upgrade),
          CASE(a_player_who_sends_nonsense_in_a_match_can_come_back),
          CASE(a_message_of_the_largest_size_with_unknown_fields_is_taken),
          CASE(messages_out_of_turn_end_the_connection),
          CASE(a_name_is_utf8_of_at_most_24_characters_and_is_trimmed),
          CASE(members_with_one_name_are_told_apart),
          CASE(a_whole_conversation_works_a_byte_at_a_time))
