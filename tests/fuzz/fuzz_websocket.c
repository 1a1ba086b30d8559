/* A client's frames mean the same however they are split. */
#include "common/base/hash.h"
#include "common/websocket/websocket.h"
#include "tests/fuzz/fuzz.h"

static uint64_t read_all(sp_bytes input, size_t piece) {
    sp_websocket *websocket = sp_websocket_create();
    uint64_t digest = 0;
    sp_websocket_status status = SP_WEBSOCKET_WAITING;
    while (input.size && status != SP_WEBSOCKET_CLOSED) {
        sp_bytes part = take_bytes(&input, piece);
        do {
            sp_bytes bytes = {0};
            status = sp_websocket_next(websocket, &part, &bytes);
            if (status == SP_WEBSOCKET_CLOSED) bytes = sp_websocket_close_frame(websocket);
            if (status == SP_WEBSOCKET_REPLY) require(bytes.size == 2U + bytes.data[1]);
            for (size_t i = 0; status != SP_WEBSOCKET_WAITING && i < bytes.size; i++)
                digest = sp_hash(bytes.data + i, 1, digest + status);
        } while (status == SP_WEBSOCKET_DATA || status == SP_WEBSOCKET_REPLY);
    }
    sp_websocket_destroy(websocket);
    return digest;
}

void fuzz(sp_bytes input) {
    size_t piece = 1 + take_byte(&input);
    require(read_all(input, piece) == read_all(input, input.size));
}

void write_seeds(void) {
    ADD_TEXT_SEED("\0\x02\x82maskab\x89\x83maskabc\x80\x81maska\x8a\x80mask\x88\x82maskab");
    ADD_TEXT_SEED("\3\x82\xfe\x00\x80mask and so on");
    ADD_TEXT_SEED("\7\x82\xff\0\0\0\0\0\1\0\0mask and so on");
}
