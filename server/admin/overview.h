/* The commands that look at the server, and `say`. */
#pragma once

#include "server/admin/request.h"

void sp_admin_status(sp_admin_request *request);
void sp_admin_rooms(sp_admin_request *request);
void sp_admin_players(sp_admin_request *request);
void sp_admin_say(sp_admin_request *request);
