/* One moment of a match, encoded once for all its viewers: the parts from which each viewer's
 * `Frame` is joined. It belongs to one thread at a time, with its packets. */
#pragma once

#include "common/wire/packet.h"
#include "server/replay/byte_buffer.h"
#include "server/stream/capture.h"

enum { SP_MAX_BANDS = 12 }; /* the parts of a stream that threads can encode at once */

/* What one stream coded. A region's entries are valid only if it is in the matching set. */
typedef struct {
    sp_box all; /* the map's regions */
    sp_region_set with_delta, with_key;
    sp_coded_region *deltas, *keys; /* for all, row by row */
    int band_count;
    sp_byte_buffer bands[SP_MAX_BANDS]; /* hold the entries' bytes */
    sp_coded_region entries[];
} sp_coded_stream;

typedef struct {
    struct {
        uint32_t levels; /* a bit for each; none if this rate has no frame now */
        uint32_t serial; /* one more in each frame; a delta is from the serial before */
        bool still;      /* nothing has moved since that */
        int frames_per_second;
        sp_coded_stream *streams[SP_PICTURE_LEVELS];
    } rates[SP_RATES];
    int field_count;
    struct {
        int team;
        sp_packet *packet;
    } fields[SP_FIELDS_IN_A_FRAME];
    int region_count;   /* that were encoded */
    size_t size;        /* the memory that it holds, roughly */
    spate_Frame shared; /* what is the same for every viewer, and the centres; it comes last */
} sp_coded_frame;

void sp_coded_frame_destroy(sp_coded_frame *frame); /* accepts NULL */

/* Whether it has all that a viewer needs for `wanted`, who has the frame before of `held`.
 * That is NULL, or of the same stream. */
bool sp_coded_frame_covers(const sp_coded_frame *frame, const sp_selection *wanted,
                           const sp_selection *held);

/* The next two are only for what it covers. Returns NULL when memory runs out. In a match with
 * standings, `named` gets the teams that the packet names. */
sp_packet *sp_coded_frame_join(const sp_coded_frame *frame, const sp_selection *wanted,
                               const sp_selection *held, sp_team_set *named);

/* About the size of that packet. */
size_t sp_coded_frame_measure(const sp_coded_frame *frame, const sp_selection *wanted,
                              const sp_selection *held);

/* Whether a viewer who has the frame before of this selection has its picture already. */
bool sp_coded_frame_repeats(const sp_coded_frame *frame, const sp_selection *held);
