/* Records matches from their rooms' events. */
#pragma once

#include "server/replay/recorder_ops.h"
#include "server/room/room.h"

/* Does nothing if the server records nothing. */
void sp_record_room_event(const sp_recorder_ops *ops, const sp_room_event *event);
