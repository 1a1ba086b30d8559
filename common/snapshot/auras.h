/* A map's permanent auras on the wire: runs in reading order, each a byte of length, from 1 to
 * 255, and a byte of aura. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns the size; with `output` NULL it only measures. */
size_t sp_auras_encode(const uint8_t *auras, size_t cells, uint8_t *output);

/* Returns false unless the runs cover exactly `cells`. The auras may be of unknown kinds. */
bool sp_auras_decode(const uint8_t *input, size_t size, uint8_t *auras, size_t cells);
