/* A second decoder of snapshots, written from docs/snapshots.md to test that page. It uses nothing
 * of common/snapshot but the text of model.c. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct page_decoder page_decoder;

page_decoder *page_decoder_create(int map_width, int map_height);
void page_decoder_destroy(page_decoder *decoder);

/* Reads the next frame, and gives the checksum of what it then shows. Returns false if the page
 * says to refuse it, whatever its checksum; then the decoder is fit only to be destroyed. */
bool page_decode(page_decoder *decoder, int detail, const uint8_t *bytes, size_t size,
                 uint32_t *checksum);

typedef struct {
    int owner, shade;
} page_block;

/* A block of the last frame's first layer, or of its overview. It is empty outside that layer. */
page_block page_block_at(const page_decoder *decoder, bool overview, int x, int y);
