/* What the server offers to a client that need not be in a room. */
#pragma once

#include "server/session/internal.h"

/* Returns NULL when memory runs out. */
sp_packet *sp_listing_welcome(const sp_game_context *game);

void sp_listing_maps(const sp_session *session, uint32_t skip);
void sp_listing_rooms(const sp_session *session);
void sp_listing_recordings(const sp_session *session, uint32_t skip);
