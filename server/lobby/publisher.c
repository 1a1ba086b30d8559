#include "server/lobby/publisher.h"

#include "server/lobby/pages.h"
#include "server/lobby/room.h"
#include "server/lobby/screen.h"
#include "server/segments/segments.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LINGER_TIME (60 * SP_SECOND)

struct sp_publisher {
    sp_segments *segments;
    sp_time last_asked;
    sp_pace pace;       /* never behind: it only tells which frames follow each other */
    sp_packet *pending; /* the newest delta, kept back in case its keyframe comes right after */
    uint32_t pending_serial;
};

static bool is_public(const sp_room *room) {
    return !room->unlisted && !room->password.text[0] && room->lobby->config.limits.max_broadcasts;
}

void sp_publisher_path(const sp_room *room, char *path, size_t capacity) {
    char escaped[3 * SP_NAME_BYTES];
    size_t used = 0;
    for (const unsigned char *byte = (const unsigned char *)room->name; *byte; byte++)
        used += (size_t)snprintf(escaped + used, 4,
                                 isalnum(*byte) || strchr("-_", *byte) ? "%c" : "%%%02X", *byte);
    escaped[used] = '\0';
    if (!is_public(room) ||
        snprintf(path, capacity, "live/%s/" SP_SEGMENT_INDEX, escaped) >= (int)capacity)
        path[0] = '\0';
}

static void add_pending(sp_room *room) {
    sp_publisher *publisher = room->publisher;
    if (publisher->pending)
        sp_segments_add(publisher->segments, publisher->pending, room->lobby->now);
    sp_packet_release(publisher->pending);
    publisher->pending = NULL;
}

void sp_publisher_show(sp_room *room, sp_packet *packet) {
    if (!room->publisher || !packet) return;
    add_pending(room);
    sp_segments_add(room->publisher->segments, packet, room->lobby->now);
}

void sp_publisher_restart(sp_room *room) {
    if (room->publisher) sp_pace_restart(&room->publisher->pace, sp_screen_of_public(room)->cells);
}

void sp_publisher_offer(sp_room *room, const sp_label *label, sp_packet *frame) {
    sp_publisher *publisher = room->publisher;
    if (!publisher || label->kind == SP_FIELD_VIEW) return;
    if (sp_pace_accept(&publisher->pace, label)) {
        add_pending(room);
        publisher->pending = sp_packet_hold(frame);
        publisher->pending_serial = label->serial;
    } else if (publisher->pending && label->kind == SP_KEYFRAME &&
               label->index == publisher->pace.current &&
               label->serial == publisher->pending_serial &&
               sp_segments_want_keyframe(publisher->segments, room->lobby->now)) {
        sp_packet_release(publisher->pending);
        publisher->pending = sp_packet_hold(frame);
    }
}

void sp_publisher_add_demand(sp_room *room, sp_demand *demand) {
    sp_publisher *publisher = room->publisher;
    if (!publisher) return;
    add_pending(room);
    sp_pace_add_demand(&publisher->pace, demand);
    if (sp_segments_want_keyframe(publisher->segments, room->lobby->now))
        demand->keyframes |= 1U << publisher->pace.wanted;
}

void sp_publisher_destroy(sp_room *room) {
    if (!room->publisher) return;
    sp_packet_release(room->publisher->pending);
    sp_segments_destroy(room->publisher->segments);
    free(room->publisher);
    room->publisher = NULL;
}

void sp_publisher_expire(sp_room *room) {
    if (room->publisher && room->lobby->now - room->publisher->last_asked > LINGER_TIME)
        sp_publisher_destroy(room);
}

static bool start(sp_room *room) {
    sp_lobby *lobby = room->lobby;
    int running = 0;
    const sp_room *other;
    TAILQ_FOREACH(other, &lobby->rooms, in_lobby)
        running += other->publisher != NULL;
    if (running >= lobby->config.limits.max_broadcasts) return false;

    sp_segments_config config = {0};
    lobby->services.random(lobby->services.context, &config.stream, sizeof config.stream);
    room->publisher = calloc(1, sizeof *room->publisher);
    if (room->publisher) room->publisher->segments = sp_segments_create(&config, lobby->now);
    if (!room->publisher || !room->publisher->segments) {
        sp_publisher_destroy(room);
        return false;
    }
    const sp_screen *screen = sp_screen_of_public(room);
    room->publisher->pace = sp_pace_start(lobby->now);
    sp_pace_choose(&room->publisher->pace, spate_DETAIL_AUTO, screen->cells, lobby->now);
    sp_packet *briefing[] = {lobby->effects, screen->map, screen->timeline, screen->state,
                             screen->result};
    for (int i = 0; i < SP_COUNT(briefing); i++)
        sp_publisher_show(room, briefing[i]);
    return true;
}

void sp_publisher_page(sp_lobby *lobby, const char *path, sp_page *page) {
    const char *file = strrchr(path, '/');
    char name[SP_NAME_BYTES] = "";
    if (file && file - path < SP_NAME_BYTES) memcpy(name, path, (size_t)(file - path));
    sp_room *room = file ? sp_room_find(lobby, name) : NULL;
    if (!room || !is_public(room)) {
        sp_page_say(page, 404, "There is no public room of that name.\n");
        return;
    }
    if (!room->publisher && strcmp(file + 1, SP_SEGMENT_INDEX) != 0) {
        sp_page_say(page, 404, "There is no such segment.\n");
        return;
    }
    if (!room->publisher && !start(room)) {
        sp_page_say(page, 503, "The server has reached its limit of broadcasts.\n");
        return;
    }
    room->publisher->last_asked = lobby->now;
    sp_segment_answer answer = sp_segments_get(room->publisher->segments, file + 1, lobby->now);
    if (answer.body)
        *page = (sp_page){.status = 200, .type = answer.type, .body = answer.body};
    else
        sp_page_say(page, 404, "There is no such segment.\n");
    page->cache_control = answer.cache_control;
}
