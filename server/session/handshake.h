/* The way in: a hello, and then joining a room. A client that fails at either is disconnected. */
#pragma once

#include "server/session/internal.h"

void sp_handshake_hello(sp_session *session, spate_Hello *hello);
void sp_handshake_join(sp_session *session, spate_Join *join);
