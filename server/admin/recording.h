#pragma once

#include "server/admin/request.h"

/* Answers with the signed name of one of the server's recordings. */
void sp_admin_recording(sp_admin_request *request);
