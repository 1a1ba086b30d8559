#include "server/runtime/backup.h"

#include "common/os/path.h"
#include "common/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUSY_MILLISECONDS = 10000 };

/* VACUUM reads every row, so it does not pass damage on, as a copy of the pages would. */
static bool copy_rows(const char *database, const char *to, const char *name, sp_error *error) {
    sqlite3 *connection;
    sqlite3_stmt *vacuum = NULL;
    int code = sqlite3_open_v2(database, &connection, SQLITE_OPEN_READONLY, NULL);
    if (code == SQLITE_OK) code = sqlite3_busy_timeout(connection, BUSY_MILLISECONDS);
    if (code == SQLITE_OK)
        code = sqlite3_prepare_v2(connection, "VACUUM INTO ?", -1, &vacuum, NULL);
    if (code == SQLITE_OK) code = sqlite3_bind_text(vacuum, 1, to, -1, SQLITE_STATIC);
    if (code == SQLITE_OK) code = sqlite3_step(vacuum);
    if (code != SQLITE_DONE)
        sp_error_set(error, "%.200s could not be copied to %.200s: %s.", database, name,
                     code == SQLITE_FULL ? "the disk is full" : sqlite3_errmsg(connection));
    sqlite3_finalize(vacuum);
    sqlite3_close(connection);
    return code == SQLITE_DONE;
}

/* Some file systems can do only one of the two. */
static bool give_name(const char *draft, const char *name) {
    return renameat2(AT_FDCWD, draft, AT_FDCWD, name, RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && link(draft, name) == 0);
}

bool sp_backup(const char *database, const char *copy, int64_t *bytes, sp_error *error) {
    if (sp_path_exists(copy))
        return sp_fail(error, "%.300s is there already. Remove it, or choose another name.", copy);
    sp_path draft = {""}; /* SQLite would take a name that starts with "file:" for a URI */
    sp_text_append(draft.text, sizeof draft.text, "%s%s.XXXXXX", *copy == '/' ? "" : "./", copy);
    int file = mkostemp(draft.text, O_CLOEXEC);
    if (file < 0) return sp_fail(error, "%.300s: %s.", copy, strerror(errno));
    bool done = copy_rows(database, draft.text, copy, error) &&
                ((fsync(file) == 0 && give_name(draft.text, copy)) ||
                 sp_fail(error, "%.300s: %s.", copy, strerror(errno)));
    *bytes = lseek(file, 0, SEEK_END);
    close(file);
    unlink(draft.text);
    return done;
}
