#include "server/lobby/segment_publisher.h"

#include "common/text/text.h"
#include "server/lobby/channel.h"
#include "server/lobby/connection.h"
#include "server/lobby/room.h"
#include "server/lobby/routes.h"
#include "server/lobby/spectator_delay.h"
#include "server/stream/segments.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LINGER_TIME (300 * SP_SECOND)  /* as far as a viewer can rewind */
#define IDLE_TIME (60 * SP_SECOND)     /* after which its slot may go to another room */
#define CATCH_UP_TIME (30 * SP_SECOND) /* the same, for a broadcast that has ended */
#define VIEWER_LAG (3 * SP_SEGMENT_MS * SP_MILLISECOND)
#define RESULT_TIME (5 * SP_SECOND)

struct sp_segment_publisher {
    sp_segments *segments;
    char room_name[SP_NAME_BYTES];
    const sp_guard_slot *maker; /* NULL for a persistent room */
    sp_time last_asked;
    /* Until when a viewer who was fetching segments may still want more, and until when the newest
     * result should stay on show. */
    sp_time viewed_until, result_until;
    sp_time ended;              /* or SP_NEVER */
    sp_segment_publisher *next; /* among the lobby's ended broadcasts, newest first */
    sp_flow_control pace;       /* never behind: it only tells which frames follow each other */
    sp_packet *pending; /* the newest delta, kept back in case its keyframe comes right after */
    uint32_t pending_serial;
};

/* Browsers and caches resolve dots and slashes in a path even if they are escaped, and would then
 * take one room's files for another's. */
static bool makes_safe_path(const char *name) {
    return !strpbrk(name, "/\\") && name[strspn(name, ".")];
}

static bool is_public(const sp_room *room) {
    return makes_safe_path(room->name) && !room->unlisted && !room->password.text[0] &&
           room->lobby->config.limits.max_broadcasts;
}

void sp_segment_publisher_path(const sp_room *room, char *path, size_t capacity) {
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
    sp_segment_publisher *publisher = room->publisher;
    if (publisher->pending)
        sp_segments_add(publisher->segments, publisher->pending, room->lobby->now);
    sp_packet_release(publisher->pending);
    publisher->pending = NULL;
}

void sp_segment_publisher_show(sp_room *room, sp_packet *packet) {
    if (!room->publisher || !packet) return;
    add_pending(room);
    if (packet == sp_channel_of_public(room)->result)
        room->publisher->result_until = room->lobby->now + RESULT_TIME;
    sp_segments_add(room->publisher->segments, packet, room->lobby->now);
}

void sp_segment_publisher_restart(sp_room *room) {
    if (room->publisher)
        sp_flow_control_restart(&room->publisher->pace, sp_channel_of_public(room)->cells);
}

void sp_segment_publisher_offer(sp_room *room, const sp_frame_info *label, sp_packet *frame) {
    sp_segment_publisher *publisher = room->publisher;
    if (!publisher || label->kind == SP_FIELD_VIEW) return;
    if (sp_flow_control_accept(&publisher->pace, label)) {
        add_pending(room);
        publisher->pending = sp_packet_retain(frame);
        publisher->pending_serial = label->serial;
    } else if (publisher->pending && label->kind == SP_KEYFRAME &&
               label->index == publisher->pace.current &&
               label->serial == publisher->pending_serial &&
               sp_segments_want_keyframe(publisher->segments, room->lobby->now)) {
        sp_packet_release(publisher->pending);
        publisher->pending = sp_packet_retain(frame);
    }
}

void sp_segment_publisher_add_demand(sp_room *room, sp_demand *demand) {
    sp_segment_publisher *publisher = room->publisher;
    if (!publisher) return;
    add_pending(room);
    sp_flow_control_add_demand(&publisher->pace, demand);
    if (sp_segments_want_keyframe(publisher->segments, room->lobby->now))
        demand->keyframes |= 1U << publisher->pace.wanted;
}

static void free_publisher(sp_segment_publisher **link) {
    sp_segment_publisher *publisher = *link;
    *link = publisher->next;
    sp_packet_release(publisher->pending);
    sp_segments_destroy(publisher->segments);
    free(publisher);
}

void sp_segment_publisher_destroy(sp_room *room) {
    sp_lobby *lobby = room->lobby;
    sp_segment_publisher *publisher = room->publisher;
    if (!publisher) return;
    add_pending(room);
    sp_segments_end(publisher->segments, lobby->now);
    publisher->ended = lobby->now;
    publisher->next = lobby->ended_broadcasts;
    lobby->ended_broadcasts = publisher;
    room->publisher = NULL;
}

void sp_segment_publisher_expire(sp_room *room) {
    const sp_lobby *lobby = room->lobby;
    if (!room->publisher) return;
    if (lobby->now - room->publisher->last_asked > LINGER_TIME)
        free_publisher(&room->publisher);
    else if (lobby->shutting_down && !room->live && !sp_spectator_delay_backlog(room->gallery))
        sp_segment_publisher_destroy(room);
}

bool sp_segment_publisher_is_watched(const sp_room *room) {
    return room->publisher && room->lobby->now - room->publisher->last_asked <= IDLE_TIME;
}

bool sp_segment_publisher_shows_result(const sp_room *room) {
    return room->publisher && room->lobby->now < room->publisher->result_until;
}

bool sp_segment_publisher_update_ended(sp_lobby *lobby) {
    for (sp_segment_publisher **link = &lobby->ended_broadcasts; *link;) {
        if (lobby->now - (*link)->ended > LINGER_TIME)
            free_publisher(link);
        else
            link = &(*link)->next;
    }
    return lobby->ended_broadcasts ||
           (lobby->shutting_down && sp_segment_publisher_has_viewers_behind(lobby));
}

void sp_segment_publisher_free_ended(sp_lobby *lobby) {
    while (lobby->ended_broadcasts)
        free_publisher(&lobby->ended_broadcasts);
}

bool sp_segment_publisher_has_viewers_behind(const sp_lobby *lobby) {
    const sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby)
        if (room->publisher && lobby->now < room->publisher->viewed_until) return true;
    for (const sp_segment_publisher *each = lobby->ended_broadcasts; each; each = each->next)
        if (lobby->now < each->viewed_until && lobby->now < each->ended + VIEWER_LAG) return true;
    return false;
}

/* The broadcasts of one maker's rooms, or of all. */
typedef struct {
    const sp_guard_slot *maker; /* or NULL */
    int count;
    sp_segment_publisher **spare; /* the one that has been dispensable for longest, or NULL */
    sp_time spare_since;
} slot_count;

static void count_slot(slot_count *slots, sp_segment_publisher **link) {
    const sp_segment_publisher *publisher = *link;
    if (!publisher || (slots->maker && publisher->maker != slots->maker)) return;
    slots->count++;
    sp_time since = publisher->ended == SP_NEVER ? publisher->last_asked + IDLE_TIME
                                                 : publisher->ended + CATCH_UP_TIME;
    if (since >= slots->spare_since) return;
    slots->spare = link;
    slots->spare_since = since;
}

/* Frees dispensable broadcasts until fewer than `limit` are left. Returns whether that was done. */
static bool free_slot(sp_lobby *lobby, const sp_guard_slot *maker, int limit) {
    for (;;) {
        slot_count slots = {.maker = maker, .spare_since = lobby->now};
        sp_room *room;
        TAILQ_FOREACH(room, &lobby->rooms, in_lobby)
            count_slot(&slots, &room->publisher);
        for (sp_segment_publisher **link = &lobby->ended_broadcasts; *link; link = &(*link)->next)
            count_slot(&slots, link);
        if (slots.count < limit || !slots.spare) return slots.count < limit;
        free_publisher(slots.spare);
    }
}

static bool maker_is_exempt(const sp_room *room) {
    const sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->guard == room->maker) return sp_connection_is_exempt(member);
    return false;
}

/* A persistent room gets its slot even past the limit. */
static bool claim_slot(sp_room *room) {
    sp_lobby *lobby = room->lobby;
    int limit = lobby->config.limits.max_broadcasts;
    if (room->maker && !maker_is_exempt(room) &&
        !free_slot(lobby, room->maker, sp_budget_share_of(limit)))
        return false;
    return free_slot(lobby, NULL, limit) || !room->maker;
}

static bool start(sp_room *room) {
    sp_lobby *lobby = room->lobby;
    sp_segments_config config = {0};
    lobby->services.random(lobby->services.context, &config.stream, sizeof config.stream);
    sp_segment_publisher *publisher = malloc(sizeof *publisher);
    sp_segments *segments = publisher ? sp_segments_create(&config, lobby->now) : NULL;
    if (!segments) {
        free(publisher);
        return false;
    }
    *publisher = (sp_segment_publisher){.segments = segments,
                                        .maker = room->maker,
                                        .ended = SP_NEVER,
                                        .pace = sp_flow_control_start(lobby->now)};
    SP_TEXT_SET(publisher->room_name, room->name);
    room->publisher = publisher;
    const sp_channel *screen = sp_channel_of_public(room);
    sp_flow_control_choose(&publisher->pace, spate_DETAIL_AUTO, screen->cells, lobby->now);
    sp_packet *briefing[] = {lobby->effects, screen->map, screen->timeline, screen->state,
                             screen->result};
    for (int i = 0; i < SP_COUNT(briefing); i++)
        sp_segment_publisher_show(room, briefing[i]);
    return true;
}

/* Returns whether the broadcast has the file. If not, only the page's `cache_control` counts. */
static bool serve_file(sp_segment_publisher *publisher, const char *file, sp_time now,
                       sp_page *page) {
    publisher->last_asked = now;
    sp_segment_answer answer = sp_segments_get(publisher->segments, file, now);
    *page = (sp_page){200, answer.type, answer.cache_control, answer.body};
    if (answer.body && strcmp(file, SP_SEGMENT_INDEX) != 0)
        publisher->viewed_until = now + VIEWER_LAG;
    return answer.body;
}

void sp_segment_publisher_page(sp_lobby *lobby, const char *path, sp_page *page) {
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : "";
    char name[SP_NAME_BYTES] = "";
    if (slash && slash - path < SP_NAME_BYTES) memcpy(name, path, (size_t)(slash - path));
    sp_room *room = name[0] ? sp_room_find(lobby, name) : NULL;
    if (room && !is_public(room)) room = NULL;
    bool starts =
        room && !room->publisher && !lobby->shutting_down && strcmp(file, SP_SEGMENT_INDEX) == 0;
    if (starts && !(claim_slot(room) && start(room))) {
        sp_page_say(page, 503,
                    "The server, or the room's address, has reached its limit of broadcasts.\n");
        return;
    }
    *page = (sp_page){0};
    if (room && room->publisher && serve_file(room->publisher, file, lobby->now, page)) return;
    for (sp_segment_publisher *each = lobby->ended_broadcasts; each; each = each->next)
        if (strcasecmp(each->room_name, name) == 0 && serve_file(each, file, lobby->now, page))
            return;
    const char *cache_control = page->cache_control;
    sp_page_say(page, 404,
                room || cache_control ? "There is no such segment.\n"
                                      : "There is no public room of that name.\n");
    if (cache_control) page->cache_control = cache_control;
}
