/* The kind of room that plays matches, and what its host may ask of it. */
#pragma once

#include "server/room/internal.h"

/* Turns a new room into one. Returns false when memory runs out. */
bool sp_match_room_open(sp_room *room, const sp_room_plan *plan);
