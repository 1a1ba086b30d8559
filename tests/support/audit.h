/* Remembers what every tick's board looked like, to check the frames that clients decode later. */
#pragma once

#include "common/snapshot/picture.h"
#include "proto/spate.pb.h"
#include "server/engine/world/world.h"

enum { AUDIT_SLOTS = 1 << 17, AUDIT_REGION_SLOTS = 1 << 21 };

/* Starts zeroed. */
typedef struct {
    uint64_t seen[AUDIT_SLOTS]; /* a hash set, of ticks with their armies */
    sp_time since[AUDIT_SLOTS];
    int count;
    uint32_t regions[AUDIT_REGION_SLOTS]; /* another, of what each region showed at those ticks */
    int region_count;
    int exact_frames;   /* that were compared with a board */
    int partial_frames; /* those of them that showed only a part of it */
} audit;

/* Requires that the board holds the armies, and that they add up to what the match began with. */
void audit_world(audit *checked, const sp_world *world, sp_time now);

/* Requires that some world had these armies at this tick, and at detail 1 this picture in
 * its area. Returns when that first was. */
sp_time audit_frame(audit *checked, const spate_Frame *frame, const sp_picture *picture);

/* The bytes that this process has allocated and not freed. */
size_t heap_bytes(void);
