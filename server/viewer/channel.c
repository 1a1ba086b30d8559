#include "server/viewer/channel.h"

#include "common/base/prefetch.h"
#include "common/text/text.h"
#include "server/stream/match_messages.h"

#include <assert.h>
#include <stdlib.h>

/* To visit a crowd is mostly to wait for memory. So the audience, which is all but those who come
 * first, is asked for its demand in the same visit that gives it a frame. A frame of a rate that it
 * does not want passes it by, and a crowd is otherwise asked only now and then. */
enum { CROWD = 100, MAX_DEMAND_USES = 3 };

struct sp_channel {
    sp_publication *latest[SP_PUBLISH_CHAT];
    sp_packet *leaves; /* made when a field is first shown */
    TAILQ_HEAD(, sp_subscriber) subscribers;
    int count;
    sp_demand audience_demand;
    int demand_uses_left; /* until the audience must be asked again */
};

/* Takes over the packet, which may be NULL. */
static sp_publication *create_publication(sp_publication contents) {
    sp_publication *publication = contents.packet ? malloc(sizeof *publication) : NULL;
    if (publication)
        *publication = contents;
    else
        sp_packet_release(contents.packet);
    return publication;
}

static spate_RoomInfo summarise(const spate_Room *state) {
    spate_RoomInfo info = {.phase = state->phase,
                           .teams = state->seats_count,
                           .locked = state->locked,
                           .closed = state->closed,
                           .arena = state->arena,
                           .replay = state->replay};
    for (int team = 0; team < state->seats_count; team++)
        info.players += state->seats[team].member != 0;
    SP_TEXT_SET(info.name, state->name);
    SP_TEXT_SET(info.map, state->map);
    SP_TEXT_SET(info.broadcast, state->broadcast);
    return info;
}

/* People choose seats between matches, so they need to see them all. */
static bool leaves_out_seats(const spate_Room *state) {
    return state->team_count && (state->arena || (state->phase != spate_PHASE_LOBBY &&
                                                  state->phase != spate_PHASE_RESULT));
}

static sp_publication *publication_of_state(const spate_ServerMessage *message) {
    const spate_Room *state = &message->kind.room;
    sp_publication *publication = create_publication(
        (sp_publication){1, SP_PUBLISH_STATE, sp_packet_of(message), .summary = summarise(state)});
    if (!publication || !leaves_out_seats(state)) return publication;
    spate_ServerMessage brief = *message;
    brief.kind.room.seats_count = 0;
    publication->with_seats = publication->packet;
    publication->packet = sp_packet_of(&brief);
    publication->seats = sp_seat_table_create(state);
    if (publication->packet && publication->seats) return publication;
    sp_publication_release(publication);
    return NULL;
}

sp_publication *sp_publication_of(const spate_ServerMessage *message) {
    if (message->which_kind == spate_ServerMessage_room_tag) return publication_of_state(message);
    sp_publication contents = {1, SP_PUBLISH_CHAT, sp_packet_of(message)};
    switch (message->which_kind) {
    case spate_ServerMessage_result_tag: contents.kind = SP_PUBLISH_RESULT; break;
    case spate_ServerMessage_timeline_tag: contents.kind = SP_PUBLISH_TIMELINE; break;
    default: break;
    }
    return create_publication(contents);
}

sp_publication *sp_publication_of_map(const char *name, const sp_map *map) {
    return create_publication(
        (sp_publication){1, SP_PUBLISH_MAP, sp_describe_map(name, map), {map->width, map->height}});
}

sp_publication *sp_publication_retain(sp_publication *publication) {
    if (publication) publication->references++;
    return publication;
}

void sp_publication_release(sp_publication *publication) {
    if (!publication || --publication->references > 0) return;
    sp_packet_release(publication->packet);
    sp_packet_release(publication->with_seats);
    free(publication->seats);
    free(publication);
}

sp_channel *sp_channel_create(const sp_channel *like) {
    sp_channel *channel = calloc(1, sizeof *channel);
    if (!channel) return NULL;
    TAILQ_INIT(&channel->subscribers);
    for (int kind = 0; like && kind < SP_COUNT(like->latest); kind++)
        channel->latest[kind] = sp_publication_retain(like->latest[kind]);
    return channel;
}

void sp_channel_destroy(sp_channel *channel) {
    if (!channel) return;
    assert(TAILQ_EMPTY(&channel->subscribers));
    for (int kind = 0; kind < SP_COUNT(channel->latest); kind++)
        sp_publication_release(channel->latest[kind]);
    sp_packet_release(channel->leaves);
    free(channel);
}

static sp_point map_size(const sp_channel *channel) {
    const sp_publication *map = channel->latest[SP_PUBLISH_MAP];
    return map ? map->size : (sp_point){0};
}

void sp_channel_subscribe(sp_channel *channel, sp_subscriber *subscriber, bool first,
                          sp_publication *state) {
    const sp_channel *old = subscriber->channel;
    sp_channel_unsubscribe(subscriber);
    subscriber->channel = channel;
    subscriber->first = first;
    channel->count++;
    channel->demand_uses_left = 0;
    if (first)
        TAILQ_INSERT_HEAD(&channel->subscribers, subscriber, in_channel);
    else
        TAILQ_INSERT_TAIL(&channel->subscribers, subscriber, in_channel);
    if (old == channel) return;
    if (subscriber->ops->on_restart)
        subscriber->ops->on_restart(subscriber->context, map_size(channel));
    for (int kind = 0; kind < SP_COUNT(channel->latest); kind++) {
        sp_publication *latest = kind == SP_PUBLISH_STATE && state ? state : channel->latest[kind];
        if (latest && (kind == SP_PUBLISH_STATE || !old || old->latest[kind] != latest))
            subscriber->ops->on_publication(subscriber->context, latest);
    }
}

void sp_channel_unsubscribe(sp_subscriber *subscriber) {
    if (!subscriber->channel) return;
    TAILQ_REMOVE(&subscriber->channel->subscribers, subscriber, in_channel);
    subscriber->channel->count--;
    subscriber->channel = NULL;
}

static void keep(sp_channel *channel, sp_publication_kind kind, sp_publication *publication) {
    sp_publication_retain(publication);
    sp_publication_release(channel->latest[kind]);
    channel->latest[kind] = publication;
}

void sp_channel_publish(sp_channel *channel, sp_publication *publication) {
    if (!publication) return;
    if (publication->kind != SP_PUBLISH_CHAT) keep(channel, publication->kind, publication);
    if (publication->kind == SP_PUBLISH_STATE && publication->summary.phase != spate_PHASE_RESULT)
        keep(channel, SP_PUBLISH_RESULT, NULL);
    sp_subscriber *subscriber;
    TAILQ_FOREACH(subscriber, &channel->subscribers, in_channel)
        subscriber->ops->on_publication(subscriber->context, publication);
}

sp_publication *sp_channel_latest(const sp_channel *channel, sp_publication_kind kind) {
    return channel->latest[kind];
}

int sp_channel_cells(const sp_channel *channel) {
    return map_size(channel).x * map_size(channel).y;
}

void sp_channel_restart(sp_channel *channel) {
    sp_packet_release(channel->leaves);
    channel->leaves = NULL;
    channel->demand_uses_left = 0;
    sp_subscriber *subscriber;
    TAILQ_FOREACH(subscriber, &channel->subscribers, in_channel)
        if (subscriber->ops->on_restart)
            subscriber->ops->on_restart(subscriber->context, map_size(channel));
}

static sp_packet *encode_leaves(const sp_quadtree *tree) {
    enum { LEAF_BYTES = 5 };
    size_t size = (size_t)LEAF_BYTES * tree->leaf_count;
    uint8_t *bytes = malloc(size);
    if (!bytes) return NULL;
    uint8_t *out = bytes;
    for (const sp_leaf *leaf = tree->leaves; leaf < tree->leaves + tree->leaf_count; leaf++) {
        *out++ = (uint8_t)leaf->x;
        *out++ = (uint8_t)(leaf->x >> 8);
        *out++ = (uint8_t)leaf->y;
        *out++ = (uint8_t)(leaf->y >> 8);
        *out++ = (uint8_t)leaf->side;
    }
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_leaves_tag,
                                   .kind.leaves = {{bytes, size}}};
    sp_packet *packet = sp_packet_of(&message);
    free(bytes);
    return packet;
}

/* Gives them the cached frame too, unless that is NULL. */
static void visit_audience(sp_channel *channel, sp_frame_cache *cache, sp_shedding shedding) {
    sp_demand_clear(&channel->audience_demand);
    sp_subscriber *subscriber;
    TAILQ_FOREACH(subscriber, &channel->subscribers, in_channel) {
        const sp_subscriber *next = TAILQ_NEXT(subscriber, in_channel);
        if (next) sp_prefetch(next->context, next->ops->frame_bytes);
        if (next) __builtin_prefetch(TAILQ_NEXT(next, in_channel));
        if (subscriber->first || !subscriber->ops->on_frame) continue;
        if (cache) subscriber->ops->on_frame(subscriber->context, cache, channel->leaves);
        subscriber->ops->add_demand(subscriber->context, shedding, &channel->audience_demand);
    }
    channel->demand_uses_left = channel->count >= CROWD ? MAX_DEMAND_USES : 1;
}

static bool concerns_audience(const sp_channel *channel, const sp_coded_frame *frame) {
    for (int rate = 0; rate < SP_RATES; rate++)
        if (frame->rates[rate].levels && channel->audience_demand.levels[rate]) return true;
    return frame->field_count || !channel->demand_uses_left;
}

void sp_channel_publish_frame(sp_channel *channel, const sp_coded_frame *frame,
                              const sp_quadtree *tree, sp_shedding shedding) {
    if (frame->field_count && !channel->leaves) channel->leaves = encode_leaves(tree);
    sp_frame_cache cache = {frame};
    for (sp_subscriber *each = TAILQ_FIRST(&channel->subscribers); each && each->first;
         each = TAILQ_NEXT(each, in_channel))
        each->ops->on_frame(each->context, &cache, channel->leaves);
    if (concerns_audience(channel, frame)) visit_audience(channel, &cache, shedding);
    sp_frame_cache_clear(&cache);
}

void sp_channel_demand(sp_channel *channel, sp_shedding shedding, sp_demand *demand) {
    if (!channel->demand_uses_left) visit_audience(channel, NULL, shedding);
    channel->demand_uses_left--;
    sp_demand_copy(demand, &channel->audience_demand);
    for (sp_subscriber *each = TAILQ_FIRST(&channel->subscribers); each && each->first;
         each = TAILQ_NEXT(each, in_channel))
        each->ops->add_demand(each->context, shedding, demand);
}
