#include "server/accounts/accounts.h"

#include "server/accounts/moderation_record.h"
#include "server/accounts/name.h"

#include <stdlib.h>

static void load(sp_database *database, void *data) {
    sp_accounts *accounts = data;
    sp_bans_load(database, &accounts->bans);
    sp_forbidden_names_load(database, &accounts->forbidden_names);
    sp_account_index_load(database, &accounts->index);
}

sp_accounts *sp_accounts_create(sp_store *store) {
    sp_accounts *accounts = calloc(1, sizeof *accounts);
    if (accounts && sp_store_run_now(store, load, accounts))
        accounts->store = accounts->bans.store = accounts->forbidden_names.store = store;
    return accounts;
}

void sp_accounts_destroy(sp_accounts *accounts) {
    if (!accounts) return;
    sp_account_index_destroy(&accounts->index);
    sp_bans_destroy(&accounts->bans);
    free(accounts);
}

void sp_accounts_expire(sp_accounts *accounts, int64_t unix_time) {
    sp_bans_expire(&accounts->bans, unix_time);
    sp_moderation_record_expire(accounts->store);
}

bool sp_accounts_is_claimed(const sp_accounts *accounts, const char *name, int64_t account) {
    int64_t owner = sp_account_index_find(&accounts->index, name);
    return owner && owner != account;
}

bool sp_accounts_check_name(const sp_accounts *accounts, const char *name, int64_t account,
                            sp_error *error) {
    if (!sp_claimed_name_key(name))
        return sp_fail(error, "A name must have something in it that shows.");
    /* Or a moderator who bans the name would ban the network. */
    if (sp_network_parse(&(sp_network){0}, name))
        return sp_fail(error, "An account's name may not be an address.");
    if (sp_forbidden_names_include(&accounts->forbidden_names, name) &&
        !sp_account_index_role(&accounts->index, account))
        return sp_fail(error, "The name %s is not allowed on this server.", name);
    if (sp_accounts_is_claimed(accounts, name, account) || sp_bans_hold_name(&accounts->bans, name))
        return sp_fail(error, "Somebody has claimed the name %s, or one that looks like it.", name);
    return true;
}
