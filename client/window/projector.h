/* A `spate serve --replay` of the window's own, on loopback. */
#pragma once

#include "common/base/endpoint.h"

#include <sys/types.h>

/* Returns its process once it listens. Otherwise it returns 0 and the status to exit with; `error`
 * is then empty if the server has said what is wrong by itself. */
pid_t sp_projector_start(const char *file, sp_endpoint *endpoint, int *status, sp_error *error);
void sp_projector_stop(pid_t projector);
