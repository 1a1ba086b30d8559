/* A `spate serve` of the window's own, on loopback: for a replay, or for a game with no network. */
#pragma once

#include "common/os/endpoint.h"

#include <sys/types.h>

/* `file` is the replay, or NULL. Returns its process once it listens. Otherwise it returns 0 and
 * the status to exit with; `error` is then empty if the server has said what is wrong by itself. */
pid_t sp_local_server_start(const char *file, sp_endpoint *endpoint, int *status, sp_error *error);
void sp_local_server_stop(pid_t server);
