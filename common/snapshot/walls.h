/* A map's walls on the wire: the lengths of its runs of wall and floor in turn, starting with
 * wall, in reading order, each as a base-128 varint. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `floor` has 1 for floor and 0 for wall. Returns the size; with `output` NULL it only measures. */
size_t sp_walls_encode(const uint8_t *floor, size_t cells, uint8_t *output);

/* Returns false unless the runs cover exactly `cells`. */
bool sp_walls_decode(const uint8_t *input, size_t size, uint8_t *floor, size_t cells);
