#include "common/snapshot/auras.h"

#include <string.h>

size_t sp_auras_encode(const uint8_t *auras, size_t cells, uint8_t *output) {
    size_t size = 0;
    for (size_t cell = 0, run; cell < cells; cell += run, size += 2) {
        run = 1;
        while (run < UINT8_MAX && cell + run < cells && auras[cell + run] == auras[cell])
            run++;
        if (!output) continue;
        output[size] = (uint8_t)run;
        output[size + 1] = auras[cell];
    }
    return size;
}

bool sp_auras_decode(const uint8_t *input, size_t size, uint8_t *auras, size_t cells) {
    size_t cell = 0;
    for (size_t i = 0; i + 1 < size; cell += input[i], i += 2) {
        if (input[i] > cells - cell) return false;
        memset(auras + cell, input[i + 1], input[i]);
    }
    return cell == cells && size % 2 == 0;
}
