/* The list of a room's members that its hosts get. */
#pragma once

#include "server/lobby/state.h"

void sp_roster_send_if_due(sp_room *room);
