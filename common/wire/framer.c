#include "common/wire/framer.h"

#include <stdlib.h>
#include <string.h>

static sp_bytes take(sp_bytes *input, size_t max) {
    sp_bytes front = {input->data, max < input->size ? max : input->size};
    *input = (sp_bytes){input->data + front.size, input->size - front.size};
    return front;
}

sp_framer_status sp_framer_next(sp_framer *framer, sp_bytes *input, sp_bytes *body) {
    if (framer->received == 0) {
        sp_framer_destroy(framer);
        framer->size = 0;
    }
    for (; framer->received < SP_PREFIX_BYTES; framer->received++) {
        if (!input->size) return SP_FRAMER_WAITING;
        framer->size = framer->size << 8 | *take(input, 1).data;
    }
    if (framer->size > framer->limit) return SP_FRAMER_TOO_LARGE;

    size_t held = framer->received - SP_PREFIX_BYTES;
    *body = take(input, framer->size - held);
    if (body->size < framer->size) {
        if (!framer->pieces) framer->pieces = malloc(framer->size);
        if (!framer->pieces) return SP_FRAMER_TOO_LARGE;
        memcpy(framer->pieces + held, body->data, body->size);
        framer->received += body->size;
        if (held + body->size < framer->size) return SP_FRAMER_WAITING;
        *body = (sp_bytes){framer->pieces, framer->size};
    }
    framer->received = 0;
    return SP_FRAMER_MESSAGE;
}

void sp_framer_destroy(sp_framer *framer) {
    free(framer->pieces);
    framer->pieces = NULL;
}
