#include "server/accounts/recording_link.h"

#include <openssl/crypto.h>
#include <string.h>

enum { KEY_DIGITS = 32 };

sp_hex_key sp_recording_secret(sp_database *database) {
    return sp_secret_read(database, "recordings");
}

sp_recording_link sp_recording_link_of(const sp_hex_key *secret, const char *name) {
    sp_recording_link link;
    snprintf(link.text, sizeof link.text, "%.*s.%.200s", KEY_DIGITS,
             sp_signature_of(secret->text, name).text, name);
    return link;
}

const char *sp_recording_link_open(const sp_hex_key *secret, const char *link) {
    if (!secret->text[0] || strlen(link) <= KEY_DIGITS || link[KEY_DIGITS] != '.') return NULL;
    const char *name = link + KEY_DIGITS + 1;
    sp_hex_key key = sp_signature_of(secret->text, name);
    return CRYPTO_memcmp(key.text, link, KEY_DIGITS) == 0 ? name : NULL;
}
