/* A host's kicks and mutes. They fall on the member's address too, so that joining again does not
 * undo them, and they reach somebody who wrote a line and left. */
#pragma once

#include "server/room/internal.h"

bool sp_moderation_kick(const sp_member *host, uint32_t number, sp_error *error);
bool sp_moderation_mute(const sp_member *host, const spate_Mute *request, sp_error *error);
