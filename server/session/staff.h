/* What moderators and operators do to the whole server, from a client or from `spate admin`.
 * Each action holds at once, is passed on to the store, and is put on the record. */
#pragma once

#include "server/accounts/moderation_record.h"
#include "server/session/session.h"

/* Carries out a message from `AddBan` to `LockRoom`. `outcome` gets the error, or else what was
 * done, in words that follow the moderator's name. */
bool sp_staff_act(sp_session_pool *pool, const sp_moderator *moderator,
                  spate_ClientMessage *message, sp_error *outcome);
