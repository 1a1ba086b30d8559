#include "server/http/segment_publisher.h"

#include "common/text/text.h"
#include "server/stream/segments.h"
#include "server/viewer/quality.h"

#include <stdlib.h>
#include <strings.h>

#define LINGER_TIME (300 * SP_SECOND)  /* as far as a viewer can rewind */
#define IDLE_TIME (60 * SP_SECOND)     /* after which its slot may go to another room */
#define CATCH_UP_TIME (30 * SP_SECOND) /* the same, for a broadcast that has ended */
#define VIEWER_LAG (3 * SP_SEGMENT_MS * SP_MILLISECOND)
#define RESULT_TIME (5 * SP_SECOND)
#define UPDATE_GAP (SP_SECOND / 2)

typedef struct sp_segment_publisher {
    sp_segment_publishers *all;
    struct sp_segment_publisher *next;
    sp_room *room; /* NULL once the broadcast has ended */
    sp_room_broadcast broadcast;
    char room_name[SP_NAME_BYTES];
    const sp_address_budget *maker; /* NULL for a persistent room */
    sp_segments *segments;
    sp_time last_asked, ended;
    sp_time viewed_until; /* a viewer who was fetching segments may want more until then */
    sp_selection wanted;
    sp_feed feed;
} publisher;

static void on_publication(void *context, sp_publication *publication) {
    publisher *self = context;
    if (publication->kind == SP_PUBLISH_RESULT)
        self->broadcast.result_until = self->all->now + RESULT_TIME;
    sp_packet *packet = publication->with_seats ? publication->with_seats : publication->packet;
    sp_segments_add(self->segments, packet, self->all->now);
}

/* A broadcast has what a viewer with a good link gets who asks for nothing in particular. */
static void on_restart(void *context, sp_point map_size) {
    publisher *self = context;
    sp_quality quality = {0};
    sp_quality_set_map(&quality, map_size);
    self->wanted = sp_quality_select(&quality, quality.step);
    self->feed = (sp_feed){0};
}

static void on_frame(void *context, sp_frame_cache *cache, sp_packet *leaves) {
    publisher *self = context;
    (void)leaves;
    if (sp_segments_want_keyframe(self->segments, self->all->now) &&
        sp_coded_frame_covers(cache->frame, &self->wanted, NULL))
        self->feed = (sp_feed){0};
    sp_packet *packet = sp_feed_next(&self->feed, &self->wanted, cache);
    if (packet) sp_segments_add(self->segments, packet, self->all->now);
}

static void add_demand(void *context, sp_shedding shedding, sp_demand *demand) {
    publisher *self = context;
    (void)shedding;
    sp_feed_add_demand(&self->feed, &self->wanted, demand);
    if (sp_segments_want_keyframe(self->segments, self->all->now))
        sp_demand_add(demand, &self->wanted, NULL);
}

static void on_end(void *context) {
    publisher *self = context;
    sp_segments_end(self->segments, self->all->now);
    self->ended = self->all->now;
    self->room = NULL;
}

static void free_publisher(publisher **link) {
    publisher *self = *link;
    *link = self->next;
    if (self->room) sp_room_set_broadcast(self->room, NULL);
    sp_segments_destroy(self->segments);
    free(self);
}

sp_time sp_segment_publishers_update(sp_segment_publishers *all, sp_time now) {
    all->now = now;
    for (publisher **link = &all->first; *link;) {
        if (now - ((*link)->room ? (*link)->last_asked : (*link)->ended) > LINGER_TIME)
            free_publisher(link);
        else
            link = &(*link)->next;
    }
    return all->first ? now + UPDATE_GAP : SP_NEVER;
}

bool sp_segment_publishers_have_viewers_behind(const sp_segment_publishers *all) {
    for (const publisher *each = all->first; each; each = each->next)
        if (all->now < each->viewed_until && (each->room || all->now < each->ended + VIEWER_LAG))
            return true;
    return false;
}

/* Frees the broadcasts that have been unused for longest, of one maker's rooms or with NULL of all,
 * until fewer than `limit` are left. Returns whether that could be done. */
static bool free_slot(sp_segment_publishers *all, const sp_address_budget *maker, int limit) {
    for (;;) {
        int count = 0;
        publisher **spare = NULL;
        sp_time spare_since = all->now;
        for (publisher **link = &all->first; *link; link = &(*link)->next) {
            if (maker && (*link)->maker != maker) continue;
            count++;
            sp_time since =
                (*link)->room ? (*link)->last_asked + IDLE_TIME : (*link)->ended + CATCH_UP_TIME;
            if (since >= spare_since) continue;
            spare = link;
            spare_since = since;
        }
        if (count < limit || !spare) return count < limit;
        free_publisher(spare);
    }
}

/* A persistent room gets its slot even past the limit. */
static bool claim_slot(sp_segment_publishers *all, const sp_room_info *room, int limit) {
    if (room->maker && !room->maker_is_exempt &&
        !free_slot(all, room->maker, sp_budget_share_of(limit)))
        return false;
    return free_slot(all, NULL, limit) || !room->maker;
}

static bool start(sp_segment_publishers *all, const sp_lobby_status *lobby, sp_room *room) {
    static const sp_subscriber_ops OPS = {on_publication, on_restart, on_frame, add_demand};
    sp_room_info info = sp_room_info_of(room);
    if (!claim_slot(all, &info, lobby->game->config.limits.max_broadcasts)) return false;
    sp_segments_config config = {0};
    lobby->game->services.random(lobby->game->services.context, &config.stream,
                                 sizeof config.stream);
    publisher *self = malloc(sizeof *self);
    sp_segments *segments = self ? sp_segments_create(&config, all->now) : NULL;
    if (!segments) {
        free(self);
        return false;
    }
    *self = (publisher){.all = all,
                        .next = all->first,
                        .room = room,
                        .broadcast = {{&OPS, self}, .on_end = on_end},
                        .maker = info.maker,
                        .segments = segments};
    all->first = self;
    SP_TEXT_SET(self->room_name, info.name);
    if (lobby->game->effects) sp_segments_add(segments, lobby->game->effects, all->now);
    sp_room_set_broadcast(room, &self->broadcast);
    return true;
}

/* Returns whether the broadcast has the file. If not, only the page's `cache_control` counts. */
static bool serve_file(publisher *self, const char *file, sp_page *page) {
    sp_time now = self->all->now;
    self->last_asked = now;
    self->broadcast.watched_until = now + IDLE_TIME;
    sp_segment_answer answer = sp_segments_get(self->segments, file, now);
    *page = (sp_page){200, answer.type, answer.cache_control, answer.body};
    if (answer.body && strcmp(file, SP_SEGMENT_INDEX) != 0) self->viewed_until = now + VIEWER_LAG;
    return answer.body;
}

void sp_segment_publishers_answer(sp_segment_publishers *all, const sp_lobby_status *lobby,
                                  const char *path, sp_page *page) {
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : "";
    char name[SP_NAME_BYTES] = "";
    if (slash && slash - path < SP_NAME_BYTES) memcpy(name, path, (size_t)(slash - path));
    sp_room *room = name[0] ? sp_room_registry_find(lobby->rooms, name) : NULL;
    if (room && !sp_room_info_of(room).is_public) room = NULL;
    bool starts = room && !sp_room_info_of(room).broadcast && !lobby->shutting_down &&
                  strcmp(file, SP_SEGMENT_INDEX) == 0;
    if (starts && !start(all, lobby, room)) {
        sp_page_set_text(
            page, 503, "The server, or the room's address, has reached its limit of broadcasts.\n");
        return;
    }
    *page = (sp_page){0};
    for (publisher *each = all->first; each; each = each->next)
        if ((each->room ? each->room == room : strcasecmp(each->room_name, name) == 0) &&
            serve_file(each, file, page))
            return;
    const char *cache_control = page->cache_control;
    sp_page_set_text(page, 404,
                     room || cache_control ? "There is no such segment.\n"
                                           : "There is no public room of that name.\n");
    if (cache_control) page->cache_control = cache_control;
}
