/* The armies that a bot takes notice of. They are few, so a thought costs no more in a crowd. */
#pragma once

#include "server/engine/bots/perception.h"

enum { SP_NEAR_FOES = 8, SP_NEAR_FRIENDS = 4 /* with its own */ };

/* The team itself, and the enemies and allies whose edges lie nearest to its core. In a match with
 * no more teams than that, they are all of them, beaten or not. */
sp_team_set sp_find_neighbours(const sp_glimpse *armies, const sp_world *world, int team);
