/* Passes a room's messages and frames on to one audience, and keeps the latest of each kind of
 * message for those who subscribe later. It belongs to the network thread. */
#pragma once

#include "server/stream/feed.h"
#include "server/viewer/seat_table.h"

#include <sys/queue.h>

typedef struct sp_channel sp_channel;

/* In the order in which a new subscriber gets them. Chat is not kept. */
typedef enum {
    SP_PUBLISH_MAP,
    SP_PUBLISH_TIMELINE,
    SP_PUBLISH_STATE,
    SP_PUBLISH_RESULT,
    SP_PUBLISH_CHAT
} sp_publication_kind;

/* An encoded message, with what others need to know of it. It lives until its last release. */
typedef struct {
    int references;
    sp_publication_kind kind;
    sp_packet *packet;
    sp_point size;          /* of a map */
    spate_RoomInfo summary; /* of a state */
    /* Both are NULL but for a state whose `packet` leaves out the seats. */
    sp_seat_table *seats;
    sp_packet *with_seats;
} sp_publication;

/* Takes a Timeline, Room, Result or ChatLine. Both return NULL when memory runs out. */
sp_publication *sp_publication_of(const spate_ServerMessage *message);
sp_publication *sp_publication_of_map(const char *name, const sp_map *map);

/* Both accept NULL. */
sp_publication *sp_publication_retain(sp_publication *publication);
void sp_publication_release(sp_publication *publication);

/* What viewers give up because the server is short of time. Zeroed, that is nothing. */
typedef struct {
    int level;                            /* the finest that `auto` may give a spectator */
    bool slows_players, slows_spectators; /* to 30 frames a second */
    bool strict;                          /* `level` holds for spectators who chose a detail too */
} sp_shedding;

/* No function may subscribe or unsubscribe anybody. All but the first may be NULL together. */
typedef struct {
    void (*on_publication)(void *context, sp_publication *publication);
    /* The streams start again, on a map of this size. */
    void (*on_restart)(void *context, sp_point map_size);
    /* `leaves` is the quadtree that the frame's fields are drawn on. */
    void (*on_frame)(void *context, sp_frame_cache *cache, sp_packet *leaves);
    void (*add_demand)(void *context, sp_shedding shedding, sp_demand *demand);
    size_t frame_bytes; /* how much of the context those two use, which is fetched ahead */
} sp_subscriber_ops;

/* Its owner sets `ops` and `context`, and zeroes the rest. */
typedef struct sp_subscriber {
    const sp_subscriber_ops *ops;
    void *context;
    sp_channel *channel;
    bool first;
    TAILQ_ENTRY(sp_subscriber) in_channel;
} sp_subscriber;

/* It starts with what `like` has, unless that is NULL. Returns NULL when memory runs out. */
sp_channel *sp_channel_create(const sp_channel *like);
void sp_channel_destroy(sp_channel *channel); /* accepts NULL; it must have no subscribers */

/* Moves the subscriber here, and sends it what it lacks, with `state` in place of the channel's
 * unless that is NULL. Those who subscribe as `first` must take frames, and get each before the
 * others. */
void sp_channel_subscribe(sp_channel *channel, sp_subscriber *subscriber, bool first,
                          sp_publication *state);
void sp_channel_unsubscribe(sp_subscriber *subscriber);

/* Does nothing with NULL. */
void sp_channel_publish(sp_channel *channel, sp_publication *publication);
sp_publication *sp_channel_latest(const sp_channel *channel,
                                  sp_publication_kind kind); /* or NULL */
int sp_channel_cells(const sp_channel *channel);

/* For a new match. */
void sp_channel_restart(sp_channel *channel);

/* `tree` is the match's. */
void sp_channel_publish_frame(sp_channel *channel, const sp_coded_frame *frame,
                              const sp_quadtree *tree, sp_shedding shedding);

/* Fills `demand` with what the subscribers want next. A crowd's wishes may be two calls old. */
void sp_channel_demand(sp_channel *channel, sp_shedding shedding, sp_demand *demand);
