/* What must be known of accounts without waiting for the store: which names are claimed, and who
 * has a role. It is read from the store once, and its owner then changes both alike.
 * It belongs to the network thread. */
#pragma once

#include "common/base/limits.h"
#include "server/accounts/identity.h"
#include "server/store/database.h"

enum { SP_MAX_ACCOUNTS = 2000000, SP_MAX_STAFF = 256 };

typedef struct {
    int64_t name_key, account;
} sp_claimed_name;

typedef struct {
    int64_t account;
    spate_Role role;
    char name[SP_NAME_BYTES];
} sp_staff_member;

/* Starts zeroed. */
typedef struct {
    sp_claimed_name *names; /* in order of key */
    int count, capacity;
    int64_t last_account; /* no id is ever given twice */
    sp_staff_member staff[SP_MAX_STAFF];
    int staff_count;
} sp_account_index;

/* An `sp_transaction`, whose data is what it fills. */
void sp_account_index_load(sp_database *database, void *data);
void sp_account_index_destroy(sp_account_index *index);

/* The account that has claimed this name or one that looks like it, or 0. */
int64_t sp_account_index_find(const sp_account_index *index, const char *name);

/* Returns false if it is full, or memory runs out. */
bool sp_account_index_add(sp_account_index *index, int64_t account, const char *name);
void sp_account_index_rename(sp_account_index *index, int64_t account, const char *name);
void sp_account_index_remove(sp_account_index *index, int64_t account);

spate_Role sp_account_index_role(const sp_account_index *index, int64_t account);

/* Returns false if the staff is full. */
bool sp_account_index_set_role(sp_account_index *index, int64_t account, const char *name,
                               spate_Role role);
