/* Puts the armies on an empty board. */
#pragma once

#include "server/engine/step/board.h"
#include "server/engine/world/arena.h"

/* Places `army_size` particles round each team's start. Returns false when memory runs out. */
bool sp_deploy(sp_board *board, const sp_arena *arena, const sp_point *starts, int army_size);
