#include "common/snapshot/walls.h"

#include <string.h>

size_t sp_walls_encode(const uint8_t *floor, size_t cells, uint8_t *output) {
    size_t size = 0;
    for (size_t cell = 0, kind = 0; cell < cells; kind ^= 1) {
        const uint8_t *other = memchr(floor + cell, !kind, cells - cell);
        size_t run = other ? (size_t)(other - floor) - cell : cells - cell;
        cell += run;
        do {
            if (output) output[size] = (uint8_t)(run % 128 + (run >= 128 ? 128 : 0));
            size++;
            run /= 128;
        } while (run);
    }
    return size;
}

bool sp_walls_decode(const uint8_t *input, size_t size, uint8_t *floor, size_t cells) {
    size_t cell = 0;
    size_t run = 0;
    int shift = 0;
    int kind = 0;
    for (size_t i = 0; i < size; i++) {
        run |= (size_t)(input[i] % 128) << shift;
        shift += 7;
        if (run > cells - cell || (input[i] >= 128 && shift == 28)) return false;
        if (input[i] >= 128) continue;
        memset(floor + cell, kind, run);
        cell += run;
        kind ^= 1;
        run = 0;
        shift = 0;
    }
    return cell == cells && shift == 0;
}
