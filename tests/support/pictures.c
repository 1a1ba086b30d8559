#include "tests/support/pictures.h"

#include "common/base/hash.h"
#include "tests/support/test.h"

static size_t bound_of(sp_box regions) {
    return (size_t)sp_box_size(regions) * (SP_MAX_REGION_BYTES + 8);
}

static picture_layer open_layer(int map_width, int map_height, int detail) {
    picture_layer layer = {sp_picture_encoder_create(map_width, map_height, detail),
                           sp_map_regions(map_width, map_height, detail)};
    layer.regions = calloc((size_t)sp_box_size(layer.all), sizeof *layer.regions);
    layer.bytes = malloc(bound_of(layer.all));
    require(layer.encoder && layer.regions && layer.bytes);
    return layer;
}

static void close_layer(picture_layer *layer) {
    sp_picture_encoder_destroy(layer->encoder);
    free(layer->regions);
    free(layer->bytes);
}

picture_stream open_picture_stream(int map_width, int map_height, int detail) {
    picture_stream stream = {detail, open_layer(map_width, map_height, detail),
                             open_layer(map_width, map_height, SP_OVERVIEW_DETAIL),
                             .reader = {.map_width = map_width, .map_height = map_height}};
    stream.bytes = malloc(bound_of(stream.view.all) + bound_of(stream.overview.all));
    require(stream.bytes);
    return stream;
}

void close_picture_stream(picture_stream *stream) {
    close_layer(&stream->view);
    close_layer(&stream->overview);
    free(stream->bytes);
    sp_snapshot_reader_reset(&stream->reader);
}

static sp_layer encode_layer(picture_layer *layer, const sp_board *board, sp_box area) {
    uint8_t *output = layer->bytes;
    sp_coded_region *coded = layer->regions;
    for (int row = area.top; row < area.bottom; row++) {
        for (int column = area.left; column < area.right; column++, coded++) {
            bool held = sp_box_holds(layer->held, column, row);
            output += sp_picture_encoder_encode(layer->encoder, board, (sp_point){column, row},
                                                output, held ? coded : NULL, held ? NULL : coded);
        }
    }
    layer->held = area;
    return (sp_layer){area, layer->regions};
}

sp_snapshot encode_board(picture_stream *stream, const sp_board *board, sp_box regions) {
    bool whole = sp_box_equals(regions, stream->view.all);
    sp_layer view = encode_layer(&stream->view, board, regions);
    sp_layer coarse =
        encode_layer(&stream->overview, board, whole ? (sp_box){0} : stream->overview.all);
    const sp_layer *overview = whole ? NULL : &coarse;
    return (sp_snapshot){stream->detail, stream->bytes, sp_snapshot_size(&view, overview),
                         sp_snapshot_write(&view, overview, stream->bytes)};
}

sp_snapshot send_board(picture_stream *stream, const sp_board *board, sp_box regions) {
    sp_snapshot snapshot = encode_board(stream, board, regions);
    sp_error error;
    if (!sp_snapshot_read(&stream->reader, &snapshot, &error)) fail_msg("%s", error.text);
    return snapshot;
}

uint32_t checksum_of_board(const sp_board *board) {
    picture_stream stream = open_picture_stream(board->width, board->height, 1);
    uint32_t checksum = send_board(&stream, board, stream.view.all).checksum;
    assert_shows_board(&stream.reader.picture, board);
    close_picture_stream(&stream);
    return checksum;
}

void assert_shows_board(const sp_picture *picture, const sp_board *board) {
    require(picture->detail == 1 && picture->width == board->width &&
            picture->height == board->height);
    for (int y = 0; y < board->height; y++) {
        for (int x = 0; x < board->width; x++) {
            int owner = sp_box_holds(picture->area, x, y) ? sp_board_owner(board, x, y) : SP_EMPTY;
            int expected = owner ? sp_block(owner - 1, 1 + sp_board_health(board, x, y) / 64) : 0;
            int shown = picture->blocks[y * picture->stride + x];
            if (shown != expected) fail_msg("(%d, %d) shows %d, not %d", x, y, shown, expected);
        }
    }
}

uint32_t hash_picture(const sp_picture *picture) {
    size_t size = (size_t)picture->stride * picture->height * sizeof *picture->blocks;
    return (uint32_t)sp_hash(picture->blocks, size, 0);
}

sp_snapshot example_snapshot(void) {
    static const uint8_t BYTES[] = {0x01, 0x02, 0xcd, 0x9b, 0x01, 0x00, 0x4a, 0x46, 0x64, 0x00,
                                    0x75, 0x22, 0xce, 0x31, 0xc0, 0xab, 0x36, 0x6c, 0xb2, 0x44};
    return (sp_snapshot){1, BYTES, sizeof BYTES, 0x0afafb5f};
}

sp_board make_board(int width, int height) {
    sp_board board = {
        .width = width, .height = height, .stride = sp_divide_up(width, SP_SPAN) * SP_SPAN};
    board.owners = calloc((size_t)board.stride, (size_t)height);
    board.wounds = calloc((size_t)board.stride, (size_t)height);
    board.occupied = calloc((size_t)height, sizeof *board.occupied);
    board.wounded = calloc((size_t)height, sizeof *board.wounded);
    require(board.owners && board.wounds && board.occupied && board.wounded);
    return board;
}

void free_board(sp_board *board) {
    free(board->owners);
    free(board->wounds);
    free(board->occupied);
    free(board->wounded);
}

void scatter_particles(sp_board *board, int percent, int teams, uint64_t *chance) {
    bool healthy = sp_random(chance, 2);
    for (int y = 0; y < board->height; y++) {
        for (int x = 0; x < board->width; x++) {
            if ((int)sp_random(chance, 100) >= percent) continue;
            int owner =
                teams && sp_random(chance, 5) ? 1 + (int)sp_random(chance, (uint32_t)teams) : 0;
            int wounds = healthy ? 0 : (int)sp_random(chance, SP_FULL_HEALTH);
            sp_board_put(board, x, y, (uint8_t)owner, (uint8_t)(SP_FULL_HEALTH - wounds));
        }
    }
}
