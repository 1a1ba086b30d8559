/* The state of a room that has seats, as its members are told it. */
#pragma once

#include "server/room/internal.h"

/* As `sp_room_kind.describe`. */
bool sp_room_describe_match(const sp_room *room, spate_Room *state);
