#include "server/accounts/signature.h"

#include "common/text/text.h"

#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <string.h>

enum { KEY_BYTES = 32 };

static sp_hex_key hex_of(const uint8_t bytes[KEY_BYTES]) {
    sp_hex_key key = {""};
    for (int i = 0; i < KEY_BYTES; i++)
        sp_text_append(key.text, sizeof key.text, "%02x", bytes[i]);
    return key;
}

sp_hex_key sp_signature_of(const char *secret, const char *text) {
    uint8_t digest[KEY_BYTES];
    if (!HMAC(EVP_sha256(), secret, (int)strlen(secret), (const uint8_t *)text, strlen(text),
              digest, NULL))
        return (sp_hex_key){""};
    return hex_of(digest);
}

sp_hex_key sp_secret_read(sp_database *database, const char *purpose) {
    sp_hex_key secret = {""};
    uint8_t bytes[KEY_BYTES];
    sqlite3_stmt *row =
        SP_QUERY(database, "SELECT value FROM secrets WHERE name = ?", SP_TEXT(purpose));
    if (sp_next_row(database, row)) {
        sp_text_copy(secret.text, sizeof secret.text, sp_column_text(row, 0));
    } else if (RAND_bytes(bytes, sizeof bytes) == 1) {
        secret = hex_of(bytes);
        SP_EXECUTE(database, "INSERT INTO secrets VALUES (?, ?)", SP_TEXT(purpose),
                   SP_TEXT(secret.text));
    } else {
        sp_database_fail(database, "the system gives no random numbers.");
    }
    return secret;
}
