/* Moves particles at a stroke, between steps: for an army that escapes, and one that comes back.
 * The army lands far from its enemies, with its cursor on it. The total never changes. */
#pragma once

#include "server/engine/world/world.h"

/* Each particle keeps its health. */
void sp_relocate_army(sp_world *world, int team);

/* Gives a beaten team the army that it started with, in full health. The largest armies are thinned
 * down to one size to pay for it, and none loses its last particle. */
void sp_respawn_army(sp_world *world, int team);
