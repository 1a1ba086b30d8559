/* The sending side of one client: its queue, its pings, and which frames its link can carry.
 * A viewer knows packets, not rooms. It belongs to the network thread, as its pool does.
 *
 * No call frees a viewer. One that is disconnected only stops sending, and waits in its pool until
 * its owner takes it from there and destroys it.
 *
 * A write costs the same whatever its size. So on a busy server everything for a spectator waits
 * for a few frames and goes as one write, and only a few such batches are written at a time. */
#pragma once

#include "server/viewer/channel.h"
#include "server/viewer/outbox.h"

typedef struct sp_viewer sp_viewer;
typedef struct sp_viewer_pool sp_viewer_pool;

/* Returns true if the socket took the whole packet. Otherwise the callee retains the packet,
 * finishes it later, and then reports that the socket is writable; no write comes in between. */
typedef bool sp_write_function(void *socket, sp_packet *packet);

typedef struct {
    int64_t bytes_sent, frames_sent, skips;
} sp_viewer_counts;

/* `now` is the owner's clock, and must outlive the pool. Returns NULL when memory runs out. */
sp_viewer_pool *sp_viewer_pool_create(sp_write_function *write, const sp_time *now);
void sp_viewer_pool_destroy(sp_viewer_pool *pool);
sp_viewer_counts sp_viewer_pool_counts(const sp_viewer_pool *pool);

/* Spectators get this many frames more with each write. */
void sp_viewer_pool_set_batch(sp_viewer_pool *pool, int frames);

/* Writes a few of the batches that are due. */
void sp_viewer_pool_flush(sp_viewer_pool *pool);
sp_time sp_viewer_pool_next_flush(const sp_viewer_pool *pool); /* or SP_NEVER */

/* The owner of a viewer that was disconnected, once for each, or NULL. */
void *sp_viewer_pool_take_closed(sp_viewer_pool *pool);

/* Returns NULL when memory runs out. */
sp_viewer *sp_viewer_create(sp_viewer_pool *pool, void *socket, void *owner);

/* Writes a batch that is still waiting, if there is a goodbye to follow it. */
void sp_viewer_destroy(sp_viewer *viewer);

/* Returns false if the packet was dropped. A NULL packet means that memory ran out. */
bool sp_viewer_send(sp_viewer *viewer, sp_packet *packet, sp_delivery delivery);
void sp_viewer_send_message(sp_viewer *viewer, const spate_ServerMessage *message,
                            sp_delivery delivery);

/* Sends a `Notice`. Returns false, for the caller that rejects a request with it. */
SP_PRINTF(3, 4)
bool sp_viewer_notify(sp_viewer *viewer, spate_Reason reason, const char *format, ...);

/* Only the first call counts. With REASON_UNKNOWN there is no goodbye. Returns false. */
SP_PRINTF(3, 4)
bool sp_viewer_disconnect(sp_viewer *viewer, spate_Reason reason, const char *format, ...);

/* Why it was disconnected, or NULL while it is not. */
const spate_Goodbye *sp_viewer_goodbye(const sp_viewer *viewer);

void sp_viewer_on_writable(sp_viewer *viewer);
void sp_viewer_on_pong(sp_viewer *viewer, uint32_t number);

/* Pings, and disconnects a client that is stalled, or that has sent nothing for `silence_time`. */
void sp_viewer_update(sp_viewer *viewer, sp_time last_input, sp_time silence_time);

/* Only spectators are batched, and only players keep their detail under load. Players are the
 * last to lose the fast rate. */
typedef enum {
    SP_VIEWER_BROWSING,
    SP_VIEWER_SPECTATOR,
    SP_VIEWER_HOST,
    SP_VIEWER_PLAYER
} sp_viewer_role;
void sp_viewer_set_role(sp_viewer *viewer, sp_viewer_role role);

/* The team that it steers, or none if that is negative. */
void sp_viewer_set_team(sp_viewer *viewer, int team);

/* For a client of version 1, which knows no match with more teams than a frame lists. From then on
 * such a room's state disconnects it, as `sp_viewer_check_teams` does before returning false. */
void sp_viewer_limit_teams(sp_viewer *viewer);
bool sp_viewer_check_teams(sp_viewer *viewer, int teams);

/* The first two return false if there is no such value. Any view is good: it is clipped. */
bool sp_viewer_set_detail(sp_viewer *viewer, spate_Detail detail);
bool sp_viewer_set_frame_rate(sp_viewer *viewer, spate_FrameRate frame_rate);
void sp_viewer_set_view(sp_viewer *viewer, const spate_View *view);
bool sp_viewer_wants_pictures(const sp_viewer *viewer);

/* Asks for a team's field, or for none with a negative team. */
void sp_viewer_show_field(sp_viewer *viewer, int team);

sp_subscriber *sp_viewer_subscriber(sp_viewer *viewer);

typedef struct {
    sp_time lag; /* the round trip, or the age of the unanswered ping if that is more */
    int64_t queued_bytes;
    bool blocked; /* packets wait because the socket is full */
    bool behind;  /* it is skipping frames */
} sp_viewer_status;
sp_viewer_status sp_viewer_status_of(const sp_viewer *viewer);
