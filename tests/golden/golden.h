/* Four short matches that between them use every rule, and the hash that they must come to on
 * every machine, compiler, instruction set and number of threads. If the hash has to change, the
 * rules have changed. */
#pragma once

#include "server/engine/world/world.h"

#define GOLDEN_HASH UINT64_C(0xbb1b9d47f51a8742)

uint64_t golden_hash(sp_simd simd, const sp_parallel *parallel);

/* The same for what release 1 did not have: joins, currents, deathmatch, handicaps, traits, and the
 * powers that act on a team's own army. */
#define SECOND_GOLDEN_HASH UINT64_C(0x5425accd452f5b5b)

uint64_t second_golden_hash(sp_simd simd, const sp_parallel *parallel);
