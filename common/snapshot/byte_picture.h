#pragma once
#include "common/snapshot/picture.h"
#include <stddef.h>
typedef struct {
    int detail, width, height, stride;
    uint8_t *blocks;
} sp_byte_picture;
enum { SP_PICTURE_TILE = 8 };
size_t sp_byte_encode(const sp_byte_picture *before, const sp_byte_picture *now, uint8_t *output,
                      size_t capacity);
void sp_byte_decode(const sp_byte_picture *before, sp_byte_picture *now, const uint8_t *input,
                    size_t size);
