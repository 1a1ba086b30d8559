/* One SQLite connection, with its schema. It belongs to one thread at a time.
 *
 * Errors are sticky: after one, every query does nothing and gives no rows, and the transaction is
 * rolled back. So a job need not check each step. A file that is found damaged is never written
 * to again. */
#pragma once

#include "common/base/error.h"

#include <sqlite3.h>
#include <stdint.h>

typedef struct sp_database sp_database;

/* Makes the file if it is missing, and brings its schema up to date. `path` may be ":memory:".
 * If that fails, `sp_database_fault` says why, and each transaction tries again unless the file is
 * damaged. Returns NULL for a file of a later release, and when memory runs out. */
sp_database *sp_database_open(const char *path, sp_error *error);
void sp_database_close(sp_database *database); /* accepts NULL */

/* Why the last transaction, or the opening, failed. NULL if it did not. */
const sp_error *sp_database_fault(const sp_database *database);

bool sp_database_is_damaged(const sp_database *database); /* for any thread */

typedef void sp_transaction(sp_database *database, void *data);

/* Calls `run` in a transaction, which began at `now`. One that `syncs` outlasts a power cut; any
 * outlasts the process. Returns false if it changed nothing, because of a fault. */
bool sp_database_transact(sp_database *database, sp_transaction *run, void *data, int64_t now,
                          bool syncs);

/* The rest is for use inside a transaction. */

int64_t sp_database_now(const sp_database *database); /* in seconds since 1970 */
void sp_database_fail(sp_database *database, const char *cause);

/* A bound parameter. NULL for a text or a blob is SQL's NULL. */
typedef struct {
    int type;
    int64_t integer; /* or a blob's size */
    double real;
    const void *bytes;
} sp_value;
#define SP_INTEGER(value) \
    { SQLITE_INTEGER, .integer = (int64_t)(value) }
#define SP_REAL(value) \
    { SQLITE_FLOAT, .real = (value) }
#define SP_TEXT(text) \
    { SQLITE_TEXT, .bytes = (text) }
#define SP_BLOB(data, size) \
    { SQLITE_BLOB, .integer = (int64_t)(size), .bytes = (data) }

/* `sql` must be a literal, so that no user's text can become part of it. Read the rows with
 * `sp_next_row` and sqlite3_column_*. They last until the same query is made again, or the
 * transaction ends.
 *
 *     sqlite3_stmt *row = SP_QUERY(database, "SELECT name FROM accounts WHERE id = ?",
 *                                  SP_INTEGER(id));
 *     if (sp_next_row(database, row)) puts(sp_column_text(row, 0));
 */
#define SP_QUERY(database, sql, ...)                                              \
    sp_database_query(database, "" sql, (const sp_value[]){{0}, __VA_ARGS__} + 1, \
                      (int)(sizeof((const sp_value[]){{0}, __VA_ARGS__}) / sizeof(sp_value)) - 1)
sqlite3_stmt *sp_database_query(sp_database *database, const char *sql, const sp_value *values,
                                int count);
bool sp_next_row(sp_database *database, sqlite3_stmt *query);
const char *sp_column_text(sqlite3_stmt *row, int column); /* "" for NULL */

/* SQL that gives a time as the log writes one. */
#define SP_SQL_TIME(seconds) "strftime('%Y-%m-%dT%H:%M:%SZ', " seconds ", 'unixepoch')"

/* Runs a statement to its end. Gives the first column of its first row as a whole number, or 0 if
 * there is none. So "INSERT ... RETURNING id" gives the new id. */
#define SP_EXECUTE(database, ...) sp_database_finish(database, SP_QUERY(database, __VA_ARGS__))
int64_t sp_database_finish(sp_database *database, sqlite3_stmt *query);
