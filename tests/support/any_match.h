/* Matches in which a seed draws the map, the rules, the seats and every input. They use no bot and
 * no default, so they stay the same from release to release. */
#pragma once

#include "tests/support/maps.h"

/* Joins, currents, deathmatch, powers, traits and handicaps are each on or off by chance. */
void open_any_match(ground *place, uint64_t seed);

/* The same with up to SP_MAX_TEAMS teams. Two in three are arenas, with any starters and sides. */
void open_any_crowd(ground *place, uint64_t seed);

/* The inputs follow from the world's state alone. */
void play_any_tick(sp_world *world, const sp_parallel *parallel);

/* A hash of the world after every tick. */
uint64_t hash_any_match(sp_setup setup, sp_simd simd, const sp_parallel *parallel, int ticks);
