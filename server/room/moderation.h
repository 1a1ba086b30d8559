/* A host's kicks, mutes and lock. The first two fall on the person and on the address, so that
 * joining again does not undo them, and they reach somebody who wrote a line and left. */
#pragma once

#include "server/room/internal.h"

bool sp_moderation_kick(const sp_member *host, const spate_Kick *request, sp_error *error);
bool sp_moderation_mute(const sp_member *host, const spate_Mute *request, sp_error *error);
bool sp_moderation_lock(const sp_member *host, bool locked, sp_error *error);

/* Whether taking the member's seat now could change how the match ends. */
bool sp_moderation_sways_match(const sp_member *target);

/* Takes a member, who may be away, out of the room for good. */
void sp_moderation_remove(sp_member *target, const char *why);
