#include "common/proof/proof.h"

#include "common/text/text.h"

#include <openssl/evp.h>
#include <string.h>

static const char PURPOSE[] = "spate sign-in 1";

/* Pieces of bytes, one after another. */
typedef struct {
    uint8_t bytes[2 * sizeof((spate_Proof){0}.site)];
    size_t size;
} joined;

static void join(joined *text, const void *piece, size_t size) {
    if (size > sizeof text->bytes - text->size) size = sizeof text->bytes - text->size;
    memcpy(text->bytes + text->size, piece, size);
    text->size += size;
}

static joined signed_text(const uint8_t nonce[SP_NONCE_BYTES], const char *site) {
    joined text = {0};
    join(&text, PURPOSE, sizeof PURPOSE);
    join(&text, nonce, SP_NONCE_BYTES);
    join(&text, site, strlen(site));
    return text;
}

static EVP_PKEY *open_private_key(const sp_device_key *key) {
    return EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, key->private_key, SP_KEY_BYTES);
}

bool sp_device_key_init(sp_device_key *key, const uint8_t private_key[SP_KEY_BYTES],
                        const char *site) {
    sp_text_copy(key->site, sizeof key->site, site);
    memcpy(key->private_key, private_key, SP_KEY_BYTES);
    EVP_PKEY *pair = open_private_key(key);
    size_t size = SP_KEY_BYTES;
    bool derived = pair && EVP_PKEY_get_raw_public_key(pair, key->public_key, &size) == 1;
    EVP_PKEY_free(pair);
    return derived;
}

bool sp_proof_sign(spate_Proof *proof, const sp_device_key *key,
                   const uint8_t nonce[SP_NONCE_BYTES]) {
    joined text = signed_text(nonce, key->site);
    EVP_PKEY *pair = open_private_key(key);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    size_t size = sizeof proof->signature.bytes;
    bool made = pair && context && EVP_DigestSignInit(context, NULL, NULL, NULL, pair) == 1 &&
                EVP_DigestSign(context, proof->signature.bytes, &size, text.bytes, text.size) == 1;
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(pair);
    proof->signature.size = (pb_size_t)size;
    memcpy(proof->site, key->site, sizeof proof->site);
    return made;
}

bool sp_proof_verify(const spate_Proof *proof, const uint8_t public_key[SP_KEY_BYTES],
                     const uint8_t nonce[SP_NONCE_BYTES]) {
    joined text = signed_text(nonce, proof->site);
    EVP_PKEY *key = EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, public_key, SP_KEY_BYTES);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool valid = key && context && EVP_DigestVerifyInit(context, NULL, NULL, NULL, key) == 1 &&
                 EVP_DigestVerify(context, proof->signature.bytes, proof->signature.size,
                                  text.bytes, text.size) == 1;
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);
    return valid;
}

bool sp_device_id_of(sp_device_id *id, const uint8_t public_key[SP_KEY_BYTES], const char *site) {
    joined text = {0};
    join(&text, public_key, SP_KEY_BYTES);
    join(&text, site, strlen(site));
    return EVP_Digest(text.bytes, text.size, id->bytes, NULL, EVP_sha256(), NULL) == 1;
}
