/* The record of who did what as a moderator. It is only in the store. */
#pragma once

#include "proto/spate.pb.h"
#include "server/store/store.h"

#include <jansson.h>

enum { SP_RECORD_DAYS = 90, SP_MAX_RECORD_ENTRIES = 100000 };

typedef struct {
    const char *name;
    spate_Role role;
    /* May be NULL. Called once the entry is stored, and so all that was asked of the store before
     * it; or at once if the store cannot be asked. It is not called for a forgotten asker. */
    void (*on_recorded)(void *asker, const char *action, bool stored);
    void *asker;
} sp_moderator;

/* For the network thread. `action` follows the name, as in "Ada banned Eve". `store` may be NULL.
 */
void sp_moderation_record_add(sp_store *store, const sp_moderator *moderator, const char *action);
void sp_moderation_record_expire(sp_store *store);

/* Inside a transaction: appends entries to the list, newest first, and returns how many there are
 * in all. */
int64_t sp_moderation_record_read(sp_database *database, json_t *list, int64_t skip, int count);

/* Stands in the record for an operator who has no account, whose name proves nothing. No account
 * can have so long a name. */
#define SP_TOKEN_BEARER "(an operator with the token)"
