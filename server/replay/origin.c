#include "server/replay/origin.h"

#include "server/replay/container.h"
#include "server/replay/index.h"

#include <string.h>

void sp_origin_write(sp_byte_buffer *body, sp_origin origin) {
    sp_put_number(body, origin.is_private);
    sp_put_number(body, origin.owner);
}

bool sp_origin_read(sp_bytes body, sp_origin *origin) {
    sp_byte_reader reader = {.rest = body};
    origin->is_private = sp_take_int(&reader, 1);
    origin->owner = (uint32_t)sp_take_number(&reader, UINT32_MAX);
    return !reader.failed;
}

void sp_origin_copy_as_public(const sp_replay *replay, const char *name, sp_byte_buffer *copy) {
    static const uint8_t PUBLIC[] = {0, 0}; /* not private, and with no owner */
    sp_byte_reader file = {.rest = {replay->index->file, replay->valid_size}};
    sp_bytes preamble = sp_take_bytes(&file, SP_PREAMBLE_BYTES - SP_CHECKSUM_BYTES);
    uint64_t read_chain = sp_take_fixed(&file, SP_CHECKSUM_BYTES);
    uint64_t chain = read_chain;
    sp_put_bytes(copy, preamble.data, preamble.size + SP_CHECKSUM_BYTES);
    while (file.rest.size) {
        sp_chunk chunk = sp_chunk_read(&file, &read_chain);
        if (chunk.kind == SP_CHUNK_ORIGIN || chunk.kind == SP_CHUNK_FILE_NAME) continue;
        sp_chunk_write(copy, &chain, chunk.kind, chunk.body);
        if (chunk.kind != SP_CHUNK_SETUP) continue;
        sp_chunk_write(copy, &chain, SP_CHUNK_ORIGIN, (sp_bytes){PUBLIC, sizeof PUBLIC});
        sp_chunk_write(copy, &chain, SP_CHUNK_FILE_NAME,
                       (sp_bytes){(const uint8_t *)name, strlen(name) + 1});
    }
}
