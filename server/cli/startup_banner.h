/* Tells a host where to play, and how to let friends in. */
#pragma once

#include "server/net/server.h"

#include <stdio.h>

/* `everywhere` is whether the server listens on every interface. */
void sp_print_startup_banner(const sp_server *server, bool everywhere, bool has_web_client,
                             FILE *out);
