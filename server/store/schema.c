#include "server/store/schema.h"

#include "common/base/embedded.h"

#include <stdlib.h>

extern const sp_embedded SP_SCHEMA_FILES[];

/* Frees `sql`, which is from sqlite3_mprintf. */
static int execute(sqlite3 *connection, char *sql) {
    int code = sql ? sqlite3_exec(connection, sql, NULL, NULL, NULL) : SQLITE_NOMEM;
    sqlite3_free(sql);
    return code;
}

int sp_schema_migrate(sqlite3 *connection, int version) {
    int code = sqlite3_exec(connection, "BEGIN IMMEDIATE", NULL, NULL, NULL);
    for (int step = version + 1; step <= SP_SCHEMA_VERSION; step++)
        for (const sp_embedded *file = SP_SCHEMA_FILES; file->name && code == SQLITE_OK; file++)
            if (strtol(file->name, NULL, 10) == step)
                code = execute(connection, sqlite3_mprintf("%.*s", (int)file->size, file->bytes));
    if (code != SQLITE_OK) return code;
    return execute(connection,
                   sqlite3_mprintf("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                                   SP_APPLICATION_ID, SP_SCHEMA_VERSION));
}
