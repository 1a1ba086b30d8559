#pragma once

#include "server/admin/request.h"

/* Answers with how many results wait for the webhook, and with the server's own secret for it. */
void sp_admin_webhook(sp_admin_request *request);
