/* Passes a match's frames on to the viewers who can use them. */
#pragma once

#include "server/lobby/state.h"

/* Sends all that the room's match has queued, and then tells it what the viewers want next. */
void sp_fanout(sp_room *room, sp_channel *screen);
