/* Both decoders refuse the same frames, and get the same blocks from the others. Any board survives
 * being encoded. Walls and auras likewise. The first three bytes give the map's size and the
 * detail; then come frames, each after two bytes of length. */
#include "common/snapshot/auras.h"
#include "common/snapshot/walls.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/page_decoder.h"
#include "tests/support/pictures.h"

static void require_same_blocks(const sp_picture *picture, const page_decoder *page,
                                bool overview) {
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            page_block block = page_block_at(page, overview, x, y);
            require(picture->blocks[y * picture->stride + x] ==
                    (block.owner ? sp_block(block.owner - 1, block.shade) : 0));
        }
    }
}

/* The page's checksum is handed to the reader, or the fuzzer would never get past a first frame. */
static void fuzz_frames(sp_bytes input, int width, int height, int detail) {
    sp_snapshot_reader reader = {.map_width = width, .map_height = height};
    page_decoder *page = page_decoder_create(width, height);
    for (bool good = true; good && input.size;) {
        size_t size = take_byte(&input);
        sp_bytes bytes = take_bytes(&input, size + (size_t)256 * take_byte(&input));
        sp_snapshot frame = {detail, bytes.data, bytes.size};
        bool by_the_page = page_decode(page, detail, bytes.data, bytes.size, &frame.checksum);
        sp_error error;
        good = sp_snapshot_read(&reader, &frame, &error);
        require(good == by_the_page);
        if (!good) require_cause(&error);
        require_same_blocks(&reader.picture, page, false);
        require_same_blocks(&reader.overview, page, true);
    }
    page_decoder_destroy(page);
    sp_snapshot_reader_reset(&reader);
}

/* Few changed bytes leave a frame whole. So the input is also taken as cells, to be encoded. */
static void fuzz_boards(sp_bytes input, int width, int height, int detail) {
    sp_board board = make_board(width, height);
    picture_stream frames = open_picture_stream(width, height, detail);
    for (int frame = 0; frame < 3; frame++) {
        for (sp_bytes cells = take_bytes(&input, input.size / 2); cells.size;) {
            int x = (int)take_byte(&cells) % width;
            int y = (int)take_byte(&cells) % height;
            int owner = (int)take_byte(&cells);
            sp_board_put(&board, x, y, owner, SP_FULL_HEALTH - (int)take_byte(&cells));
        }
        send_board(&frames, &board, frames.view.all);
        if (detail == 1) assert_shows_board(&frames.reader.picture, &board);
    }
    close_picture_stream(&frames);
    free_board(&board);
}

void fuzz(sp_bytes input) {
    int width = 1 + (int)take_byte(&input);
    int height = 1 + (int)take_byte(&input) % 80;
    int detail = 1 << take_byte(&input) % 4;
    fuzz_frames(input, width, height, detail);
    fuzz_boards(input, width, height, detail);
    size_t count = (size_t)width * height;
    uint8_t *cells = malloc(count);
    require(cells);
    if (sp_walls_decode(input.data, input.size, cells, count))
        require(sp_walls_encode(cells, count, NULL) <= input.size);
    if (sp_auras_decode(input.data, input.size, cells, count))
        require(sp_auras_encode(cells, count, NULL) <= input.size);
    free(cells);
}

static void add_frames_seed(int level, int teams, uint64_t *chance) {
    enum { WIDTH = 140, HEIGHT = 8 };
    uint8_t seed[8192] = {WIDTH - 1, HEIGHT - 1, (uint8_t)level};
    size_t size = 3;
    sp_board board = make_board(WIDTH, HEIGHT);
    picture_stream frames = open_picture_stream(WIDTH, HEIGHT, 1 << level);
    for (int i = 0; i < 3; i++) {
        scatter_particles(&board, 10, teams, chance);
        sp_snapshot frame =
            encode_board(&frames, &board, i ? frames.view.all : (sp_box){0, 0, 1, 1});
        require(size + 2 + frame.size <= sizeof seed);
        seed[size++] = (uint8_t)frame.size;
        seed[size++] = (uint8_t)(frame.size >> 8);
        memcpy(seed + size, frame.bytes, frame.size);
        size += frame.size;
    }
    add_seed(seed, size);
    close_picture_stream(&frames);
    free_board(&board);
}

void write_seeds(void) {
    uint64_t chance = 1;
    for (int level = 0; level < 4; level++)
        for (int teams = 1; teams <= SP_MAX_PICTURE_TEAMS; teams *= 15)
            add_frames_seed(level, teams, &chance);
    ADD_TEXT_SEED("\x0f\x0f\x02\x00\xff\x01\x01");
    ADD_TEXT_SEED("\x0f\x0f\x01\xff\x02\x01\x00");
}
