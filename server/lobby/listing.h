/* What the server offers to a client that need not be in a room. */
#pragma once

#include "server/lobby/state.h"

/* Returns NULL when memory runs out. */
sp_packet *sp_listing_welcome(const sp_lobby *lobby);

void sp_listing_maps(sp_connection *connection, uint32_t skip);
void sp_listing_rooms(sp_connection *connection);
void sp_listing_recordings(sp_connection *connection, uint32_t skip);
