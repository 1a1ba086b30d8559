/* Passes finished matches to the store, and its answers to the rooms that wait for them. */
#pragma once

#include "server/room/registry.h"

/* For SP_ROOM_MATCH_FINISHED. */
void sp_store_result(const sp_services *services, const sp_room_event *event);
