/* What clients send, through the whole lobby. The rig requires that every answer makes sense to
 * the real link, and that every frame is right.
 *
 * The input is a list of acts: a byte for who and what, a byte of size, and that many bytes. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/party.h"

enum { CLIENTS = 4, MAX_MILLISECONDS = 5000 };
enum { MESSAGE, RAW_BYTES, WAIT, RECONNECT, STALL, ACTS };

static void hand_over(client *sender, sp_bytes bytes) {
    if (sender->connection)
        sp_lobby_receive(sender->owner->lobby, sender->connection, bytes, sender->owner->now);
}

static client *reconnect(client *old) {
    rig *world = old->owner;
    rig_forget(old);
    client *fresh = rig_connect(world, NULL, NULL, 0);
    sp_link_sent(&fresh->link, fresh->link.output_size);
    return fresh;
}

void fuzz(sp_bytes input) {
    party all = open_party(3);
    client *clients[CLIENTS] = {all.ada, all.bob, all.eve,
                                rig_connect(all.world, "Chief", RIG_TOKEN, 0)};
    for (int time_left = MAX_MILLISECONDS; input.size && time_left > 0; time_left -= 4) {
        rig_run(all.world, 4);
        unsigned act = take_byte(&input);
        sp_bytes bytes = take_bytes(&input, take_byte(&input));
        client **actor = &clients[act % CLIENTS];
        int wait = sp_min(time_left, 16 * (int)take_byte(&(sp_bytes){bytes.data, bytes.size}));
        switch (act / CLIENTS % ACTS) {
        case MESSAGE:
            hand_over(*actor, (sp_bytes){(uint8_t[]){0, 0, 0, (uint8_t)bytes.size}, 4});
            hand_over(*actor, bytes);
            break;
        case RAW_BYTES: hand_over(*actor, bytes); break;
        case WAIT: rig_run(all.world, wait), time_left -= wait; break;
        case RECONNECT: *actor = reconnect(*actor); break;
        default: (*actor)->stalled = !(*actor)->stalled;
        }
    }
    rig_run(all.world, 100);
    rig_destroy(all.world);
}

typedef struct {
    uint8_t bytes[1024];
    size_t size;
} script;

static void add_act(script *to, int actor, int act, const void *bytes, size_t size) {
    to->bytes[to->size++] = (uint8_t)(act * CLIENTS + actor);
    to->bytes[to->size++] = (uint8_t)size;
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

static void add_message(script *to, int actor, const spate_ClientMessage *message) {
    uint8_t bytes[255];
    size_t size = sp_message_encode(spate_ClientMessage_fields, message, bytes, sizeof bytes);
    require(size);
    add_act(to, actor, MESSAGE, bytes + SP_PREFIX_BYTES, size - SP_PREFIX_BYTES);
}

#define ADD(to, actor, kind_name, ...)                                                      \
    add_message(to, actor,                                                                  \
                &(spate_ClientMessage){.which_kind = spate_ClientMessage_##kind_name##_tag, \
                                       .kind.kind_name = {__VA_ARGS__}})

void write_seeds(void) {
    script lobby = {0};
    ADD(&lobby, 0, configure, .map = "yard", .teams = 4, .rules_count = 2,
        .rules = {{"attack", 99}, {"particles", 400}});
    ADD(&lobby, 0, set_seat, 2, "hard", 1);
    ADD(&lobby, 2, take_seat, 3);
    ADD(&lobby, 1, ready, true);
    ADD(&lobby, 1, chat, "hello", true);
    ADD(&lobby, 0, mute, 2, true);
    ADD(&lobby, 0, set_delay, 1);
    ADD(&lobby, 0, upload, .name = "a.pbm", .size = 9, .part = {9, "P1 2 1 00"});
    ADD(&lobby, 2, stand, 0);
    ADD(&lobby, 0, kick, 3);
    add_seed(lobby.bytes, lobby.size);

    script visit = {0};
    add_act(&visit, 1, RECONNECT, "", 0);
    ADD(&visit, 1, hello, SP_PROTOCOL_VERSION, "Ada", RIG_TOKEN);
    ADD(&visit, 1, list_rooms, 0);
    ADD(&visit, 1, list_maps, 1);
    ADD(&visit, 1, list_recordings, 1);
    ADD(&visit, 3, join, .room = "den", .password = "x", .create = true, .play = true, .detail = 4);
    ADD(&visit, 1, join, .room = "den", .password = "x", .token = "ab");
    ADD(&visit, 1, pong, 1);
    ADD(&visit, 3, leave, 0);
    add_seed(visit.bytes, visit.size);

    script staff = {0};
    ADD(&staff, 3, list_moderation, spate_TOPIC_VISITORS, .filter = "a");
    ADD(&staff, 3, add_ban, "10.0.0.0/8", .reason = "spam", .seconds = 1);
    ADD(&staff, 3, add_ban, .visitor = 2, .mute = true);
    ADD(&staff, 3, list_moderation, spate_TOPIC_BANS);
    ADD(&staff, 3, remove_ban, 1);
    ADD(&staff, 3, forbid_name, "*a?*", true);
    ADD(&staff, 3, announce, "hello");
    ADD(&staff, 3, lock_room, "main", true);
    ADD(&staff, 3, disconnect, 3);
    ADD(&staff, 1, call_vote, 1);
    add_seed(staff.bytes, staff.size);

    script match = {0};
    ADD(&match, 0, configure, .rules_count = 2, .rules = {{"powers", 1}, {"time-limit", 1}});
    ADD(&match, 0, start, 0);
    ADD(&match, 0, pause, true);
    ADD(&match, 0, pause, false);
    ADD(&match, 1, input, 1, 40, 30);
    ADD(&match, 1, fire, spate_AURA_STUN);
    ADD(&match, 2, show_field, true, 1);
    ADD(&match, 2, set_detail, spate_DETAIL_2);
    add_act(&match, 0, WAIT, "\x10", 1);
    ADD(&match, 0, seek, 5);
    ADD(&match, 0, set_speed, 200);
    ADD(&match, 0, abort, 0);
    add_seed(match.bytes, match.size);
}
