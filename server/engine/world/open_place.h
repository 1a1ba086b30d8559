/* Finds room for armies in a crowd: few particles and walls near by, and no large army.
 * It works on a coarse grid, as the crow flies, and costs far less than `sp_safe_place`.
 * A finder belongs to one thread. */
#pragma once

#include "server/engine/step/board.h"

typedef struct sp_open_places sp_open_places;

/* Returns NULL when memory runs out. Nothing else here allocates. */
sp_open_places *sp_open_places_create(const sp_quadtree *tree);
void sp_open_places_destroy(sp_open_places *places);

/* Samples the board. `armies` has each team's size. */
void sp_open_places_survey(sp_open_places *places, const sp_board *board, const int *armies,
                           int teams);

/* The best floor cell for an army of this size, which counts as being there until the next survey.
 * It avoids currents and harmful ground if there is any other. `chance` breaks ties. */
sp_point sp_open_places_take(sp_open_places *places, int size, uint64_t chance);
