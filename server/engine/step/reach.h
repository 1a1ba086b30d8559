/* Finds the tiles that each army can be in during the next few steps. A step takes a team at most
 * one cell farther, whether by moving or by converting. */
#pragma once

#include "server/engine/step/board.h"

enum { SP_REACH = 4 };

/* `sets` has a set of tiles for each team, one after another. Each gets every tile within SP_REACH
 * cells of one of the team's particles, over joins too. */
void sp_board_reach(const sp_board *board, sp_tiles tiles, int teams, uint64_t *sets);
