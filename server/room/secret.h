/* A password or a token, or a hash of one that can be stored. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SP_SALT_BYTES = 16 };

typedef struct {
    char text[128]; /* padded with zeros; a hash is ROUNDS:SALT:DIGEST, of PBKDF2 with SHA-256 */
    bool is_hash;
} sp_secret;

/* NULL counts as empty. */
sp_secret sp_secret_of(const char *text);
sp_secret sp_secret_of_hash(const char *text);

/* The first takes a millisecond or two, as does each comparison with it. A token is random, so its
 * hash need not be slow. Each returns a hash as it is. */
sp_secret sp_secret_hash_password(const sp_secret *password, const uint8_t salt[SP_SALT_BYTES]);
sp_secret sp_secret_hash_token(const sp_secret *token);

/* Takes the same time wherever they differ. Only `known` may be a hash. */
bool sp_secret_equal(const sp_secret *known, const sp_secret *guess);
