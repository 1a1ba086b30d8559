/* Hashes of states and pictures. They catch faults, not forgery. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* XXH3, 64 bits. To hash several pieces, pass each hash as the seed of the next. */
uint64_t sp_hash(const void *bytes, size_t size, uint64_t seed);
