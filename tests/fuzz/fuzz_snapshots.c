/* Any bytes decode to a picture, which both decoders agree on, and which survives being encoded
 * again. Walls and auras likewise. The first three bytes give the size and the detail. */
#include "common/snapshot/auras.h"
#include "common/snapshot/codec.h"
#include "common/snapshot/walls.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/page_decoder.h"

static void fuzz_frames(sp_bytes input, int width, int height, int detail) {
    sp_picture pictures[3];
    for (int i = 0; i < SP_COUNT(pictures); i++)
        require(sp_picture_create(&pictures[i], width * detail, height * detail, detail));
    page_picture page = {detail, width, height, calloc((size_t)width * height, 1)};
    uint8_t *again = malloc(sp_snapshot_bound(pictures));
    require(page.blocks && again);
    for (int frame = 0; frame < 2; frame++) {
        const sp_picture *before = frame ? &pictures[0] : NULL;
        sp_picture *now = &pictures[frame];
        sp_bytes bytes = take_bytes(&input, frame ? input.size : input.size / 2);
        sp_snapshot_decode(before, now, bytes.data, bytes.size);
        /* The page does not say what becomes of blocks that a bad frame puts outside the picture.
         */
        if (width % SP_PICTURE_TILE == 0) {
            page_decode(&page, bytes.data, bytes.size);
            require(page_checksum(&page) == sp_picture_checksum(now));
        }
        size_t size = sp_snapshot_encode(before, now, again, sp_snapshot_bound(now));
        sp_snapshot_decode(before, &pictures[2], again, size);
        require(size && sp_picture_checksum(&pictures[2]) == sp_picture_checksum(now));
    }
    free(again);
    free(page.blocks);
    for (int i = 0; i < SP_COUNT(pictures); i++)
        sp_picture_destroy(&pictures[i]);
}

void fuzz(sp_bytes input) {
    int width = 1 + (int)take_byte(&input) % 32;
    int height = 1 + (int)take_byte(&input) % 24;
    int detail = 1 << take_byte(&input) % 4;
    fuzz_frames(input, width, height, detail);
    size_t count = (size_t)width * height;
    uint8_t *cells = malloc(count);
    require(cells);
    if (sp_walls_decode(input.data, input.size, cells, count))
        require(sp_walls_encode(cells, count, NULL) <= input.size);
    if (sp_auras_decode(input.data, input.size, cells, count))
        require(sp_auras_encode(cells, count, NULL) <= input.size);
    free(cells);
}

void write_seeds(void) {
    ADD_TEXT_SEED("\x03\x01\x00\x49\xce\x34\xdf\x07\x49\xce\x34\xdf\x07");
    ADD_TEXT_SEED("\x0f\x0f\x02\x00\xff\x01\x01");
    ADD_TEXT_SEED("\x0f\x0f\x01\xff\x02\x01\x00");
}
