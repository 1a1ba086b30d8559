/* Who gets 60 frames a second, and how a viewer steps up and down with its link. */
#include "tests/server/viewer/large_match.h"

enum { MEGABIT = 125000 }; /* in bytes */

static sp_time process_time;

static sp_time read_process_time(void) {
    return process_time;
}

static void run_at_load(rig *world, int percent, int seconds) {
    for (int step = 0; step < 50 * seconds; step++) {
        process_time += percent * SP_SECOND / 5000;
        rig_run(world, 20);
    }
}

static void assert_rate(client *viewer, int frames_per_second) {
    assert_in_range(frames_in_a_second(viewer), frames_per_second - 1, frames_per_second + 1);
}

/* Everybody asks for FRAME_RATE_AUTO. */
static party open_fast_match(sp_metrics *metrics) {
    rig *world = create_gentle_rig(2, 0);
    *metrics = (sp_metrics){stopped_clock, read_process_time, 100};
    world->services.metrics = metrics;
    world->config.limits.idle_time = 1000 * SP_SECOND;
    rig_start(world);
    party all = join_party(world);
    for (int i = 0; i < world->client_count; i++)
        SEND(world->clients[i], set_frame_rate, spate_FRAME_RATE_AUTO);
    begin_match(all.ada);
    return all;
}

TEST(each_viewer_gets_the_rate_that_it_asks_for_and_changes_it_without_a_gap) {
    party all = open_match(2);
    assert_rate(all.bob, 30);
    client *fast = JOIN(all.world, "Fast", .frame_rate = spate_FRAME_RATE_60);
    assert_rate(fast, 60);
    SEND(all.bob, set_frame_rate, spate_FRAME_RATE_AUTO);
    assert_rate(all.bob, 60);
    assert_rate(all.ada, 30);
    SEND(all.bob, set_frame_rate, spate_FRAME_RATE_30);
    assert_rate(all.bob, 30);
    assert_true(!all.bob->gaps && !all.ada->gaps && all.ada->keyframes == 1);

    SEND(all.bob, set_frame_rate, 3);
    assert_refused(all.bob, spate_REASON_BAD_VALUE, "no frame rate 3");
    assert_disconnected(JOIN(all.world, "Odd", .frame_rate = 7), spate_REASON_BAD_VALUE,
                        "no frame rate 7");
    rig_destroy(all.world);
}

TEST(there_is_a_frame_for_every_tick_up_to_60_a_second) {
    static const int TICK_RATES[] = {20, 30, 45, 120};
    for (int i = 0; i < SP_COUNT(TICK_RATES); i++) {
        rig *world = create_gentle_rig(2, 2);
        world->config.main.settings.rules.tick_rate = TICK_RATES[i];
        rig_start(world);
        assert_rate(JOIN(world, "Fast", .frame_rate = spate_FRAME_RATE_AUTO),
                    sp_min(TICK_RATES[i], 60));
        assert_rate(JOIN(world, "Slow", .play = false), sp_min(TICK_RATES[i], 30));
        rig_destroy(world);
    }
}

TEST(at_the_fast_rate_an_input_shows_in_the_frame_of_the_next_tick) {
    sp_metrics metrics;
    party all = open_fast_match(&metrics);
    const sp_link *link = &all.bob->link;
    for (int input = 0; input < 50; input++) {
        rig_run(all.world, 4 * (input % 7));
        sp_link_steer(&all.bob->link, input, input);
        rig_run(all.world, 4);
        uint32_t tick = rig_world(all.world)->tick;
        while (link->frame.teams[1].sequence != link->sequence && all.bob->last_tick <= tick + 1)
            rig_run(all.world, 4);
        assert_true(all.bob->last_tick == tick + 1 && all.bob->frame_age == 0);
    }
    rig_destroy(all.world);
}

TEST(a_busy_server_slows_spectators_first_and_gives_the_rate_back_when_it_has_room) {
    sp_metrics metrics;
    party all = open_fast_match(&metrics);
    run_at_load(all.world, 35, 2);
    assert_rate(all.eve, 60);
    run_at_load(all.world, 50, 2);
    assert_rate(all.eve, 30);
    assert_rate(all.bob, 60);
    run_at_load(all.world, 80, 2);
    assert_rate(all.bob, 30);
    run_at_load(all.world, 45, 20);
    assert_int_equal(rig_metric(all.world, "max_frame_rate"), 30);
    run_at_load(all.world, 10, 12);
    assert_int_equal(rig_metric(all.world, "max_frame_rate"), 60);
    assert_rate(all.bob, 60);
    assert_rate(all.eve, 60);
    assert_true(!all.bob->gaps && !all.eve->gaps && all.bob->link.frame.detail == 1);
    rig_destroy(all.world);
}

TEST(a_crowd_at_30_frames_beside_players_at_60_misses_nothing_and_is_still_heard) {
    enum { CROWD = 120 };
    sp_metrics metrics;
    party all = open_fast_match(&metrics);
    SEND(all.eve, set_frame_rate, spate_FRAME_RATE_30);
    client *crowd[CROWD];
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = rig_connect(all.world, NULL, NULL, 0);
        sp_link_join(&crowd[i]->link, &(spate_Join){.detail = 4});
    }
    rig_run(all.world, 1000);
    assert_rate(all.bob, 60);
    assert_rate(crowd[0], 30);
    SEND(all.eve, set_frame_rate, spate_FRAME_RATE_60);
    assert_rate(all.eve, 60);
    SEND(all.ada, pause, true);
    SEND(all.eve, set_view, 0, 0, 10, 10);
    rig_run(all.world, 200);
    assert_non_null(all.eve->link.view.overview.blocks);
    for (int i = 0; i < CROWD; i++)
        assert_true(crowd[i]->keyframes == 1 && !crowd[i]->gaps);
    rig_destroy(all.world);
}

TEST(a_server_that_has_room_for_30_frames_but_not_60_tries_ever_more_seldom) {
    sp_metrics metrics;
    party all = open_fast_match(&metrics);
    int fast_seconds = 0;
    for (int second = 0; second < 120; second++) {
        bool fast = rig_metric(all.world, "max_frame_rate") == 60;
        fast_seconds += fast;
        run_at_load(all.world, fast ? 70 : 35, 1);
    }
    assert_in_range(fast_seconds, 2, 6);
    rig_destroy(all.world);
}

TEST(an_encoder_that_lags_costs_frames_and_the_fast_rate_but_no_tick_and_no_keyframe) {
    sp_metrics metrics;
    party all = open_fast_match(&metrics);
    uint32_t tick = rig_world(all.world)->tick;
    int keyframes = all.bob->keyframes;
    all.world->encoders_held = true;
    assert_int_equal(frames_in_a_second(all.bob), 0);
    assert_in_range(rig_world(all.world)->tick - tick, 59, 61);
    assert_in_range(rig_metric(all.world, "dropped_frames_total"), 57, 59);
    all.world->encoders_held = false;
    rig_run(all.world, 100);
    assert_int_equal(all.bob->keyframes, keyframes);
    rig_run(all.world, 15000);

    for (int step = 0; step < 200; step++) {
        all.world->encoders_held = step % 5;
        rig_run(all.world, 20);
    }
    all.world->encoders_held = false;
    rig_run(all.world, 100);
    assert_rate(all.bob, 30);
    rig_run(all.world, 25000);
    assert_rate(all.bob, 60);
    rig_destroy(all.world);
}

TEST(spectators_give_way_to_a_lagging_encoder_before_players_do_whatever_they_chose) {
    sp_metrics metrics;
    party all = open_fast_match(&metrics);
    SEND(all.eve, set_detail, spate_DETAIL_1);
    for (int step = 0; all.eve->link.frame.detail <= spate_DETAIL_1; step++) {
        require(step < 200);
        all.world->encoders_held = step % 5;
        rig_run(all.world, 20);
    }
    all.world->encoders_held = false;
    rig_run(all.world, 100);
    assert_rate(all.eve, 30);
    assert_rate(all.bob, 60);
    assert_true(all.eve->link.frame.detail == 4 && all.bob->link.frame.detail == 1);
    rig_run(all.world, 12000);
    assert_int_equal(all.eve->link.frame.detail, 1);
    rig_destroy(all.world);
}

/* What a viewer has seen since this was last zeroed. */
typedef struct {
    sp_time last_frame, longest_gap, oldest_frame;
    uint32_t last_tick;
    int paddings;
    int slow_and_exact, fast_and_coarse; /* frames, other than keyframes */
} experience;

static void note_experience(void *self, const spate_ServerMessage *message) {
    const client *viewer = self;
    experience *seen = viewer->context;
    sp_time now = viewer->owner->now;
    seen->paddings += message->which_kind == spate_ServerMessage_padding_tag;
    if (message->which_kind != spate_ServerMessage_frame_tag) return;
    if (seen->last_frame) seen->longest_gap = sp_max64(seen->longest_gap, now - seen->last_frame);
    seen->last_frame = now;
    seen->oldest_frame = sp_max64(seen->oldest_frame, viewer->frame_age);
    const spate_Frame *frame = &message->kind.frame;
    bool fast = frame->tick == seen->last_tick + 1;
    seen->slow_and_exact += !frame->keyframe && !fast && frame->detail == 1;
    seen->fast_and_coarse += !frame->keyframe && fast && frame->detail > 1;
    seen->last_tick = frame->tick;
}

/* The host becomes a player with our clients' defaults, on a link with a round trip of 40 ms. */
static client *play_over_link(large_match *match, int bytes_per_second, experience *seen) {
    for (int team = 1; team < 4; team++)
        JOIN(match->world, "Rival", .play = true, .detail = spate_DETAIL_NONE);
    client *player = match->host;
    player->bytes_per_second = bytes_per_second;
    player->delay_steps = 10;
    player->on_message = note_experience;
    player->context = seen;
    rig_run(match->world, 2000);
    SEND(player, set_detail, spate_DETAIL_AUTO);
    SEND(player, set_frame_rate, spate_FRAME_RATE_AUTO);
    return player;
}

/* The armies march round the map one after another, so that frames stay large. */
static void roam(client *player, int seconds) {
    for (int second = 0; second < seconds; second++) {
        for (int team = 0; team < 4; team++) {
            sp_link *link = &player->owner->clients[team]->link;
            int corner = (team + (int)link->sequence / 4) % 4;
            sp_link_steer(link, corner % 3 ? WIDTH - 1 : 0, corner / 2 ? HEIGHT - 1 : 0);
        }
        rig_run(player->owner, 1000);
    }
}

TEST(failed_tries_at_a_finer_detail_never_stop_the_picture_on_a_slow_link) {
    large_match match;
    experience seen = {0};
    open_large_match(&match);
    client *player = play_over_link(&match, MEGABIT, &seen);
    roam(player, 5);
    seen = (experience){0};
    int frames = player->frames;
    roam(player, 40);
    assert_true(seen.paddings > 0 && player->link.frame.detail > 1);
    assert_true(player->frames - frames >= 40 * 30 - 6);
    assert_in_range(seen.longest_gap, 0, 150 * SP_MILLISECOND);
    assert_in_range(seen.oldest_frame, 0, 300 * SP_MILLISECOND);
    rig_destroy(match.world);
}

TEST(a_link_gives_up_the_fast_rate_before_the_detail_and_gets_both_back) {
    large_match match;
    experience seen = {0};
    rig *world = open_large_match(&match);
    client *player = play_over_link(&match, 0, &seen);
    roam(player, 6);
    assert_int_equal(player->link.frame.detail, 1);
    uint64_t before = player->delivered;
    assert_rate(player, 60);
    player->bytes_per_second = (int)(player->delivered - before) * 4 / 5;
    seen.slow_and_exact = seen.fast_and_coarse = 0;
    roam(player, 4);
    assert_true(seen.slow_and_exact > 5);

    player->bytes_per_second = MEGABIT / 2;
    roam(player, 6);
    assert_true(player->link.frame.detail > 1 && player->frame_age < 300 * SP_MILLISECOND);
    assert_int_equal(seen.fast_and_coarse, 0);
    player->bytes_per_second = 0;
    for (int second = 0; frames_in_a_second(player) < 59; second++)
        require(second < 60);
    assert_int_equal(player->link.frame.detail, 1);
    rig_destroy(world);
}

TEST(one_who_insists_on_60_frames_gives_up_the_detail_first) {
    large_match match;
    experience seen = {0};
    open_large_match(&match);
    client *player = play_over_link(&match, MEGABIT, &seen);
    SEND(player, set_frame_rate, spate_FRAME_RATE_60);
    roam(player, 8);
    int frames = player->frames;
    roam(player, 4);
    assert_true(player->frames - frames > 4 * 55 && seen.fast_and_coarse > 4 * 55);
    rig_destroy(match.world);
}

TEST(zooming_in_on_a_slow_link_brings_back_the_exact_picture) {
    large_match match;
    experience seen = {0};
    open_large_match(&match);
    client *player = play_over_link(&match, MEGABIT, &seen);
    SEND(player, set_view, 0, 0, WIDTH, HEIGHT, 1280);
    roam(player, 30);
    assert_true(player->link.frame.detail > 1);
    SEND(player, set_view, 320, 192, 128, 64, 1280);
    roam(player, 3);
    assert_int_equal(player->link.frame.detail, 1);
    rig_destroy(match.world);
}

static void stall(client *viewer, int milliseconds) {
    viewer->stalled = true;
    rig_run(viewer->owner, milliseconds);
    viewer->stalled = false;
}

TEST(a_fast_link_that_stalls_now_and_then_keeps_a_fine_picture) {
    sp_metrics metrics;
    party all = open_fast_match(&metrics);
    int fine = 0;
    for (int round = 0; round < 20; round++) {
        stall(all.bob, 600);
        rig_run(all.world, 2400 + 70 * (round % 5));
        fine += all.bob->link.frame.detail <= 2;
    }
    assert_int_equal(fine, 20);
    rig_destroy(all.world);
}

TEST(a_stall_with_no_frame_under_way_costs_no_detail) {
    sp_metrics metrics;
    party all = open_fast_match(&metrics);
    SEND(all.ada, pause, true);
    for (int round = 0; round < 4; round++) {
        rig_run(all.world, 1000);
        stall(all.bob, 600);
    }
    rig_run(all.world, 1000);
    assert_int_equal(all.bob->link.frame.detail, 1);
    rig_destroy(all.world);
}

TEST(a_picture_that_stands_still_becomes_exact_on_a_link_that_was_never_too_slow) {
    large_match match;
    create_large_match(&match);
    rig *world = match.world;
    world->config.main.settings.rules.particles = 160000;
    world->config.main.settings.rules.healing = 0;
    start_large_match(&match);
    /* Wounds at random make a keyframe too large for a link of which nothing is known. */
    sp_board *board = &rig_world(world)->board;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            sp_board_put(board, x, y, sp_board_owner(board, x, y),
                         (uint8_t)(1 + sp_random(&world->chance, SP_FULL_HEALTH)));
    client *viewer = JOIN(match.world, "Eve", .detail = spate_DETAIL_AUTO);
    while (!viewer->frames)
        rig_run(match.world, 4);
    require(viewer->link.frame.detail > 1);
    SEND(match.host, pause, true);
    SEND(viewer, set_view, 0, 0, WIDTH / 2, HEIGHT);
    rig_run(match.world, 1000);
    assert_int_equal(viewer->link.frame.detail, 1);
    rig_destroy(match.world);
}

RUN_TESTS(CASE(each_viewer_gets_the_rate_that_it_asks_for_and_changes_it_without_a_gap),
          CASE(there_is_a_frame_for_every_tick_up_to_60_a_second),
          CASE(at_the_fast_rate_an_input_shows_in_the_frame_of_the_next_tick),
          CASE(a_busy_server_slows_spectators_first_and_gives_the_rate_back_when_it_has_room),
          CASE(a_crowd_at_30_frames_beside_players_at_60_misses_nothing_and_is_still_heard),
          CASE(a_server_that_has_room_for_30_frames_but_not_60_tries_ever_more_seldom),
          CASE(an_encoder_that_lags_costs_frames_and_the_fast_rate_but_no_tick_and_no_keyframe),
          CASE(spectators_give_way_to_a_lagging_encoder_before_players_do_whatever_they_chose),
          CASE(a_fast_link_that_stalls_now_and_then_keeps_a_fine_picture),
          CASE(a_stall_with_no_frame_under_way_costs_no_detail),
          CASE(a_picture_that_stands_still_becomes_exact_on_a_link_that_was_never_too_slow),
          CASE(failed_tries_at_a_finer_detail_never_stop_the_picture_on_a_slow_link),
          CASE(a_link_gives_up_the_fast_rate_before_the_detail_and_gets_both_back),
          CASE(one_who_insists_on_60_frames_gives_up_the_detail_first),
          CASE(zooming_in_on_a_slow_link_brings_back_the_exact_picture))
