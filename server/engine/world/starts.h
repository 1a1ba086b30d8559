/* Starting places that are fair on any map, for any number of teams. */
#pragma once

#include "server/engine/field/field.h"

/* Picks one floor cell for each team. By distance along the floor they are far apart, each has
 * about as much floor nearest to it, and each is about as far from its nearest rival.
 * Distances go over joins and with currents, and no start is on a current if that can be helped.
 * Above SP_MAX_FAIR_TEAMS they are only spread evenly over the floor.
 * A map that has enough starts of its own gets those. */
bool sp_starts_choose(const sp_quadtree *tree, int teams, sp_point *starts, sp_error *error);
