/* A host's kicks and mutes. They fall on the member's address too, so that joining again does not
 * undo them, and they reach somebody who wrote a line and left. */
#pragma once

#include "server/lobby/state.h"

bool sp_moderation_kick(const sp_connection *host, uint32_t number, sp_error *error);
bool sp_moderation_mute(const sp_connection *host, const spate_Mute *wish, sp_error *error);

/* Mutes a newcomer whose address was muted, and dismisses one whose address was kicked. */
bool sp_moderation_admit(sp_connection *newcomer, sp_room *room);
