/* All that the server holds in memory about people. It belongs to the network thread. */
#pragma once

#include "server/accounts/account_index.h"
#include "server/accounts/bans.h"
#include "server/accounts/forbidden_names.h"
#include "server/accounts/link_codes.h"

typedef struct {
    /* NULL if there is none, or it could not be read. Everybody is then a guest, and bans last only
     * as long as the process. */
    sp_store *store;
    sp_account_index index;
    sp_link_codes link_codes;
    sp_bans bans;
    sp_forbidden_names forbidden_names;
} sp_accounts;

/* Reads the store, which must have no thread yet, and may be NULL. Returns NULL when memory runs
 * out. */
sp_accounts *sp_accounts_create(sp_store *store);
void sp_accounts_destroy(sp_accounts *accounts); /* accepts NULL */

/* Forgets the bans that have ended, and the old part of the record. */
void sp_accounts_expire(sp_accounts *accounts, int64_t unix_time);

/* Whether this name, or one that looks like it, is another account's. `account` may be 0. */
bool sp_accounts_is_claimed(const sp_accounts *accounts, const char *name, int64_t account);

/* Whether the account may have this name. A new one is 0. */
bool sp_accounts_check_name(const sp_accounts *accounts, const char *name, int64_t account,
                            sp_error *error);
