/* The way in: a hello, and then joining a room. A client that fails at either is dismissed. */
#pragma once

#include "server/lobby/state.h"

#define SP_MAIN_ROOM "main"

/* Each returns whether the client got in. */
bool sp_handshake_hello(sp_connection *connection, spate_Hello *hello);
bool sp_handshake_join(sp_connection *connection, spate_Join *join);
