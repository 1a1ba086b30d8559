/* One viewer's run of frames. It remembers what the viewer holds, and so picks from each coded
 * frame the parts that the viewer can decode. It belongs to one thread. */
#pragma once

#include "server/stream/coded_frame.h"

enum { SP_CACHED_PACKETS = 64 };

/* The packets that were joined from one coded frame, so that viewers who need the same share one.
 * It starts zeroed but for `frame`, which must outlive it. */
typedef struct {
    const sp_coded_frame *frame;
    uint64_t used;     /* a bit for each entry */
    sp_team_set named; /* by the packet that was last lent, if the frame has standings */
    struct sp_cached_packet {
        uint64_t key, focus_key;
        sp_packet *packet;
        sp_team_set named;
    } entries[SP_CACHED_PACKETS];
} sp_frame_cache;

void sp_frame_cache_clear(sp_frame_cache *cache);

/* Starts zeroed. Zero it again whenever a packet that it gave does not reach the viewer. */
typedef struct {
    bool holds;
    sp_selection held;
    uint32_t serial; /* of the frame that the viewer has it from */
} sp_feed;

/* A viewer keeps to what it holds until what it wants has been encoded, so it asks for both. */
void sp_feed_add_demand(const sp_feed *feed, const sp_selection *wanted, sp_demand *demand);

/* The viewer's next `Frame`, or NULL if this coded frame has nothing for it. The packet is lent
 * until the cache is next used. */
sp_packet *sp_feed_next(sp_feed *feed, const sp_selection *wanted, sp_frame_cache *cache);
