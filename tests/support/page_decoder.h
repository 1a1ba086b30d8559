/* A second decoder of snapshots, written from docs/snapshots.md to test that page. It uses nothing
 * of common/snapshot. Pictures are `width` by `height` bytes, with no margin. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int detail, width, height;
    uint8_t *blocks;
} page_picture;

/* Turns the old picture into the new. For a keyframe, empty it first. */
void page_decode(page_picture *picture, const uint8_t *bytes, size_t size);
uint32_t page_checksum(const page_picture *picture);
