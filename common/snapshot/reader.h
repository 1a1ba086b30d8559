/* Follows a stream of snapshots, through changes of detail, and holds its newest picture. */
#pragma once

#include "common/base/error.h"
#include "common/snapshot/picture.h"

#include <stddef.h>

/* Starts zeroed but for the map's size. Until the first keyframe, `picture.blocks` is NULL. */
typedef struct {
    int map_width, map_height;
    sp_picture picture, spare;
} sp_snapshot_reader;

typedef struct {
    int detail;
    bool keyframe;
    const uint8_t *bytes;
    size_t size;
    uint32_t checksum;
} sp_snapshot;

bool sp_snapshot_read(sp_snapshot_reader *reader, const sp_snapshot *snapshot, sp_error *error);

/* Frees the pictures. The reader can go on from the next keyframe. */
void sp_snapshot_reader_reset(sp_snapshot_reader *reader);
