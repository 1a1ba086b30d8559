/* Decides the leader's advantage and the result, from the sizes of the armies. */
#pragma once

#include "server/engine/world/world.h"

/* Sets the force of each team's hits for the coming tick. */
void sp_update_attack(sp_world *world);

sp_world_result sp_referee_judge(const sp_world *world);
