/* The C link follows the recorded conversation that the browser's link is tested with. */
#include "client/connection/link.h"
#include "common/os/file.h"
#include "common/text/text.h"
#include "tests/support/hex.h"
#include "tests/support/test.h"

typedef struct {
    sp_link link;
    char meaning[1024]; /* of the last message, until a line has been checked against it */
    int frames;
} player;

#define MEAN(...) snprintf(self->meaning, sizeof self->meaning, __VA_ARGS__)

static void take(void *context, const spate_ServerMessage *message) {
    player *self = context;
    const sp_link *link = &self->link;
    assert_string_equal(self->meaning, "");
    switch (message->which_kind) {
    case spate_ServerMessage_joined_tag:
        MEAN("joined %u %s", link->joined.member, link->joined.name);
        break;
    case spate_ServerMessage_room_tag:
        MEAN("room %d %d", (int)link->room.phase, (int)link->room.seats_count);
        break;
    case spate_ServerMessage_map_tag:
        MEAN("map %d %d", link->view.map_width, link->view.map_height);
        break;
    case spate_ServerMessage_frame_tag:
        MEAN("frame %u %u %u", link->frame.tick, link->frame.teams[0].army,
             link->frame.teams[1].army);
        self->frames++;
        break;
    case spate_ServerMessage_chat_line_tag:
        MEAN("chat %d %.500s", message->kind.chat_line.team, message->kind.chat_line.text);
        break;
    case spate_ServerMessage_result_tag:
        MEAN("result %d %u", (int)message->kind.result.ending, message->kind.result.ticks);
        break;
    case spate_ServerMessage_goodbye_tag:
        MEAN("goodbye %d %s", (int)link->reason, link->close_reason.text);
        break;
    default: MEAN("other");
    }
}

/* What follows `word` at the start of `line`, or NULL. */
static char *after(char *line, const char *word) {
    return strncmp(line, word, strlen(word)) == 0 ? line + strlen(word) : NULL;
}

static void act(sp_link *link, char *deed) {
    spate_ClientMessage message = {0};
    if (after(deed, "steer ")) {
        char *rest;
        int x = (int)strtol(after(deed, "steer "), &rest, 10);
        assert_true(sp_link_steer(link, x, (int)strtol(rest, NULL, 10)));
        return;
    }
    if (after(deed, "join ")) {
        message = (spate_ClientMessage){.which_kind = spate_ClientMessage_join_tag,
                                        .kind.join = {.play = true, .detail = spate_DETAIL_4}};
        sp_text_copy(message.kind.join.room, sizeof message.kind.join.room, after(deed, "join "));
    } else if (after(deed, "say ")) {
        message = (spate_ClientMessage){.which_kind = spate_ClientMessage_chat_tag,
                                        .kind.chat.to_allies = false};
        sp_text_copy(message.kind.chat.text, sizeof message.kind.chat.text, after(deed, "say "));
    } else {
        message.which_kind =
            after(deed, "start") ? spate_ClientMessage_start_tag : spate_ClientMessage_leave_tag;
    }
    assert_true(sp_link_send(link, &message));
}

static void follow(player *self, char *line) {
    sp_link *link = &self->link;
    if (after(line, "do ")) {
        act(link, after(line, "do "));
    } else if (after(line, "hears ")) {
        assert_int_equal(sp_link_output(link).size, 0);
        sp_link_receive(link, from_hex(after(line, "hears ")), 0);
    } else if (after(line, "sends ")) {
        sp_bytes expected = from_hex(after(line, "sends "));
        assert_int_equal(sp_link_output(link).size, expected.size);
        assert_memory_equal(sp_link_output(link).data, expected.data, expected.size);
        sp_link_sent(link, expected.size);
    } else if (after(line, "means ")) {
        assert_string_equal(self->meaning, after(line, "means "));
        self->meaning[0] = '\0';
    } else {
        assert_int_equal(line[0], '#');
    }
}

TEST(the_link_follows_the_recorded_conversation) {
    char *text = sp_file_read_text(SP_SOURCE "/tests/browser/conversation.txt", &(sp_error){0});
    player *self = calloc(1, sizeof *self);
    require(text && self);
    sp_link_config config = {.name = "Zoë", .on_message = take, .context = self};
    sp_link_init(&self->link, &config, 0);
    char *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        follow(self, line);
    assert_int_equal(self->link.state, SP_LINK_DISCONNECTED);
    assert_true(self->frames >= 10);
    sp_link_destroy(&self->link);
    free(self);
    free(text);
}

RUN_TESTS(CASE(the_link_follows_the_recorded_conversation))
