/* `sp_hash` built for AVX2, which takes less time from 240 bytes on. Only `hash.c` calls it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t sp_hash_avx2(const void *bytes, size_t size, uint64_t seed);
