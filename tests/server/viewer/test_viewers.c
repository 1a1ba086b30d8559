/* Who gets which frames. The rig checks every one of them against the server's board. */
#include "tests/support/party.h"

static rig *open_fight(int map) {
    rig *world = create_gentle_rig(4, 4);
    world->config.main.settings.map = &world->catalog.maps[map];
    rig_start(world);
    return world;
}

static void assert_keeps_up(client *viewer) {
    int frames = viewer->frames;
    rig_run(viewer->owner, 2000);
    assert_in_range(viewer->frames - frames, 59, 61);
}

TEST(a_late_viewer_gets_one_keyframe_and_the_others_never_pay_for_it) {
    rig *world = open_fight(0);
    const client *early = JOIN(world, "Early", .detail = spate_DETAIL_1);
    for (int i = 0; i < 12; i++) {
        const client *late = JOIN(world, "Late", .detail = 1 << i % 5);
        rig_run(world, 300 + 17 * i);
        assert_true(late->frames > 1 && late->keyframes == 1 && !late->gaps);
        assert_int_equal(late->link.frame.detail, 1 << i % 5);
        assert_int_equal(late->last_tick, early->last_tick);
    }
    assert_true(early->keyframes == 1 && !early->gaps);
    assert_true(world->checked.exact_frames > 2 * early->frames);
    rig_destroy(world);
}

TEST(a_viewer_changes_detail_without_missing_a_frame) {
    static const spate_Detail DETAILS[] = {8, 1, 16, 2, 4, 1};
    rig *world = open_fight(0);
    client *viewer = JOIN(world, "Eve", .detail = spate_DETAIL_2);
    for (int i = 0; i < SP_COUNT(DETAILS); i++) {
        SEND(viewer, set_detail, DETAILS[i]);
        rig_run(world, 200);
        assert_int_equal(viewer->link.frame.detail, DETAILS[i]);
        assert_int_equal(viewer->link.frame.teams[0].centre_x > 0, DETAILS[i] == 16);
    }
    assert_int_equal(viewer->gaps, 0);
    SEND(viewer, set_detail, 5);
    assert_refused(viewer, spate_REASON_BAD_VALUE, "no detail 5");
    rig_destroy(world);
}

TEST(somebody_who_joins_a_paused_match_sees_it) {
    party all = open_match(2);
    rig_run(all.world, 1000);
    SEND(all.ada, pause, true);
    const client *late = JOIN(all.world, "Late", .detail = spate_DETAIL_1);
    rig_run(all.world, 1000);
    assert_int_equal(late->frames, 1);
    assert_int_equal(late->last_tick, rig_world(all.world)->tick);
    rig_destroy(all.world);
}

TEST(a_viewer_who_stalls_skips_frames_and_nobody_else_notices) {
    rig *world = open_fight(0);
    const client *other = JOIN(world, "Other", .detail = spate_DETAIL_1);
    client *viewer = JOIN(world, "Eve", .detail = spate_DETAIL_1);
    for (int stalls = 1; stalls <= 2; stalls++) {
        rig_run(world, 500);
        int frames = viewer->frames;
        viewer->stalled = true;
        rig_run(world, 4000);
        viewer->stalled = false;
        rig_run(world, 600);
        assert_int_equal(viewer->last_tick, other->last_tick);
        assert_in_range(viewer->frames - frames, 2, 60);
        assert_true(viewer->gaps == stalls && viewer->keyframes == 1 + stalls);
    }
    assert_true(other->keyframes == 1 && !other->gaps);
    rig_destroy(world);
}

TEST(a_viewer_who_makes_no_progress_for_ten_seconds_is_dropped) {
    rig *world = open_fight(0);
    client *viewer = JOIN(world, "Eve", .detail = spate_DETAIL_1);
    viewer->stalled = true;
    rig_run(world, 9800);
    assert_non_null(viewer->connection);
    rig_run(world, 1300);
    viewer->stalled = false;
    rig_run(world, 100);
    assert_disconnected(viewer, spate_REASON_STALLED, "10 seconds");
    rig_destroy(world);
}

TEST(a_long_round_trip_is_no_backlog) {
    rig *world = open_fight(0);
    client *far = rig_connect(world, "Far", NULL, 0);
    far->delay_steps = 600 * SP_MILLISECOND / RIG_STEP;
    SEND(far, join, .detail = spate_DETAIL_AUTO);
    rig_run(world, 10000);
    assert_true(far->frames > 250 && !far->gaps);
    assert_int_equal(far->link.frame.detail, spate_DETAIL_1);
    rig_destroy(world);
}

TEST(a_route_that_becomes_slower_is_learned) {
    rig *world = open_fight(0);
    client *viewer = JOIN(world, "Eve", .detail = spate_DETAIL_1);
    viewer->delay_steps = 700 * SP_MILLISECOND / RIG_STEP;
    rig_run(world, 6000);
    assert_keeps_up(viewer);
    rig_destroy(world);
}

static int bytes_a_second(client *viewer) {
    uint64_t before = viewer->delivered;
    rig_run(viewer->owner, 1000);
    return (int)(viewer->delivered - before);
}

TEST(auto_settles_on_what_the_link_carries_and_rises_when_it_improves) {
    rig *world = open_fight(1);
    client *other = JOIN(world, "Other", .detail = spate_DETAIL_1);
    client *viewer = JOIN(world, "Eve", .detail = spate_DETAIL_AUTO);
    rig_run(world, 3000);
    assert_int_equal(viewer->link.frame.detail, spate_DETAIL_1);
    viewer->delay_steps = 25;
    for (int second = 0; second < 8; second++)
        viewer->bytes_per_second = bytes_a_second(other) / 3;

    int frames = viewer->frames;
    int coarse = 0;
    for (int second = 0; second < 20; second++) {
        viewer->bytes_per_second = bytes_a_second(other) / 3;
        coarse += viewer->link.frame.detail > spate_DETAIL_1;
        assert_true(other->last_tick - viewer->last_tick < 180);
    }
    assert_true(coarse >= 16 && viewer->frames - frames > 20 * 30 * 8 / 10);

    viewer->bytes_per_second = 0;
    for (int second = 0; viewer->link.frame.detail != spate_DETAIL_1; second++) {
        require(second < 150);
        rig_run(world, 1000);
    }
    assert_keeps_up(viewer);
    assert_int_equal(other->gaps, 0);
    rig_destroy(world);
}

TEST(a_viewer_who_insists_on_too_fine_a_detail_still_sees_the_present) {
    rig *world = open_fight(1);
    client *other = JOIN(world, "Other", .detail = spate_DETAIL_1);
    client *viewer = JOIN(world, "Eve", .detail = spate_DETAIL_1);
    for (int second = 0; second < 10; second++)
        viewer->bytes_per_second = bytes_a_second(other) / 2;
    assert_true(viewer->gaps > 0 && viewer->link.frame.detail == spate_DETAIL_1);
    assert_in_range(rig_world(world)->tick - viewer->last_tick, 0, 180);
    rig_destroy(world);
}

TEST(the_field_comes_only_to_those_who_ask_and_after_its_leaves) {
    party all = open_match(2);
    size_t leaves = rig_world(all.world)->setup.layout->tree.leaf_count;
    SEND(all.eve, show_field, true, 2);
    assert_refused(all.eve, spate_REASON_BAD_VALUE, "0 to 1");
    SEND(all.eve, show_field, true, 1);
    rig_run(all.world, 2000);
    assert_in_range(all.eve->fields, 5, 7);
    assert_true(all.eve->leaves_size == 5 * leaves && all.eve->ways_size == 2 * leaves);
    SEND(all.eve, show_field, false, 0);
    all.eve->fields = 0;
    rig_run(all.world, 1000);
    assert_true(!all.eve->fields && !all.ada->fields && !all.ada->leaves_size);
    rig_destroy(all.world);
}

TEST(of_200_spectators_20_stop_reading_and_the_rest_miss_nothing_in_flat_memory) {
    enum { CROWD = 200 };
    rig *world = open_fight(1);
    for (int i = 0; i < CROWD; i++) {
        client *viewer = rig_connect(world, NULL, NULL, 0);
        viewer->link.config.skips_pictures = i % 50 != 1;
        sp_link_join(&viewer->link, &(spate_Join){.detail = i % 2 ? 1 : 4});
    }
    client *half = rig_connect(world, "Half", NULL, 0);
    rig_run(world, 2000);
    rig_send_bytes(half, "\0\0\x0f\0\x22", 5);
    half->cut = true;

    size_t before = heap_bytes();
    size_t most = before;
    int frames = world->clients[1]->frames;
    for (int i = 0; i < CROWD; i++)
        world->clients[i]->stalled = i % 20 >= 18;
    for (int tenth = 0; tenth < 160; tenth++) {
        rig_run(world, 100);
        if (heap_bytes() > most) most = heap_bytes();
    }
    assert_in_range(most - before, 0, 256 << 10);
    assert_null(half->connection);
    for (int i = 0; i < CROWD; i++) {
        const client *viewer = world->clients[i];
        assert_int_equal(!viewer->connection, viewer->stalled);
        if (viewer->stalled) continue;
        assert_true(!viewer->gaps && viewer->keyframes == 1);
        assert_true(viewer->frames >= frames + 16 * 30 - 6);
    }
    rig_destroy(world);
}

RUN_TESTS(CASE(a_late_viewer_gets_one_keyframe_and_the_others_never_pay_for_it),
          CASE(a_viewer_changes_detail_without_missing_a_frame),
          CASE(somebody_who_joins_a_paused_match_sees_it),
          CASE(a_viewer_who_stalls_skips_frames_and_nobody_else_notices),
          CASE(a_viewer_who_makes_no_progress_for_ten_seconds_is_dropped),
          CASE(a_long_round_trip_is_no_backlog), CASE(a_route_that_becomes_slower_is_learned),
          CASE(auto_settles_on_what_the_link_carries_and_rises_when_it_improves),
          CASE(a_viewer_who_insists_on_too_fine_a_detail_still_sees_the_present),
          CASE(the_field_comes_only_to_those_who_ask_and_after_its_leaves),
          CASE(of_200_spectators_20_stop_reading_and_the_rest_miss_nothing_in_flat_memory))
