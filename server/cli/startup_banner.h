/* Tells a host where to play, and how to let friends in. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>

void sp_print_startup_banner(const struct sockaddr_storage *bound, bool has_web_client, FILE *out);
