/* Reads a client's bytes as messages, and hands each to the part of the lobby that deals with it.
 */
#pragma once

#include "server/lobby/state.h"

void sp_dispatch_receive(sp_connection *connection, sp_bytes input);
