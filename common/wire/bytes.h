/* A large `bytes` field of a message. Once decoded it points into the input, so it lasts only as
 * long as that does. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} sp_bytes;
