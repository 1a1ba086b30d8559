#include "server/accounts/account_queries.h"

#include "common/text/text.h"
#include "server/accounts/history.h"
#include "server/accounts/name.h"

#define DEVICE(query) SP_BLOB((query)->device.bytes, sizeof(query)->device.bytes)

const char *const SP_ROLE_NAMES[] = {"player", "moderator", "operator", NULL};

static int64_t account_of_device(sp_database *database, const sp_account_query *query) {
    return SP_EXECUTE(database, "SELECT account FROM devices WHERE id = ?", DEVICE(query));
}

/* Returns false if there is no such account. */
static bool read_account(sp_database *database, sp_account_query *query) {
    sqlite3_stmt *row = SP_QUERY(database,
                                 "SELECT name, (SELECT count(*) FROM devices WHERE account = ?1) "
                                 "FROM accounts WHERE id = ?1",
                                 SP_INTEGER(query->account));
    if (!sp_next_row(database, row)) {
        query->refusal = "That account has been deleted.";
        return false;
    }
    sp_text_copy(query->name, sizeof query->name, sp_column_text(row, 0));
    query->devices = sqlite3_column_int(row, 1);
    query->rating = sp_rating_read(database, query->account);
    return true;
}

static bool check_device_is_new(sp_database *database, sp_account_query *query) {
    if (account_of_device(database, query)) query->refusal = "This device has an account already.";
    return !query->refusal;
}

static bool check_name_is_free(sp_database *database, sp_account_query *query) {
    if (SP_EXECUTE(database, "SELECT id FROM accounts WHERE name_key = ? AND id != ?",
                   SP_INTEGER(sp_claimed_name_key(query->name)), SP_INTEGER(query->account)))
        query->refusal = "Somebody has just claimed that name.";
    return !query->refusal;
}

static void insert_device(sp_database *database, sp_account_query *query) {
    SP_EXECUTE(database, "INSERT INTO devices (id, account, added) VALUES (?, ?, ?)", DEVICE(query),
               SP_INTEGER(query->account), SP_INTEGER(sp_database_now(database)));
    read_account(database, query);
}

void sp_account_find(sp_database *database, void *data) {
    sp_account_query *query = data;
    query->account = account_of_device(database, query);
    if (query->account)
        read_account(database, query);
    else
        query->rating = sp_rating_read(database, 0);
}

void sp_account_create(sp_database *database, void *data) {
    sp_account_query *query = data;
    if (!check_device_is_new(database, query) || !check_name_is_free(database, query)) return;
    SP_EXECUTE(database, "INSERT INTO accounts (id, name, name_key, created) VALUES (?, ?, ?, ?)",
               SP_INTEGER(query->account), SP_TEXT(query->name),
               SP_INTEGER(sp_claimed_name_key(query->name)), SP_INTEGER(sp_database_now(database)));
    insert_device(database, query);
}

void sp_account_rename(sp_database *database, void *data) {
    sp_account_query *query = data;
    if (!check_name_is_free(database, query)) return;
    SP_EXECUTE(database, "UPDATE accounts SET name = ?, name_key = ? WHERE id = ?",
               SP_TEXT(query->name), SP_INTEGER(sp_claimed_name_key(query->name)),
               SP_INTEGER(query->account));
    read_account(database, query);
}

void sp_account_set_role(sp_database *database, void *data) {
    sp_account_query *query = data;
    SP_EXECUTE(database, "UPDATE accounts SET role = ? WHERE id = ?", SP_INTEGER(query->role),
               SP_INTEGER(query->account));
    read_account(database, query);
}

void sp_account_add_device(sp_database *database, void *data) {
    sp_account_query *query = data;
    if (!check_device_is_new(database, query) || !read_account(database, query)) return;
    if (query->devices < SP_MAX_DEVICES)
        insert_device(database, query);
    else
        query->refusal = "That account has as many devices as it may. Remove the others first.";
}

void sp_account_remove_other_devices(sp_database *database, void *data) {
    sp_account_query *query = data;
    /* Two devices that remove each other at once must not leave the account with none. */
    if (account_of_device(database, query) != query->account) {
        query->refusal = "This device has been removed from the account.";
        return;
    }
    SP_EXECUTE(database, "DELETE FROM devices WHERE account = ? AND id != ?",
               SP_INTEGER(query->account), DEVICE(query));
    read_account(database, query);
}

void sp_account_export(sp_database *database, void *data) {
    sp_account_query *query = data;
    if (!read_account(database, query)) return;
    json_t *devices = json_array();
    sqlite3_stmt *row = SP_QUERY(
        database, "SELECT lower(hex(id)), added FROM devices WHERE account = ? ORDER BY added",
        SP_INTEGER(query->account));
    while (sp_next_row(database, row))
        json_array_append_new(devices, json_pack("{ss sI}", "id", sp_column_text(row, 0), "added",
                                                 (json_int_t)sqlite3_column_int64(row, 1)));
    json_int_t created = SP_EXECUTE(database, "SELECT created FROM accounts WHERE id = ?",
                                    SP_INTEGER(query->account));
    json_t *document =
        json_pack("{ss ss sI so sO}", "name", query->name, "role", SP_ROLE_NAMES[query->role],
                  "created", created, "devices", devices, "bans", query->bans);
    json_object_update_new(document, sp_history_export(database, query->account));
    query->document = json_dumps(document, JSON_COMPACT);
    json_decref(document);
    if (!query->document) sp_database_fail(database, "out of memory.");
}

void sp_account_delete(sp_database *database, void *data) {
    const sp_account_query *query = data;
    sp_history_erase(database, query->account);
    SP_EXECUTE(database, "DELETE FROM accounts WHERE id = ?", SP_INTEGER(query->account));
}
