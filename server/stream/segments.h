/* Turns a room's messages into files that any HTTP cache can serve: numbered segments that never
 * change, init segments with the map and the effects, and a small index. docs/replay-format.md
 * gives the format. The caller supplies the time. It belongs to one thread. */
#pragma once

#include "common/base/numbers.h"
#include "common/wire/packet.h"

#include <stdbool.h>

#define SP_SEGMENT_INDEX "index.json"

enum { SP_SEGMENTS_VERSION = 2, SP_SEGMENT_MS = 2000, SP_SEGMENT_NAME_BYTES = 64 };

typedef struct sp_segments sp_segments;

typedef struct {
    /* Goes into every name but the index's. Draw it at random each time, or a cache will answer
     * with another room's files, or those from before a restart. */
    uint64_t stream;
    /* The oldest segments go to keep within these; 0 gives 32 MiB, and five minutes. */
    size_t max_bytes;
    int max_segments;
    uint32_t first; /* the number to start from, for a part of a replay */
    /* May be NULL. Is shown each file but the index, as soon as it is whole, and is taken to keep
     * them: the index then lists them all. */
    void (*on_file)(void *context, const char *name, const sp_packet *body);
    void *context;
} sp_segments_config;

/* Returns NULL when memory runs out. */
sp_segments *sp_segments_create(const sp_segments_config *config, sp_time now);
void sp_segments_destroy(sp_segments *segments); /* accepts NULL */

/* Give it all that one spectator gets from joining on, one message a packet. So every frame is a
 * keyframe or follows the one before. It keeps Map, Effects, Timeline, Room, Frame, ChatLine and
 * Result, and passes over the rest. It may hold the packet. */
void sp_segments_add(sp_segments *segments, sp_packet *packet, sp_time now);

/* While this is true, send the next keyframe in place of its delta. If none comes, nothing breaks:
 * the segment starts with the last keyframe and every frame since, and is larger for it. */
bool sp_segments_want_keyframe(const sp_segments *segments, sp_time now);

/* Closes the last segment, and makes the index say that no more will come. */
void sp_segments_end(sp_segments *segments, sp_time now);

typedef struct {
    sp_packet *body;           /* NULL means 404; otherwise the caller releases it */
    const char *type;          /* for Content-Type */
    const char *cache_control; /* for a 404 too */
} sp_segment_answer;

/* `name` is the last part of the path, and may be anything. There is no timer to run: this and
 * `sp_segments_add` close the segments that are due. */
sp_segment_answer sp_segments_get(sp_segments *segments, const char *name, sp_time now);
