/* The record of who did what as a moderator. It is only in the store. */
#pragma once

#include "server/store/store.h"

#include <jansson.h>

enum { SP_RECORD_DAYS = 90, SP_MAX_RECORD_ENTRIES = 100000 };

/* For the network thread. `action` follows the name, as in "Ada banned Eve". Both accept NULL. */
void sp_moderation_record_add(sp_store *store, const char *moderator, const char *action);
void sp_moderation_record_expire(sp_store *store);

/* Inside a transaction: appends entries to the list, newest first, and returns how many there are
 * in all. */
int64_t sp_moderation_record_read(sp_database *database, json_t *list, int64_t skip, int count);

/* Stands in the record for an operator who has no account, whose name proves nothing. */
#define SP_TOKEN_BEARER "(the operator's token)"
