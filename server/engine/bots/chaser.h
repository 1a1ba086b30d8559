/* The bot that plays the benchmarks and the golden hash. A change here changes every figure. */
#pragma once

#include "server/engine/world/world.h"

/* Moves a pointer, in subcells, for one tick. */
sp_point sp_chaser_move(sp_point pointer, const sp_world *world, const sp_census *census, int team);
