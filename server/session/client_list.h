/* Lets the layers above look at who is connected. */
#pragma once

#include "server/session/session.h"

/* Visits each client that has said hello, the oldest first. */
void sp_session_pool_visit(const sp_session_pool *pool,
                           void (*visit)(void *context, const sp_client *client), void *context);
