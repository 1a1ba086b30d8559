/* Tells a host where to play, and how to let friends in. */
#pragma once

#include "common/socket/tls_context.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>

void sp_print_startup_banner(const struct sockaddr_storage *bound, bool has_web_client,
                             const sp_tls_context *tls, bool arena, FILE *out);
