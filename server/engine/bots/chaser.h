/* The bot that plays the benchmarks and the golden hash. A change here changes every figure. */
#pragma once

#include "server/engine/world/world.h"

/* Moves a hand, in subcells, for one tick. */
sp_point sp_chaser_move(sp_point hand, const sp_world *world, const sp_census *census, int team);
