/* Viewers who show a part of the map. The rig checks every exact region against the board. */
#include "tests/server/viewer/large_match.h"

static client *watch(rig *world, spate_Detail detail, spate_View view) {
    return JOIN(world, "Eve", .detail = detail, .has_view = true, .view = view);
}

/* No time passes. */
static void look_at(client *viewer, spate_View view) {
    require(sp_link_send(&viewer->link,
                         &(spate_ClientMessage){.which_kind = spate_ClientMessage_set_view_tag,
                                                .kind.set_view = view}));
}

static void assert_shows(const client *viewer, int detail, sp_box cells) {
    const sp_picture *picture = &viewer->link.view.picture;
    assert_int_equal(picture->detail, detail);
    sp_box area = picture->area;
    sp_box shown = {area.left * detail, area.top * detail, area.right * detail,
                    area.bottom * detail};
    if (!sp_box_equals(shown, cells))
        fail_msg("it shows %d, %d to %d, %d", shown.left, shown.top, shown.right, shown.bottom);
}

static void require_no_hole(void *self, const spate_ServerMessage *message) {
    if (message->which_kind != spate_ServerMessage_frame_tag) return;
    const sp_snapshot_reader *view = &((client *)self)->link.view;
    const sp_picture *widest = view->overview.blocks ? &view->overview : &view->picture;
    require(sp_box_equals(widest->area, (sp_box){0, 0, widest->width, widest->height}));
}

/* In each frame, over a second. The host's frames have no regions. */
static int regions_a_frame(large_match *match) {
    long long before = rig_metric(match->world, "encoded_regions_total");
    int frames = frames_in_a_second(match->host);
    require(frames > 0);
    return (int)((rig_metric(match->world, "encoded_regions_total") - before + frames / 2) /
                 frames);
}

TEST(a_region_is_encoded_once_for_all_who_see_it_and_only_while_somebody_does) {
    large_match match;
    rig *world = open_large_match(&match);
    assert_int_equal(regions_a_frame(&match), 0);
    client *viewers[6];
    for (int i = 0; i < 5; i++) {
        viewers[i] = watch(world, 1, (spate_View){64 + (uint32_t)i, 64, 100, 100});
        assert_int_equal(regions_a_frame(&match), 4 + OVERVIEW_REGIONS);
    }
    viewers[5] = watch(world, 1, (spate_View){128, 128, 128, 128});
    assert_int_equal(regions_a_frame(&match), 7 + OVERVIEW_REGIONS);
    client *coarse = watch(world, 8, (spate_View){0});
    assert_int_equal(regions_a_frame(&match), 7 + OVERVIEW_REGIONS);
    rig_hang_up(coarse);

    for (int i = 0; i < 5; i++)
        rig_hang_up(viewers[i]);
    assert_int_equal(regions_a_frame(&match), 4 + OVERVIEW_REGIONS);
    SEND(viewers[5], set_view, 0);
    assert_int_equal(regions_a_frame(&match), REGIONS);
    viewers[5]->stalled = true;
    rig_run(world, 1500);
    assert_int_equal(regions_a_frame(&match), 0);
    rig_destroy(world);
}

/* Returns how many particles of that owner are in a block of the overview. 0 counts them all. */
static int count_in_block(const sp_board *board, int column, int row, int owner) {
    enum { SIDE = SP_OVERVIEW_DETAIL };
    int count = 0;
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        int found = sp_board_owner(board, column * SIDE + cell % SIDE, row * SIDE + cell / SIDE);
        count += owner ? found == owner : found != SP_EMPTY;
    }
    return count;
}

TEST(the_overview_shows_every_army_outside_the_view) {
    large_match match;
    rig *world = open_large_match(&match);
    const client *viewer = watch(world, 1, (spate_View){0, 0, 64, 64});
    rig_run(world, 3000);
    SEND(match.host, pause, true);
    const sp_board *board = &rig_world(world)->board;
    const sp_picture *overview = &viewer->link.view.overview;
    require(overview->blocks && viewer->last_tick == rig_world(world)->tick);
    uint32_t teams = 0;
    for (int row = 0; row < overview->height; row++) {
        for (int column = 0; column < overview->width; column++) {
            uint16_t block = overview->blocks[row * overview->stride + column];
            if (block) teams |= 1U << sp_block_team(block);
            if (block)
                assert_true(count_in_block(board, column, row, sp_block_team(block) + 1) > 0);
            else
                assert_in_range(count_in_block(board, column, row, 0), 0, 7);
        }
    }
    assert_int_equal(teams, 15);
    rig_destroy(world);
}

TEST(a_pan_misses_no_frame_shows_no_hole_and_costs_nobody_a_keyframe) {
    large_match match;
    rig *world = open_large_match(&match);
    const client *still = watch(world, 1, (spate_View){256, 128, 256, 256});
    client *viewer = watch(world, 1, (spate_View){0, 0, 200, 150});
    viewer->on_message = require_no_hole;
    for (int step = 1; step <= 56; step++) {
        sp_box cells = {10 * step, 6 * step, 10 * step + 200, 6 * step + 150};
        look_at(viewer, (spate_View){(uint32_t)cells.left, (uint32_t)cells.top, 200, 150});
        rig_run(world, 72);
        assert_true(sp_box_equals(sp_box_overlap(viewer->link.view.picture.area, cells), cells));
    }
    assert_true(viewer->keyframes == 1 && !viewer->gaps);
    assert_true(still->keyframes == 1 && !still->gaps);
    assert_true(world->checked.partial_frames >= viewer->frames + still->frames);
    rig_destroy(world);
}

TEST(a_view_is_exact_for_those_who_join_late_skip_or_jump) {
    large_match match;
    rig *world = open_large_match(&match);
    const client *whole = watch(world, 1, (spate_View){0});
    uint64_t chance = 1;
    client *viewers[6];
    for (int i = 0; i < SP_COUNT(viewers); i++) {
        viewers[i] = watch(world, 1, (spate_View){100 * (uint32_t)i, 100, 200, 200});
        viewers[i]->on_message = require_no_hole;
    }
    for (int step = 0; step < 200; step++) {
        client *viewer = viewers[sp_random(&chance, SP_COUNT(viewers))];
        look_at(viewer, (spate_View){sp_random(&chance, WIDTH), sp_random(&chance, HEIGHT),
                                     sp_random(&chance, WIDTH), sp_random(&chance, HEIGHT)});
        viewer->stalled = sp_random(&chance, 4) == 0;
        world->encoders_held = sp_random(&chance, 4) == 0;
        rig_run(world, 40);
    }
    world->encoders_held = false;
    int keyframes = 0;
    for (int i = 0; i < SP_COUNT(viewers); i++) {
        viewers[i]->stalled = false;
        look_at(viewers[i], (spate_View){64 * (uint32_t)i, 128, 128, 64});
    }
    rig_run(world, 1000);
    for (int i = 0; i < SP_COUNT(viewers); i++) {
        assert_shows(viewers[i], 1, (sp_box){64 * i, 128, 64 * i + 128, 192});
        assert_int_equal(viewers[i]->last_tick, whole->last_tick);
        keyframes += viewers[i]->keyframes;
    }
    assert_true(keyframes > SP_COUNT(viewers) && whole->keyframes == 1);
    assert_true(world->checked.partial_frames > 500);
    rig_destroy(world);
}

TEST(a_paused_match_can_be_panned_and_is_otherwise_silent) {
    large_match match;
    rig *world = open_large_match(&match);
    client *viewer = watch(world, 1, (spate_View){0, 0, 64, 64});
    SEND(match.host, pause, true);
    assert_int_equal(frames_in_a_second(viewer), 0);
    look_at(viewer, (spate_View){128, 64, 128, 128});
    assert_int_equal(frames_in_a_second(viewer), 1);
    assert_shows(viewer, 1, (sp_box){128, 64, 256, 192});
    rig_destroy(world);
}

TEST(auto_is_no_finer_than_the_screen_can_show) {
    static const struct {
        spate_View view;
        int detail;
        sp_box cells;
    } CASES[] = {
        {{0, 0, 0, 0, 385}, 1, {0, 0, WIDTH, HEIGHT}},
        {{0, 0, 0, 0, 384}, 2, {0, 0, WIDTH, HEIGHT}},
        {{0, 0, 200, 100, 50}, 4, {0, 0, 256, 256}},
        {{0, 0, 200, 100, 1}, 8, {0, 0, WIDTH, HEIGHT}},
        {{0, 0, 200, 100, 800}, 1, {0, 0, 256, 128}},
    };
    large_match match;
    rig *world = open_large_match(&match);
    client *viewer = watch(world, spate_DETAIL_AUTO, (spate_View){0});
    for (int i = 0; i < SP_COUNT(CASES); i++) {
        look_at(viewer, CASES[i].view);
        rig_run(world, 400);
        assert_shows(viewer, CASES[i].detail, CASES[i].cells);
    }
    assert_int_equal(viewer->gaps, 0);
    rig_destroy(world);
}

TEST(any_view_is_clipped_to_the_map_and_holds_on_the_next) {
    const uint32_t most = UINT32_MAX;
    large_match match;
    rig *world = open_large_match(&match);
    client *viewer = watch(world, 1, (spate_View){most, most, most, most, most});
    assert_shows(viewer, 1, (sp_box){WIDTH - 64, HEIGHT - 64, WIDTH, HEIGHT});
    SEND(viewer, set_view, 500, 500, most, 0);
    assert_shows(viewer, 1, (sp_box){0, 0, WIDTH, HEIGHT});
    SEND(viewer, set_view, 700, 70, most, 1);
    assert_shows(viewer, 1, (sp_box){640, 64, WIDTH, 128});

    SEND(match.host, abort, 0);
    SEND(match.host, configure, .map = "field", .rules_count = 1, .rules = {{"particles", 4000}});
    begin_match(match.host);
    assert_shows(viewer, 1, (sp_box){192, 64, 256, 128});
    rig_destroy(world);
}

TEST(flapping_views_cost_a_bounded_amount_and_disturb_nobody) {
    enum { FLAPPERS = 4, SECONDS = 3 };
    large_match match;
    rig *world = open_large_match(&match);
    const client *other = watch(world, 1, (spate_View){0});
    client *flappers[FLAPPERS];
    for (int i = 0; i < FLAPPERS; i++)
        flappers[i] = watch(world, 1, (spate_View){0});
    long long regions = rig_metric(world, "encoded_regions_total");
    uint64_t others_bytes = other->delivered;
    uint64_t flappers_bytes = flappers[0]->delivered;
    int frames = other->frames;
    uint64_t chance = 1;
    for (int step = 0; step < SECONDS * 250; step++) {
        for (int i = 0; i < 3 * FLAPPERS; i++)
            look_at(flappers[i % FLAPPERS],
                    (spate_View){0, 0, sp_random(&chance, 2) ? 64 : WIDTH, HEIGHT});
        rig_run(world, 4);
    }
    frames = other->frames - frames;
    assert_in_range(frames, SECONDS * 30 - 1, SECONDS * 30 + 1);
    assert_in_range(rig_metric(world, "encoded_regions_total") - regions, 0,
                    (frames + 1) * (REGIONS + OVERVIEW_REGIONS));
    assert_in_range(flappers[0]->delivered - flappers_bytes, 1,
                    2 * (other->delivered - others_bytes));
    assert_true(other->keyframes == 1 && !other->gaps);
    assert_true(sp_link_is_open(&flappers[0]->link) && !flappers[0]->notices);

    for (int i = 0; i < 5000 && flappers[0]->connection; i++) {
        look_at(flappers[0], (spate_View){0});
        if (i % 100 == 0) rig_run(world, 4);
    }
    rig_run(world, 100);
    assert_disconnected(flappers[0], spate_REASON_TOO_FAST, "messages a second");
    rig_destroy(world);
}

TEST(a_viewer_with_a_view_of_its_own_who_stops_reading_holds_little_memory) {
    large_match match;
    rig *world = open_large_match(&match);
    client *viewer = watch(world, 1, (spate_View){0, 0, WIDTH - 64, HEIGHT});
    rig_run(world, 2000);
    viewer->stalled = true;
    for (int step = 0; step < 100; step++) {
        rig_run(world, 20);
        assert_in_range(rig_metric(world, "backlog_bytes"), 0, 160 << 10);
    }
    assert_int_equal(rig_metric(world, "viewers_behind"), 1);
    rig_destroy(world);
}

TEST(a_delayed_spectator_gets_nothing_newer_through_a_view_that_a_player_shares) {
    enum { DELAY = 2 };
    large_match match;
    create_large_match(&match);
    rig *world = match.world;
    world->config.main.spectator_delay = DELAY;
    start_large_match(&match);
    SEND(match.host, set_detail, 1);
    SEND(match.host, set_frame_rate, spate_FRAME_RATE_AUTO);
    rig_run(world, 1000 * DELAY + 500);
    client *spy = watch(world, 1, (spate_View){0});
    for (uint32_t step = 0; step < 600; step++) {
        spate_View view = {step / 40 * 128 % WIDTH, step / 10 % HEIGHT, 128, 256};
        look_at(match.host, view);
        look_at(spy, view);
        if (step == 200) SEND(spy, set_frame_rate, spate_FRAME_RATE_60);
        if (step == 400) SEND(match.host, pause, true);
        int frames = spy->frames;
        rig_run(world, 4);
        if (spy->frames > frames) assert_true(spy->frame_age >= DELAY * SP_SECOND);
    }
    assert_true(spy->frames > 100 && spy->link.view.overview.blocks);
    rig_destroy(world);
}

RUN_TESTS(CASE(a_region_is_encoded_once_for_all_who_see_it_and_only_while_somebody_does),
          CASE(the_overview_shows_every_army_outside_the_view),
          CASE(a_pan_misses_no_frame_shows_no_hole_and_costs_nobody_a_keyframe),
          CASE(a_view_is_exact_for_those_who_join_late_skip_or_jump),
          CASE(a_paused_match_can_be_panned_and_is_otherwise_silent),
          CASE(auto_is_no_finer_than_the_screen_can_show),
          CASE(any_view_is_clipped_to_the_map_and_holds_on_the_next),
          CASE(flapping_views_cost_a_bounded_amount_and_disturb_nobody),
          CASE(a_viewer_with_a_view_of_its_own_who_stops_reading_holds_little_memory),
          CASE(a_delayed_spectator_gets_nothing_newer_through_a_view_that_a_player_shares))
