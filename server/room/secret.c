#include "server/room/secret.h"

#include "common/text/text.h"

#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

/* Guesses are checked on the network thread, so there cannot be many more. */
enum { PASSWORD_ROUNDS = 4096, DIGEST_BYTES = 32 };

sp_secret sp_secret_of(const char *text) {
    sp_secret secret = {{0}};
    if (text) sp_text_copy(secret.text, sizeof secret.text, text);
    return secret;
}

sp_secret sp_secret_of_hash(const char *text) {
    sp_secret secret = sp_secret_of(text);
    secret.is_hash = secret.text[0];
    return secret;
}

/* `prefix` is ROUNDS:SALT:, all of which salts the hash. If that fails, nothing will equal it. */
static sp_secret hash(const sp_secret *secret, const char *prefix, size_t size) {
    sp_secret made = {"failed", true};
    uint8_t digest[DIGEST_BYTES];
    long rounds = strtol(prefix, NULL, 10);
    if (rounds < 1 || rounds > PASSWORD_ROUNDS || size + 2 * sizeof digest >= sizeof made.text ||
        !PKCS5_PBKDF2_HMAC(secret->text, -1, (const uint8_t *)prefix, (int)size, (int)rounds,
                           EVP_sha256(), sizeof digest, digest))
        return made;
    memcpy(made.text, prefix, size);
    OPENSSL_buf2hexstr_ex(made.text + size, sizeof made.text - size, NULL, digest, sizeof digest,
                          0);
    return made;
}

sp_secret sp_secret_hash_password(const sp_secret *password, const uint8_t salt[SP_SALT_BYTES]) {
    if (password->is_hash) return *password;
    char digits[2 * SP_SALT_BYTES + 1] = "";
    OPENSSL_buf2hexstr_ex(digits, sizeof digits, NULL, salt, SP_SALT_BYTES, 0);
    char prefix[sizeof password->text];
    return hash(password, prefix,
                (size_t)snprintf(prefix, sizeof prefix, "%d:%s:", PASSWORD_ROUNDS, digits));
}

sp_secret sp_secret_hash_token(const sp_secret *token) {
    static const char PREFIX[] = "1::";
    return token->is_hash ? *token : hash(token, PREFIX, strlen(PREFIX));
}

bool sp_secret_equal(const sp_secret *known, const sp_secret *guess) {
    if (!known->is_hash) return CRYPTO_memcmp(known->text, guess->text, sizeof known->text) == 0;
    const char *digest = strrchr(known->text, ':');
    if (!digest) return false;
    sp_secret hashed = hash(guess, known->text, (size_t)(digest + 1 - known->text));
    return CRYPTO_memcmp(known->text, hashed.text, sizeof known->text) == 0;
}
