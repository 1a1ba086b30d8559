/* Follows a stream of snapshots, through changes of detail and view, and holds what it shows. */
#pragma once

#include "common/base/error.h"
#include "common/snapshot/picture.h"

#include <stddef.h>

/* Starts zeroed but for the map's size. Callers may read the members above the line. */
typedef struct {
    int map_width, map_height;
    sp_picture picture;  /* at the frame's detail; without blocks until the first frame */
    sp_picture overview; /* the whole map, coarse; without blocks while `picture` shows it all */
    /* ---------- */
    struct sp_region *picture_regions, *overview_regions;
} sp_snapshot_reader;

typedef struct {
    int detail;
    const uint8_t *bytes;
    size_t size;
    uint32_t checksum;
} sp_snapshot;

/* After a failure the reader is reset. */
bool sp_snapshot_read(sp_snapshot_reader *reader, const sp_snapshot *snapshot, sp_error *error);

/* Frees the pictures. The reader can go on from the next keyframe. */
void sp_snapshot_reader_reset(sp_snapshot_reader *reader);
