#include "client/connection/key_file.h"

#include "common/base/hash.h"
#include "common/os/file.h"
#include "common/os/path.h"
#include "common/text/name_key.h"
#include "common/text/text.h"

#include <errno.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char text[sizeof((spate_Proof){0}.site)];
} site;

static site site_of(const sp_endpoint *server) {
    site named = {""};
    sp_text_append(named.text, sizeof named.text, "%s:%s", server->host, server->port);
    sp_text_lower(named.text);
    sp_text_append(named.text, sizeof named.text, "/%s", server->folder);
    return named;
}

static sp_path key_folder(void) {
    sp_path state = sp_path_state_folder();
    return state.text[0] ? sp_path_join(state.text, "keys") : state;
}

static sp_path path_of(const sp_endpoint *server, const char *name) {
    site named = site_of(server);
    sp_path path = key_folder();
    sp_text_append(path.text, sizeof path.text, "/%016llx-%016llx",
                   (unsigned long long)sp_hash(named.text, strlen(named.text), 0),
                   (unsigned long long)sp_name_key(name));
    return path;
}

/* The file appears whole, and never replaces one that another process made meanwhile. */
static bool make_key(const sp_path *path) {
    sp_path temporary = sp_path_join(key_folder().text, "new-XXXXXX");
    uint8_t bytes[SP_KEY_BYTES];
    int file = sp_path_make_folders(key_folder().text, 0700) ? mkstemp(temporary.text) : -1;
    if (file < 0) return false;
    bool made = RAND_priv_bytes(bytes, sizeof bytes) == 1 &&
                write(file, bytes, sizeof bytes) == sizeof bytes && fsync(file) == 0 &&
                (link(temporary.text, path->text) == 0 || errno == EEXIST);
    int cause = errno;
    close(file);
    unlink(temporary.text);
    errno = cause;
    return made;
}

bool sp_key_file_open(sp_device_key *key, const sp_endpoint *server, const char *name,
                      sp_error *error) {
    if (!key_folder().text[0]) return sp_fail(error, "neither XDG_STATE_HOME nor HOME is set.");
    sp_path path = path_of(server, name);
    if (!sp_path_exists(path.text) && !make_key(&path))
        return sp_fail(error, "%.400s: %s.", path.text, strerror(errno));
    size_t size;
    uint8_t *bytes = sp_file_read(path.text, SP_KEY_BYTES, &size, error);
    bool opened =
        bytes && ((size == SP_KEY_BYTES && sp_device_key_init(key, bytes, site_of(server).text)) ||
                  sp_fail(error, "this is not a key."));
    free(bytes);
    if (!opened) sp_error_locate(error, path.text);
    return opened;
}

void sp_key_file_add_alias(const sp_endpoint *server, const char *name, const char *alias) {
    sp_path from = path_of(server, name);
    sp_path to = path_of(server, alias);
    if (sp_path_is_same(from.text, to.text)) return;
    /* A server chooses the alias, so the key that had it is put aside and not destroyed. */
    sp_path old = to;
    sp_text_append(old.text, sizeof old.text, ".old");
    if (sp_path_exists(to.text)) rename(to.text, old.text);
    if (link(from.text, to.text) != 0) rename(old.text, to.text);
}
