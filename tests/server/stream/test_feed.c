/* What viewers of one coded frame share, and how often keys are made for them. */
#include "server/stream/feed.h"
#include "server/stream/stream_encoder.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

enum { COLUMNS = 12, ROWS = 8 };
static const sp_point SIZE = {COLUMNS * SP_REGION_SIDE, ROWS *SP_REGION_SIDE};

typedef struct {
    ground place;
    sp_match *match;
    sp_capture capture;
    sp_stream_encoder *encoder;
} stream;

static stream *open_stream(void) {
    stream *self = calloc(1, sizeof *self);
    require(self);
    open_ground(&self->place, MAP_PILLARS, SIZE.x, SIZE.y, 2);
    self->match = sp_match_create(&self->place.setup, &(sp_error){0});
    self->encoder = sp_stream_encoder_create();
    require(self->match && self->encoder &&
            sp_capture_create(&self->capture, self->place.setup.layout));
    return self;
}

static void close_stream(stream *self) {
    sp_stream_encoder_destroy(self->encoder);
    sp_capture_destroy(&self->capture);
    sp_match_destroy(self->match);
    close_ground(&self->place);
    free(self);
}

/* Encodes what `capture.demand` asks for, and clears that. */
static sp_coded_frame *next_frame(stream *self) {
    sp_match_step(self->match, NULL);
    sp_capture_take(&self->capture, self->match, NULL);
    sp_coded_frame *frame = sp_stream_encoder_encode(self->encoder, &self->capture, NULL);
    require(frame);
    sp_demand_clear(&self->capture.demand);
    return frame;
}

static sp_selection select_region(int index) {
    sp_point corner = {index % COLUMNS * SP_REGION_SIDE, index / COLUMNS * SP_REGION_SIDE};
    return sp_select(SP_SLOW, 0, (sp_box){corner.x, corner.y, corner.x + 1, corner.y + 1}, SIZE);
}

TEST(a_crowd_shares_one_packet_however_many_views_come_between) {
    enum { PAIRS = COLUMNS * ROWS };
    stream *source = open_stream();
    sp_selection whole = sp_select(SP_SLOW, 2, (sp_box){0, 0, SIZE.x, SIZE.y}, SIZE);
    sp_feed crowd[PAIRS] = {0};
    sp_feed pairs[PAIRS][2] = {0};
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < PAIRS; i++) {
            sp_selection view = select_region(i);
            sp_feed_add_demand(&crowd[i], &whole, &source->capture.demand);
            sp_feed_add_demand(&pairs[i][0], &view, &source->capture.demand);
        }
        sp_coded_frame *frame = next_frame(source);
        sp_frame_cache cache = {frame};
        sp_packet *shared = sp_feed_next(&crowd[0], &whole, &cache);
        require(shared);
        sp_packet_retain(shared); /* so that no other can get its address */
        for (int i = 0; i < PAIRS; i++) {
            sp_selection view = select_region(i);
            sp_packet *first = sp_feed_next(&pairs[i][0], &view, &cache);
            require(first && first != shared);
            sp_packet_retain(first);
            assert_ptr_equal(sp_feed_next(&pairs[i][1], &view, &cache), first);
            sp_packet_release(first);
            if (i) assert_ptr_equal(sp_feed_next(&crowd[i], &whole, &cache), shared);
        }
        sp_packet_release(shared);
        sp_frame_cache_clear(&cache);
        sp_coded_frame_destroy(frame);
    }
    close_stream(source);
}

TEST(newcomers_in_every_frame_get_five_keyframes_a_second) {
    stream *source = open_stream();
    sp_selection view = select_region(0);
    sp_demand_add(&source->capture.demand, &view, NULL);
    sp_coded_frame_destroy(next_frame(source));
    int keyframes = 0;
    for (int i = 0; i < 2 * SP_FRAMES_PER_SECOND; i++) {
        sp_demand_add(&source->capture.demand, &view, NULL);
        sp_coded_frame *frame = next_frame(source);
        assert_true(sp_coded_frame_covers(frame, &view, &view));
        keyframes += sp_coded_frame_covers(frame, &view, NULL);
        sp_coded_frame_destroy(frame);
    }
    assert_int_equal(keyframes, 10);
    close_stream(source);
}

RUN_TESTS(CASE(a_crowd_shares_one_packet_however_many_views_come_between),
          CASE(newcomers_in_every_frame_get_five_keyframes_a_second))
