/* Moves particles at a stroke, between steps: for an army that escapes, one that comes back,
 * and those that enter or leave an arena. An army lands far from its enemies, with its cursor on
 * it. The total never changes. */
#pragma once

#include "server/engine/world/world.h"

/* Each particle keeps its health. */
void sp_relocate_army(sp_world *world, int team);

/* Lowers the largest of the payers' `sizes` to one level, by `total` in all or as much as leaves
 * each a particle. Returns how much that was. It does not touch the board. */
int sp_take_from_largest(int *sizes, sp_team_set payers, int total);

/* Gives every army the size in `sizes`, which add up to the world's particles. An army shrinks
 * evenly, and grows at its edge. Each of `arrivals` starts afresh elsewhere, in full health. */
void sp_resize_armies(sp_world *world, const int *sizes, sp_team_set arrivals);

/* Gives a beaten team the army that it started with, in full health. The largest armies are thinned
 * down to one size to pay for it, and none loses its last particle. */
void sp_respawn_army(sp_world *world, int team);
