/* How a client proves that it holds a key: Ed25519, as docs/accounts.md describes it.
 * Any thread may call these. Each returns false if OpenSSL fails. */
#pragma once

#include "proto/spate.pb.h"

enum { SP_KEY_BYTES = 32, SP_NONCE_BYTES = 32, SP_DEVICE_ID_BYTES = 32 };

/* A client's key for one server. */
typedef struct {
    uint8_t private_key[SP_KEY_BYTES], public_key[SP_KEY_BYTES];
    char site[sizeof((spate_Proof){0}.site)];
} sp_device_key;

/* Any random bytes make a private key. */
bool sp_device_key_init(sp_device_key *key, const uint8_t private_key[SP_KEY_BYTES],
                        const char *site);

bool sp_proof_sign(spate_Proof *proof, const sp_device_key *key,
                   const uint8_t nonce[SP_NONCE_BYTES]);
bool sp_proof_verify(const spate_Proof *proof, const uint8_t public_key[SP_KEY_BYTES],
                     const uint8_t nonce[SP_NONCE_BYTES]);

/* What a server knows a device by: a hash of its key and of the site that it signed for. */
typedef struct {
    uint8_t bytes[SP_DEVICE_ID_BYTES];
} sp_device_id;
bool sp_device_id_of(sp_device_id *id, const uint8_t public_key[SP_KEY_BYTES], const char *site);
