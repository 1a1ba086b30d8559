/* Decides how strong each team is in a tick, and the result. */
#pragma once

#include "server/engine/world/world.h"

/* Sets each team's hits, vulnerability and speed for the coming tick. */
void sp_update_strengths(sp_world *world);

sp_world_result sp_referee_judge(const sp_world *world);
