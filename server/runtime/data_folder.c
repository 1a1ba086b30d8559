#include "server/runtime/data_folder.h"

#include "common/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

sp_path sp_data_folder_default(const char *port) {
    sp_path path = sp_path_state_folder();
    if (path.text[0]) sp_text_append(path.text, sizeof path.text, "/%ld", strtol(port, NULL, 10));
    return path;
}

static bool make_temporary(sp_data_folder *folder) {
    const char *parent = sp_path_in_variable("TMPDIR");
    folder->path = sp_path_join(parent ? parent : P_tmpdir, "spate-data-XXXXXX");
    return folder->temporary = mkdtemp(folder->path.text) != NULL;
}

/* The database holds addresses, so only its user may enter a folder that this makes. */
static bool lock(sp_data_folder *folder) {
    const char *path = folder->path.text;
    if (!sp_path_make_folders(path, 0700)) return false;
    folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->descriptor < 0 || access(path, W_OK) != 0 ||
        flock(folder->descriptor, LOCK_EX | LOCK_NB) != 0)
        return false;
    /* SQLite would make a file that all can read. Its other files follow this one. */
    mknodat(folder->descriptor, SP_DATABASE_NAME, S_IFREG | 0600, 0);
    return true;
}

sp_folder_outcome sp_data_folder_open(sp_data_folder *folder, const char *chosen, const char *port,
                                      sp_error *error) {
    *folder = (sp_data_folder){sp_data_folder_default(port), .descriptor = -1};
    bool is_chosen = chosen && *chosen;
    if (is_chosen) sp_text_copy(folder->path.text, sizeof folder->path.text, chosen);
    bool is_temporary = !is_chosen && strtol(port, NULL, 10) == 0;
    if (!is_temporary && !folder->path.text[0]) {
        sp_error_set(error,
                     "neither XDG_STATE_HOME nor HOME is set, so nothing is stored. Choose a "
                     "folder with --data.");
        return SP_FOLDER_UNAVAILABLE;
    }
    if ((!is_temporary || make_temporary(folder)) && lock(folder)) return SP_FOLDER_OPEN;
    int cause = errno;
    if (cause == EWOULDBLOCK) {
        sp_error_set(error,
                     "%.300s: another server is using this data folder.\nStop that one, or choose "
                     "another folder with --data.",
                     folder->path.text);
        return SP_FOLDER_REFUSED;
    }
    bool goes_on = !is_chosen || cause == ENOSPC || cause == EDQUOT || cause == EROFS;
    sp_error_set(error, "%.300s: %s.%s Choose another folder with --data.", folder->path.text,
                 strerror(cause), goes_on ? " Nothing is stored." : "");
    return goes_on ? SP_FOLDER_UNAVAILABLE : SP_FOLDER_REFUSED;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void sp_data_folder_close(sp_data_folder *folder) {
    if (folder->temporary) nftw(folder->path.text, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    if (folder->descriptor >= 0) close(folder->descriptor);
    *folder = (sp_data_folder){.descriptor = -1};
}
