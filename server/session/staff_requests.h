/* Answers the clients of the server's staff: their actions, and the lists that they read. */
#pragma once

#include "server/session/internal.h"

/* Returns false, having done nothing, if the message is not one that only the staff may send. */
bool sp_staff_request(sp_session *session, spate_ClientMessage *message);
