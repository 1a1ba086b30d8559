#include "server/replay/container.h"

#include "common/base/hash.h"
#include "common/text/text.h"

#include <string.h>

enum { MAGIC_BYTES = 8, RELEASE_BYTES = 18 };
static const char MAGIC[] = "\x89SPATE\r\n";

static void seal(sp_byte_buffer *file, size_t start, uint64_t *chain) {
    if (file->failed) return;
    *chain = sp_hash(file->bytes + start, file->size - start, *chain);
    sp_put_fixed(file, *chain, SP_CHECKSUM_BYTES);
}

/* Takes a checksum, of everything from `start` up to it. */
static bool is_sealed(sp_byte_reader *file, const uint8_t *start, uint64_t *chain) {
    *chain = sp_hash(start, (size_t)(file->rest.data - start), *chain);
    return sp_take_fixed(file, SP_CHECKSUM_BYTES) == *chain;
}

void sp_preamble_write(sp_byte_buffer *file, uint64_t *chain, int container_version,
                       int rules_version) {
    static const char RELEASE[RELEASE_BYTES] = SP_RELEASE;
    size_t start = file->size;
    sp_put_bytes(file, MAGIC, MAGIC_BYTES);
    sp_put_fixed(file, (uint64_t)container_version, 2);
    sp_put_fixed(file, (uint64_t)rules_version, 2);
    sp_put_fixed(file, SP_PROTOCOL_VERSION, 2);
    sp_put_bytes(file, RELEASE, RELEASE_BYTES);
    *chain = 0;
    seal(file, start, chain);
}

bool sp_refuse_newer(const sp_replay *replay, const char *what, sp_error *error) {
    return sp_fail(error,
                   "this replay is from a newer release of Spate (%s), with %s that this release "
                   "(%s) does not know.\nUpgrade Spate to play it.",
                   replay->release, what, SP_RELEASE);
}

static bool check_version(const sp_replay *replay, const char *of, int version, int newest,
                          sp_error *error) {
    if (version == 0) return sp_fail(error, "the replay is damaged: its %s version is 0.", of);
    char what[64];
    snprintf(what, sizeof what, "a version of the %s (%d)", of, version);
    return version <= newest || sp_refuse_newer(replay, what, error);
}

bool sp_preamble_read(sp_byte_reader *file, uint64_t *chain, sp_replay *replay, sp_error *error) {
    sp_bytes whole = file->rest;
    if (!whole.size) return sp_fail(error, "the file is empty.");
    if (memcmp(whole.data, MAGIC, whole.size < MAGIC_BYTES ? whole.size : MAGIC_BYTES) != 0)
        return sp_fail(error, "this is not a Spate replay, or its first bytes are damaged.");
    if (whole.size < SP_PREAMBLE_BYTES)
        return sp_fail(error, "the file is cut short at byte %zu, before its match begins.",
                       whole.size);
    sp_take_bytes(file, MAGIC_BYTES);
    replay->container_version = (int)sp_take_fixed(file, 2);
    replay->rules_version = (int)sp_take_fixed(file, 2);
    replay->protocol_version = (int)sp_take_fixed(file, 2);
    memcpy(replay->release, sp_take_bytes(file, RELEASE_BYTES).data, RELEASE_BYTES);
    sp_text_clean(replay->release, false);
    *chain = 0;
    if (!is_sealed(file, whole.data, chain))
        return sp_fail(error, "the file is damaged in its first %d bytes.", SP_PREAMBLE_BYTES);
    return check_version(replay, "container", replay->container_version, SP_CONTAINER_VERSION,
                         error) &&
           check_version(replay, "rules", replay->rules_version, SP_RULES_VERSION, error);
}

/* A head has a check of its own, or a damaged size would pass for a file that was cut short. */
static uint8_t head_check(uint8_t kind, uint64_t size) {
    return (uint8_t) ~(kind ^ size ^ size >> 8 ^ size >> 16 ^ size >> 24);
}

void sp_chunk_write(sp_byte_buffer *file, uint64_t *chain, uint8_t kind, sp_bytes body) {
    size_t start = file->size;
    sp_put_fixed(file, kind, 1);
    sp_put_fixed(file, body.size, 4);
    sp_put_fixed(file, head_check(kind, body.size), 1);
    sp_put_bytes(file, body.data, body.size);
    seal(file, start, chain);
}

sp_chunk sp_chunk_read(sp_byte_reader *file, uint64_t *chain) {
    const uint8_t *start = file->rest.data;
    sp_chunk chunk = {.kind = (uint8_t)sp_take_fixed(file, 1)};
    uint64_t size = sp_take_fixed(file, 4);
    bool valid = sp_take_fixed(file, 1) == head_check(chunk.kind, size);
    if (valid) {
        chunk.body = sp_take_bytes(file, size);
        valid = is_sealed(file, start, chain);
    }
    if (!valid) chunk.state = SP_CHUNK_DAMAGED;
    if (file->failed) chunk.state = SP_CHUNK_CUT;
    return chunk;
}
