/* The commands that act on the server's process. */
#pragma once

#include "server/admin/request.h"

void sp_admin_reload(sp_admin_request *request);
void sp_admin_restart(sp_admin_request *request);
