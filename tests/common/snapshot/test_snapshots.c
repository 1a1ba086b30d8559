#include "common/os/file.h"
#include "common/snapshot/codec.h"
#include "common/snapshot/reader.h"
#include "common/snapshot/walls.h"
#include "server/engine/match/lockstep.h"
#include "server/stream/downsample.h"
#include "tests/support/maps.h"
#include "tests/support/page_decoder.h"
#include "tests/support/test.h"

/* A stream, with its encoder's pictures and both decoders'. */
typedef struct {
    sp_picture before, now;
    sp_snapshot_reader reader;
    page_picture page;
    uint8_t *bytes;
} stream;

static stream open_stream(int width, int height, int detail) {
    stream made = {.reader = {.map_width = width, .map_height = height}};
    require(sp_picture_create(&made.before, width, height, detail));
    require(sp_picture_create(&made.now, width, height, detail));
    made.page = (page_picture){detail, made.now.width, made.now.height,
                               calloc((size_t)made.now.width * made.now.height, 1)};
    made.bytes = malloc(sp_snapshot_bound(&made.now));
    require(made.page.blocks && made.bytes);
    return made;
}

static void close_stream(stream *frames) {
    sp_picture_destroy(&frames->before);
    sp_picture_destroy(&frames->now);
    sp_snapshot_reader_reset(&frames->reader);
    free(frames->page.blocks);
    free(frames->bytes);
}

static sp_snapshot encode(stream *frames, bool keyframe) {
    size_t size = sp_snapshot_encode(keyframe ? NULL : &frames->before, &frames->now, frames->bytes,
                                     sp_snapshot_bound(&frames->now));
    require(size);
    sp_picture_copy(&frames->before, &frames->now);
    return (sp_snapshot){frames->now.detail, keyframe, frames->bytes, size,
                         sp_picture_checksum(&frames->now)};
}

/* Requires that both decoders get the picture, and returns the frame's size. */
static size_t send_frame(stream *frames, bool keyframe) {
    const sp_picture *now = &frames->now;
    sp_snapshot frame = encode(frames, keyframe);
    sp_error error;
    if (!sp_snapshot_read(&frames->reader, &frame, &error)) fail_msg("%s", error.text);
    if (keyframe) memset(frames->page.blocks, 0, (size_t)now->width * now->height);
    page_decode(&frames->page, frame.bytes, frame.size);
    for (ptrdiff_t y = 0; y < now->height; y++) {
        const uint8_t *row = now->blocks + y * now->stride;
        assert_memory_equal(frames->reader.picture.blocks + y * now->stride, row, now->width);
        assert_memory_equal(frames->page.blocks + y * now->width, row, now->width);
    }
    assert_int_equal(page_checksum(&frames->page), frame.checksum);
    return frame.size;
}

static void scatter(sp_picture *picture, int percent, int teams, uint64_t *chance) {
    uint32_t shades = picture->detail == 1 ? SP_HEALTH_LEVELS + 1 : SP_SHADES;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            if ((int)sp_random(chance, 100) >= percent) continue;
            int shade = (int)sp_random(chance, shades);
            picture->blocks[y * picture->stride + x] =
                shade ? sp_block((int)sp_random(chance, (uint32_t)teams), shade) : 0;
        }
    }
}

TEST(both_decoders_follow_a_fight_at_every_detail) {
    ground place;
    open_ground(&place, MAP_PILLARS, 157, 115, 5);
    for (int detail = 1; detail <= 8; detail *= 2) {
        sp_lockstep game;
        require(sp_lockstep_create(&game, &place.setup, SP_BOT_CHASER, &(sp_error){0}));
        stream frames = open_stream(157, 115, detail);
        for (int frame = 0; frame < 150; frame++) {
            sp_downsample(&game.match->world->board, &frames.before, &frames.now);
            send_frame(&frames, frame % 60 == 0);
            sp_lockstep_tick(&game);
            sp_lockstep_tick(&game);
        }
        close_stream(&frames);
        sp_lockstep_destroy(&game);
    }
    close_ground(&place);
}

TEST(both_decoders_follow_noise_of_any_size) {
    uint64_t chance = 1;
    for (int round = 0; round < 120; round++) {
        int detail = 1 << round % 4;
        int width = round < 4 ? SP_MAX_MAP_SIDE : 1 + (int)sp_random(&chance, 50U * detail);
        stream frames = open_stream(width, 1 + (int)sp_random(&chance, 30U * detail), detail);
        int teams = 1 + (int)sp_random(&chance, SP_MAX_TEAMS);
        static const int PERCENTS[] = {2, 100, 100, 30, 1, 0};
        for (int frame = 0; frame < SP_COUNT(PERCENTS); frame++) {
            scatter(&frames.now, PERCENTS[frame], teams, &chance);
            send_frame(&frames, frame == 0);
        }
        sp_picture_clear(&frames.now);
        send_frame(&frames, false);
        close_stream(&frames);
    }
}

TEST(the_worst_noise_fits_the_bound_and_a_still_picture_is_nearly_free) {
    uint64_t chance = 2;
    for (int detail = 1; detail <= 8; detail *= 2) {
        stream frames = open_stream(256 * detail, 256 * detail, detail);
        for (int frame = 0; frame < 2; frame++) {
            scatter(&frames.now, 100, SP_MAX_TEAMS, &chance);
            encode(&frames, frame == 0);
        }
        assert_in_range(encode(&frames, false).size, 1, 8);
        assert_int_equal(sp_snapshot_encode(NULL, &frames.now, frames.bytes, 100), 0);
        close_stream(&frames);
    }
}

TEST(the_example_on_the_page_is_what_the_encoder_writes) {
    stream frames = open_stream(4, 2, 1);
    memcpy(frames.now.blocks, (uint8_t[]){4, 4, 0, 12}, 4);
    memcpy(frames.now.blocks + frames.now.stride, (uint8_t[]){0, 4, 9, 0}, 4);
    size_t size = send_frame(&frames, true);
    char example[128] = "picture ";
    for (size_t i = 0; i < size; i++)
        snprintf(example + strlen(example), 4, " %02x", frames.bytes[i]);
    snprintf(example + strlen(example), 32, "\nchecksum 0x%08x\n", page_checksum(&frames.page));
    char *page = sp_file_read_text(SP_SOURCE "/docs/snapshots.md", &(sp_error){0});
    require(page);
    if (!strstr(page, example)) fail_msg("the page should say:\n%s", example);
    free(page);
    close_stream(&frames);
}

static void assert_unreadable(sp_snapshot_reader *reader, sp_snapshot frame, const char *words) {
    sp_error error;
    assert_false(sp_snapshot_read(reader, &frame, &error));
    assert_contains(error.text, words);
}

TEST(a_reader_refuses_what_it_cannot_follow_and_keeps_its_picture) {
    uint64_t chance = 3;
    stream frames = open_stream(40, 30, 1);
    scatter(&frames.now, 50, 4, &chance);
    assert_unreadable(&frames.reader, encode(&frames, false), "before its keyframe");
    assert_unreadable(&(sp_snapshot_reader){0}, encode(&frames, true), "before its map");
    assert_unreadable(&frames.reader, (sp_snapshot){.detail = 3}, "unknown detail 3");
    send_frame(&frames, true);
    uint32_t kept = sp_picture_checksum(&frames.now);

    scatter(&frames.now, 10, 4, &chance);
    sp_snapshot next = encode(&frames, false);
    frames.bytes[next.size / 2] ^= 1;
    assert_unreadable(&frames.reader, next, "checksum");
    assert_int_equal(sp_picture_checksum(&frames.reader.picture), kept);
    frames.bytes[next.size / 2] ^= 1;
    assert_true(sp_snapshot_read(&frames.reader, &next, &(sp_error){0}));
    close_stream(&frames);
}

TEST(detail_one_shows_every_particle_with_its_team_and_a_quarter_of_health) {
    ground place;
    open_ground(&place, MAP_OPEN, 300, 40, 3);
    sp_world *world = make_world(&place.setup);
    clear_world(world);
    for (int health = 1; health <= SP_FULL_HEALTH; health++)
        put_particle(world, health % 3, health, 7, health);
    stream frames = open_stream(300, 40, 1);
    sp_downsample(&world->board, &frames.before, &frames.now);
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 300; x++)
            assert_int_equal(frames.now.blocks[y * frames.now.stride + x],
                             y == 7 && x >= 1 && x <= 255 ? 8 * (x % 3) + 1 + x / 64 : 0);
    close_stream(&frames);
    sp_world_destroy(world);
    close_ground(&place);
}

/* The block that `cells` of team 1 make, with `rivals` of team 0, when it last showed `shown`. */
static uint8_t coarse_block(sp_world *world, int cells, int rivals, int health, uint8_t shown) {
    clear_world(world);
    for (int i = 0; i < cells + rivals; i++)
        put_particle(world, i < cells, 8 + i % 8, 8 + i / 8, health);
    stream frames = open_stream(64, 40, 8);
    frames.before.blocks[frames.before.stride + 1] = shown;
    sp_downsample(&world->board, &frames.before, &frames.now);
    uint8_t block = frames.now.blocks[frames.now.stride + 1];
    close_stream(&frames);
    return block;
}

TEST(a_coarse_block_shows_owner_density_and_hurt_and_is_slow_to_change) {
    ground place;
    open_ground(&place, MAP_OPEN, 64, 40, 2);
    sp_world *world = make_world(&place.setup);
    for (int density = 1; density < SP_DENSITIES; density++)
        assert_int_equal(coarse_block(world, SP_DENSITY_FILL[density], 0, 255, 0),
                         sp_block(1, density));
    assert_int_equal(coarse_block(world, 64, 0, 40, 0), sp_block(1, 7));
    assert_int_equal(coarse_block(world, 35, 29, 255, 0), sp_block(1, 4));
    assert_int_equal(coarse_block(world, 35, 29, 255, sp_block(0, 4)), sp_block(0, 4));
    assert_int_equal(coarse_block(world, 50, 14, 255, sp_block(0, 4)), sp_block(1, 4));
    assert_int_equal(coarse_block(world, 56, 0, 255, sp_block(1, 3)), sp_block(1, 3));
    assert_int_equal(coarse_block(world, 56, 0, 255, sp_block(1, 4)), sp_block(1, 4));
    assert_int_equal(coarse_block(world, 0, 0, 255, sp_block(1, 1)), 0);
    sp_world_destroy(world);
    close_ground(&place);
}

TEST(walls_survive_the_wire_on_every_kind_of_map) {
    enum { CELLS = 301 * 203 };
    static uint8_t bytes[CELLS + 1];
    static uint8_t cells[CELLS + 1];
    for (map_kind kind = 0; kind < MAP_KINDS; kind++) {
        sp_map map = make_map(kind, 301, 203);
        size_t size = sp_walls_encode(map.floor, CELLS, bytes);
        assert_int_equal(sp_walls_encode(map.floor, CELLS, NULL), size);
        assert_true(sp_walls_decode(bytes, size, cells, CELLS));
        assert_memory_equal(cells, map.floor, CELLS);
        assert_false(sp_walls_decode(bytes, size - 1, cells, CELLS));
        assert_false(sp_walls_decode(bytes, size, cells, CELLS - 1));
        assert_false(sp_walls_decode(bytes, size, cells, CELLS + 1));
        sp_map_destroy(&map);
    }
}

TEST(walls_are_varints_that_start_with_a_run_of_wall) {
    uint8_t cells[302] = {0};
    memset(cells, 1, 300);
    uint8_t bytes[8];
    assert_int_equal(sp_walls_encode(cells, sizeof cells, bytes), 4);
    assert_memory_equal(bytes, "\x00\xac\x02\x02", 4);
    assert_false(sp_walls_decode((const uint8_t *)"\x80\x80\x80\x80\x80\x80\x00", 7, cells, 0));
}

RUN_TESTS(CASE(both_decoders_follow_a_fight_at_every_detail),
          CASE(both_decoders_follow_noise_of_any_size),
          CASE(the_worst_noise_fits_the_bound_and_a_still_picture_is_nearly_free),
          CASE(the_example_on_the_page_is_what_the_encoder_writes),
          CASE(a_reader_refuses_what_it_cannot_follow_and_keeps_its_picture),
          CASE(detail_one_shows_every_particle_with_its_team_and_a_quarter_of_health),
          CASE(a_coarse_block_shows_owner_density_and_hurt_and_is_slow_to_change),
          CASE(walls_survive_the_wire_on_every_kind_of_map),
          CASE(walls_are_varints_that_start_with_a_run_of_wall))
