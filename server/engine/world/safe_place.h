/* Finds the place that is farthest, along the floor, from some teams' particles.
 * A finder belongs to one thread. The tree must outlive it. */
#pragma once

#include "server/engine/step/board.h"

typedef struct sp_place_finder sp_place_finder;

/* It borrows the solver. Returns NULL when memory runs out. */
sp_place_finder *sp_place_finder_create(const sp_quadtree *tree, sp_solver *solver);
void sp_place_finder_destroy(sp_place_finder *finder);

/* It keeps away from `enemies`, and `chance` breaks ties. It avoids currents
 * and the map's harmful ground if there is any other. Allocates nothing. */
sp_point sp_safe_place(sp_place_finder *finder, const sp_board *board, sp_team_set enemies,
                       uint64_t chance);
