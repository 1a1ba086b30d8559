#include "server/accounts/account_index.h"

#include "common/base/numbers.h"
#include "common/text/text.h"
#include "server/accounts/name.h"

#include <stdlib.h>
#include <string.h>

/* Where the first name with this key is, or would go. */
static int place_of(const sp_account_index *index, int64_t key) {
    int low = 0;
    for (int high = index->count; low < high;) {
        int middle = (low + high) / 2;
        if (index->names[middle].name_key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool insert(sp_account_index *index, int place, sp_claimed_name claimed) {
    if (index->count == index->capacity) {
        int capacity = sp_min(2 * index->capacity + 1024, SP_MAX_ACCOUNTS);
        sp_claimed_name *grown = capacity > index->count
                                     ? realloc(index->names, (size_t)capacity * sizeof *grown)
                                     : NULL;
        if (!grown) return false;
        index->names = grown;
        index->capacity = capacity;
    }
    memmove(index->names + place + 1, index->names + place,
            (size_t)(index->count++ - place) * sizeof claimed);
    index->names[place] = claimed;
    return true;
}

static bool remove_name(sp_account_index *index, int64_t account) {
    for (int i = 0; i < index->count; i++) {
        if (index->names[i].account != account) continue;
        memmove(index->names + i, index->names + i + 1,
                (size_t)(--index->count - i) * sizeof *index->names);
        return true;
    }
    return false;
}

/* The staff's count if the account has no role. */
static int place_in_staff(const sp_account_index *index, int64_t account) {
    int place = 0;
    while (place < index->staff_count && index->staff[place].account != account)
        place++;
    return place;
}

void sp_account_index_load(sp_database *database, void *data) {
    sp_account_index *index = data;
    sqlite3_stmt *row = SP_QUERY(database, "SELECT name_key, id FROM accounts ORDER BY name_key");
    while (sp_next_row(database, row))
        if (!insert(index, index->count,
                    (sp_claimed_name){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)}))
            sp_database_fail(database, "its accounts do not fit in memory");
    index->last_account =
        SP_EXECUTE(database, "SELECT seq FROM sqlite_sequence WHERE name = 'accounts'");
    row = SP_QUERY(database, "SELECT id, name, role FROM accounts WHERE role > 0");
    while (sp_next_row(database, row))
        sp_account_index_set_role(index, sqlite3_column_int64(row, 0), sp_column_text(row, 1),
                                  (spate_Role)sqlite3_column_int(row, 2));
}

void sp_account_index_destroy(sp_account_index *index) {
    free(index->names);
}

int64_t sp_account_index_find(const sp_account_index *index, const char *name) {
    if (!index->count) return 0;
    int64_t key = (int64_t)sp_claimed_name_key(name);
    int place = place_of(index, key);
    return place < index->count && index->names[place].name_key == key ? index->names[place].account
                                                                       : 0;
}

bool sp_account_index_add(sp_account_index *index, int64_t account, const char *name) {
    int64_t key = (int64_t)sp_claimed_name_key(name);
    return insert(index, place_of(index, key), (sp_claimed_name){key, account});
}

void sp_account_index_rename(sp_account_index *index, int64_t account, const char *name) {
    if (remove_name(index, account)) sp_account_index_add(index, account, name);
    sp_account_index_set_role(index, account, name, sp_account_index_role(index, account));
}

void sp_account_index_remove(sp_account_index *index, int64_t account) {
    remove_name(index, account);
    sp_account_index_set_role(index, account, "", spate_ROLE_PLAYER);
}

spate_Role sp_account_index_role(const sp_account_index *index, int64_t account) {
    int place = place_in_staff(index, account);
    return place < index->staff_count ? index->staff[place].role : spate_ROLE_PLAYER;
}

bool sp_account_index_set_role(sp_account_index *index, int64_t account, const char *name,
                               spate_Role role) {
    int place = place_in_staff(index, account);
    if (role == spate_ROLE_PLAYER) {
        if (place < index->staff_count) index->staff[place] = index->staff[--index->staff_count];
        return true;
    }
    if (place == SP_MAX_STAFF) return false;
    index->staff_count += place == index->staff_count;
    index->staff[place] = (sp_staff_member){account, role};
    sp_text_copy(index->staff[place].name, SP_NAME_BYTES, name);
    return true;
}
