#include "common/os/path.h"

#include "common/text/text.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *sp_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *sp_path_extension(const char *path) {
    const char *name = sp_path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

bool sp_path_ends_in(const char *path, const char *extension) {
    return strcasecmp(sp_path_extension(path), extension) == 0;
}

sp_stem sp_path_stem(const char *path) {
    sp_stem stem;
    const char *name = sp_path_name(path);
    snprintf(stem.text, sizeof stem.text, "%.*s", (int)(sp_path_extension(path) - name), name);
    return stem;
}

sp_path sp_path_join(const char *folder, const char *name) {
    sp_path path;
    snprintf(path.text, sizeof path.text, "%s%s%s", folder, *sp_path_name(folder) ? "/" : "", name);
    return path;
}

sp_path sp_path_folder(const char *path) {
    sp_path folder = {"."};
    int size = (int)(sp_path_name(path) - path);
    if (size) snprintf(folder.text, sizeof folder.text, "%.*s", size - (size > 1), path);
    return folder;
}

bool sp_path_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0;
}

bool sp_path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool sp_path_is_same(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Appends the entry that looks like `name` to a path that is empty or ends with a slash. */
static bool append_lookalike(sp_path *path, const char *name) {
    DIR *listing = opendir(path->text[0] ? path->text : ".");
    if (!listing) return false;
    const struct dirent *entry = readdir(listing);
    while (entry && !sp_text_looks_same(entry->d_name, name))
        entry = readdir(listing);
    if (entry) sp_text_append(path->text, PATH_MAX, "%s", entry->d_name);
    closedir(listing);
    return entry;
}

sp_path sp_path_mend(const char *path) {
    sp_path given;
    sp_text_copy(given.text, sizeof given.text, path);
    sp_path mended = {""};
    while (*path) {
        size_t used = strlen(mended.text);
        char name[NAME_MAX + 1];
        int size = (int)strcspn(path, "/");
        snprintf(name, sizeof name, "%.*s", size, path);
        sp_text_append(mended.text, PATH_MAX, "%s", name);
        if (size && !sp_path_exists(mended.text)) {
            mended.text[used] = '\0';
            if (!append_lookalike(&mended, name)) return given;
        }
        path += size;
        if (*path) sp_text_append(mended.text, PATH_MAX, "%c", *path++);
    }
    return mended;
}

char *sp_path_beside(const char *file, const char *path) {
    const char *slash = strrchr(file, '/');
    int folder = slash && *path != '/' ? (int)(slash + 1 - file) : 0;
    char *joined;
    if (asprintf(&joined, "%.*s%s", folder, file, path) < 0) return NULL;
    for (char *letter = joined + folder; *letter; letter++)
        if (*letter == '\\') *letter = '/';
    return joined;
}

sp_path sp_path_named_in(const char *file, const char *path) {
    sp_path found;
    sp_text_copy(found.text, sizeof found.text, path);
    sp_text_trim(found.text);
    char *joined = sp_path_beside(file, found.text);
    found = sp_path_mend(joined ? joined : "");
    if (!sp_path_exists(found.text)) found.text[0] = '\0';
    free(joined);
    return found;
}
