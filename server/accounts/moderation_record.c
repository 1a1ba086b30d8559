#include "server/accounts/moderation_record.h"

#include "common/base/limits.h"
#include "common/text/text.h"

typedef struct {
    char moderator[SP_NAME_BYTES];
    char action[sizeof(sp_error)];
    void (*on_recorded)(void *asker, const char *action, bool stored);
} entry;

static void write_entry(sp_database *database, void *data) {
    const entry *added = data;
    int64_t id = SP_EXECUTE(
        database,
        "INSERT INTO moderation_record (time, moderator, action) VALUES (?, ?, ?) RETURNING id",
        SP_INTEGER(sp_database_now(database)), SP_TEXT(added->moderator), SP_TEXT(added->action));
    SP_EXECUTE(database, "DELETE FROM moderation_record WHERE id <= ?",
               SP_INTEGER(id - SP_MAX_RECORD_ENTRIES));
}

static void on_written(void *asker, void *data, const sp_error *fault) {
    const entry *added = data;
    if (asker && added->on_recorded) added->on_recorded(asker, added->action, !fault);
}

void sp_moderation_record_add(sp_store *store, const sp_moderator *moderator, const char *action) {
    entry added = {.on_recorded = moderator->on_recorded};
    sp_text_copy(added.moderator, sizeof added.moderator, moderator->name);
    sp_text_copy(added.action, sizeof added.action, action);
    sp_store_job job = {write_entry, on_written, moderator->asker, &added, sizeof added};
    if (!sp_store_ask(store, &job)) on_written(job.asker, &added, &(sp_error){""});
}

static void delete_old(sp_database *database, void *unused) {
    (void)unused;
    SP_EXECUTE(database, "DELETE FROM moderation_record WHERE time < ?",
               SP_INTEGER(sp_database_now(database) - (int64_t)SP_RECORD_DAYS * 86400));
}

void sp_moderation_record_expire(sp_store *store) {
    sp_store_ask(store, &(sp_store_job){delete_old, .low_priority = true});
}

int64_t sp_moderation_record_read(sp_database *database, json_t *list, int64_t skip, int count) {
    sqlite3_stmt *row = SP_QUERY(
        database,
        "SELECT time, moderator, action FROM moderation_record ORDER BY id DESC LIMIT ? OFFSET ?",
        SP_INTEGER(count), SP_INTEGER(skip));
    while (sp_next_row(database, row))
        json_array_append_new(
            list, json_pack("{sI ss ss}", "time", (json_int_t)sqlite3_column_int64(row, 0),
                            "moderator", sp_column_text(row, 1), "action", sp_column_text(row, 2)));
    return SP_EXECUTE(database, "SELECT count(*) FROM moderation_record");
}
