/* The commands of `spate admin` that ban people, and look after accounts. */
#pragma once

#include "common/options/options.h"
#include "server/admin/request.h"

extern const sp_option SP_ADMIN_BAN_OPTIONS[];

void sp_admin_ban(sp_admin_request *request);
void sp_admin_unban(sp_admin_request *request);
void sp_admin_bans(sp_admin_request *request);
void sp_admin_grant(sp_admin_request *request);
void sp_admin_link(sp_admin_request *request);
