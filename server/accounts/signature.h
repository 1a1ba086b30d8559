/* Signs text with a secret, so that whoever else has the secret can tell that it is the server's.
 */
#pragma once

#include "server/store/database.h"

typedef struct {
    char text[65]; /* 32 bytes, in hexadecimal */
} sp_hex_key;

/* HMAC-SHA256. It is empty if memory runs out. */
sp_hex_key sp_signature_of(const char *secret, const char *text);

/* For a transaction. The server's own secret for this purpose, which is made when first needed. */
sp_hex_key sp_secret_read(sp_database *database, const char *purpose);
