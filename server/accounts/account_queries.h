/* Accounts and their devices in the store. Each function is an `sp_transaction` whose data is an
 * `sp_account_query`. */
#pragma once

#include "common/base/limits.h"
#include "common/proof/proof.h"
#include "server/store/database.h"

#include <jansson.h>

enum { SP_MAX_DEVICES = 16 };

typedef struct {
    int64_t account;
    sp_device_id device;
    char name[SP_NAME_BYTES];
    spate_Role role;
    uint32_t visitor; /* who asked */

    /* The answer. `name` and these two are the account's, afterwards. */
    int devices, rating;
    const char *refusal; /* why nothing was changed, fit to show; or NULL */
    json_t *bans;        /* which an export is to include; the asker releases it */
    char *document;      /* of an export, as JSON; the asker frees it */
} sp_account_query;

/* Sets `account` to the device's, or to 0. */
void sp_account_find(sp_database *database, void *data);

void sp_account_create(sp_database *database, void *data);
void sp_account_rename(sp_database *database, void *data);
void sp_account_set_role(sp_database *database, void *data);
void sp_account_add_device(sp_database *database, void *data);
void sp_account_remove_other_devices(sp_database *database, void *data);
void sp_account_export(sp_database *database, void *data);
void sp_account_delete(sp_database *database, void *data);

/* Indexed by `spate_Role`, and ends with NULL. */
extern const char *const SP_ROLE_NAMES[];
