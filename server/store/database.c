#include "server/store/database.h"

#include "server/store/schema.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STATEMENTS = 256, BUSY_MILLISECONDS = 2000 };

/* A file up to this size is checked whole as it is opened. A larger one would delay the start. */
enum { MAX_CHECKED_BYTES = 32 << 20 };

struct sp_database {
    char *path;
    sqlite3 *connection; /* NULL until the file has been opened */
    int version;         /* that the file had */
    bool failed, syncs;
    atomic_bool damaged;
    sp_error fault;
    int64_t now;
    int statement_count;
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } statements[MAX_STATEMENTS];
};

void sp_database_fail(sp_database *database, const char *cause) {
    if (!database->failed) sp_error_set(&database->fault, "%.250s: %s", database->path, cause);
    database->failed = true;
}

static void note_damage(sp_database *database) {
    sp_database_fail(database, "the file is damaged, or is not Spate's. It is left as it is, and "
                               "nothing is stored. Stop the server, move its folder away, and put "
                               "a backup in a new one, if you have one.");
    database->damaged = true;
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
}

/* Returns whether all is still well. */
static bool check(sp_database *database, int code) {
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        note_damage(database);
    } else if (code == SQLITE_FULL) {
        sp_database_fail(database, "the disk is full. Nothing is stored until there is room.");
    } else if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
        bool is_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
        int number = is_system ? sqlite3_system_errno(database->connection) : 0;
        sp_error cause;
        sp_error_set(&cause, "%s%s%s.", sqlite3_errmsg(database->connection), number ? ": " : "",
                     number ? strerror(number) : "");
        sp_database_fail(database, cause.text);
    }
    return !database->failed;
}

static sqlite3_stmt *prepare(sp_database *database, const char *sql) {
    for (int i = 0; i < database->statement_count; i++)
        if (database->statements[i].sql == sql) return database->statements[i].statement;
    sqlite3_stmt *statement = NULL;
    if (!check(database, sqlite3_prepare_v3(database->connection, sql, -1,
                                            SQLITE_PREPARE_PERSISTENT, &statement, NULL)))
        return NULL;
    assert(database->statement_count < MAX_STATEMENTS);
    database->statements[database->statement_count].sql = sql;
    return database->statements[database->statement_count++].statement = statement;
}

static int bind_value(sqlite3_stmt *query, int place, const sp_value *value) {
    switch (value->type) {
    case SQLITE_INTEGER: return sqlite3_bind_int64(query, place, value->integer);
    case SQLITE_FLOAT: return sqlite3_bind_double(query, place, value->real);
    case SQLITE_TEXT: return sqlite3_bind_text(query, place, value->bytes, -1, SQLITE_TRANSIENT);
    default:
        return sqlite3_bind_blob64(query, place, value->bytes, (sqlite3_uint64)value->integer,
                                   SQLITE_TRANSIENT);
    }
}

sqlite3_stmt *sp_database_query(sp_database *database, const char *sql, const sp_value *values,
                                int count) {
    sqlite3_stmt *query = database->failed ? NULL : prepare(database, sql);
    if (!query) return NULL;
    assert(count == sqlite3_bind_parameter_count(query));
    sqlite3_reset(query);
    for (int i = 0; i < count; i++)
        check(database, bind_value(query, i + 1, &values[i]));
    return query;
}

bool sp_next_row(sp_database *database, sqlite3_stmt *query) {
    if (database->failed) return false;
    int code = sqlite3_step(query);
    return check(database, code) && code == SQLITE_ROW;
}

const char *sp_column_text(sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

int64_t sp_database_finish(sp_database *database, sqlite3_stmt *query) {
    if (!sp_next_row(database, query)) return 0;
    int64_t first = sqlite3_column_int64(query, 0);
    while (sp_next_row(database, query)) {
    }
    return first;
}

int64_t sp_database_now(const sp_database *database) {
    return database->now;
}

/* For pragmas, many of which take effect as they are prepared, and so cannot be kept. */
static bool execute(sp_database *database, const char *sql) {
    return !database->failed &&
           check(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

static void disconnect(sp_database *database) {
    while (database->statement_count)
        sqlite3_finalize(database->statements[--database->statement_count].statement);
    sqlite3_close(database->connection);
    database->connection = NULL;
}

/* Only reads. A file with no tables is new. */
static void inspect(sp_database *database) {
    database->version = (int)SP_EXECUTE(database, "PRAGMA user_version");
    bool is_ours = SP_EXECUTE(database, "PRAGMA application_id") == SP_APPLICATION_ID;
    if (!is_ours &&
        (SP_EXECUTE(database, "SELECT count(*) FROM sqlite_schema") || database->version))
        note_damage(database);
    if (database->version > SP_SCHEMA_VERSION)
        sp_database_fail(database, "a later release of Spate wrote this. Run that release, or "
                                   "choose another folder with --data.");
    int64_t bytes =
        SP_EXECUTE(database, "PRAGMA page_count") * SP_EXECUTE(database, "PRAGMA page_size");
    if (bytes <= MAX_CHECKED_BYTES &&
        SP_EXECUTE(database, "SELECT quick_check != 'ok' FROM pragma_quick_check(1)"))
        note_damage(database);
}

static bool open_file(sp_database *database) {
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (check(database, sqlite3_open_v2(database->path, &database->connection, flags, NULL))) {
        sqlite3_busy_timeout(database->connection, BUSY_MILLISECONDS);
        inspect(database);
    }
    database->syncs = true;
    if (execute(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                          "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                          "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 8000000") &&
        database->version < SP_SCHEMA_VERSION)
        check(database, sp_schema_migrate(database->connection, database->version));
    if (database->failed) disconnect(database);
    return !database->failed;
}

sp_database *sp_database_open(const char *path, sp_error *error) {
    sp_database *database = calloc(1, sizeof *database);
    if (database) database->path = strdup(path);
    if (!database || !database->path) {
        free(database);
        return sp_out_of_memory(error);
    }
    if (open_file(database) || database->damaged || database->version <= SP_SCHEMA_VERSION)
        return database;
    *error = database->fault;
    sp_database_close(database);
    return NULL;
}

void sp_database_close(sp_database *database) {
    if (!database) return;
    disconnect(database);
    free(database->path);
    free(database);
}

const sp_error *sp_database_fault(const sp_database *database) {
    return database->failed ? &database->fault : NULL;
}

bool sp_database_is_damaged(const sp_database *database) {
    return database->damaged;
}

bool sp_database_transact(sp_database *database, sp_transaction *run, void *data, int64_t now,
                          bool syncs) {
    if (database->damaged) return false;
    database->failed = false;
    if (!database->connection && !open_file(database)) return false;
    if (syncs != database->syncs &&
        execute(database, syncs ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL"))
        database->syncs = syncs;
    database->now = now;
    SP_EXECUTE(database, "BEGIN");
    run(database, data);
    for (int i = 0; i < database->statement_count; i++)
        sqlite3_reset(database->statements[i].statement);
    SP_EXECUTE(database, "COMMIT");
    if (!sqlite3_get_autocommit(database->connection))
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    return !database->failed;
}
