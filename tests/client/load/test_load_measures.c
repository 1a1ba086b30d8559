/* What one client measures, on a fake clock. */
#include "client/load/clients/frame_tracker.h"
#include "client/load/clients/input_tracker.h"
#include "tests/support/test.h"

#define MS SP_MILLISECOND

static sp_windowed_stats stats;
static const int64_t *const counts = stats.measured.counts;
static const sp_histogram *const latency = &stats.measured.measures[SP_INPUT_LATENCY];
static const sp_histogram *const gaps = &stats.measured.measures[SP_FRAME_GAP];

static void open_books(sp_time from, sp_time until) {
    memset(&stats, 0, sizeof stats);
    stats.from = from;
    stats.until = until;
}

static int compare(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

TEST(percentiles_are_never_under_the_exact_ones_nor_a_128th_over) {
    static int64_t values[5000];
    static sp_histogram parts[2];
    for (uint64_t seed = 1; seed <= 40; seed++) {
        uint64_t random = seed;
        int count = 1 + (int)sp_random(&random, seed % 2 ? 5000 : 20);
        memset(parts, 0, sizeof parts);
        int64_t sum = 0;
        for (int i = 0; i < count; i++) {
            int bits = (int)sp_random(&random, (uint32_t)seed + 1);
            sum += values[i] = (int64_t)(sp_mix(random) % (UINT64_C(1) << bits));
            sp_histogram_record(&parts[sp_random(&random, 2)], values[i], 1);
        }
        sp_histogram_add(&parts[0], &parts[1]);
        qsort(values, (size_t)count, sizeof values[0], compare);
        assert_int_equal(parts[0].sum, sum);
        for (int thousandths = 0; thousandths <= 1000; thousandths += thousandths < 980 ? 20 : 1) {
            int64_t exact = values[sp_max(sp_divide_up(thousandths * count, 1000) - 1, 0)];
            assert_in_range(sp_histogram_percentile(&parts[0], thousandths / 10.0), exact,
                            exact + exact / 128);
        }
        assert_int_equal(sp_histogram_percentile(&parts[0], 100), values[count - 1]);
    }
}

TEST(a_value_out_of_range_counts_as_the_nearest) {
    static sp_histogram histogram;
    sp_histogram_record(&histogram, -5, 1);
    sp_histogram_record(&histogram, INT64_MAX, 2);
    assert_int_equal(histogram.min, 0);
    assert_int_equal(sp_histogram_percentile(&histogram, 50), (INT64_C(1) << 40) - 1);
}

static sp_input_tracker ledger_from(sp_time start) {
    sp_input_tracker inputs = {.period = 10 * MS, .timeout = 5 * SP_SECOND};
    sp_input_tracker_start(&inputs, start);
    return inputs;
}

static void send_due(sp_input_tracker *inputs, sp_time now) {
    while (sp_input_tracker_next_due(inputs) <= now)
        sp_input_tracker_send(inputs);
}

/* A tester that waited for each answer would see one slow input in 900, and a p99 of 1 ms. */
static void check_stall(bool generator_stalls_too) {
    open_books(0, 10 * SP_SECOND);
    sp_input_tracker inputs = ledger_from(0);
    for (sp_time now = 0; now < 10 * SP_SECOND; now += 10 * MS) {
        bool stalled = now >= 4 * SP_SECOND && now < 5 * SP_SECOND;
        if (!stalled || !generator_stalls_too) send_due(&inputs, now);
        if (!stalled) sp_input_tracker_echo(&inputs, inputs.sent, now + MS, &stats);
    }
    assert_int_equal(counts[SP_STAT_ANSWERED], 1000);
    assert_in_range(sp_histogram_percentile(latency, 50), 1000, 1010);
    assert_in_range(sp_histogram_percentile(latency, 95), 500000, 510000);
    assert_in_range(sp_histogram_percentile(latency, 99), 900000, 910000);
    assert_int_equal(latency->max, 1001000);
}

TEST(a_stall_costs_every_input_that_was_due_in_it) {
    check_stall(false);
    check_stall(true);
}

TEST(an_echo_answers_only_what_was_sent_and_only_once) {
    open_books(0, SP_NEVER);
    sp_input_tracker inputs = ledger_from(0);
    inputs.sent = inputs.settled = UINT32_MAX - 1; /* and the sequence may wrap */
    send_due(&inputs, 40 * MS);
    sp_input_tracker_echo(&inputs, 77, 45 * MS, &stats);
    sp_input_tracker_echo(&inputs, UINT32_MAX - 5, 45 * MS, &stats);
    assert_int_equal(latency->count, 0);
    sp_input_tracker_echo(&inputs, 1, 50 * MS, &stats);
    sp_input_tracker_echo(&inputs, 1, 80 * MS, &stats);
    assert_int_equal(latency->count, 3);
    assert_int_equal(latency->sum, (50 + 40 + 30) * 1000);
    assert_int_equal(sp_input_tracker_oldest(&inputs), 30 * MS);
}

TEST(an_input_is_measured_if_it_was_due_in_the_measured_time) {
    open_books(100 * MS, 200 * MS);
    sp_input_tracker inputs = ledger_from(0);
    send_due(&inputs, 300 * MS);
    sp_input_tracker_echo(&inputs, inputs.sent, 400 * MS, &stats);
    assert_int_equal(counts[SP_STAT_ANSWERED], 10);
    assert_int_equal(latency->min, 210000);
    assert_int_equal(stats.recent.counts[SP_STAT_ANSWERED], 31);
}

TEST(an_input_is_unanswered_after_the_timeout_or_when_the_connection_breaks) {
    open_books(20 * MS, SP_NEVER);
    sp_input_tracker inputs = ledger_from(0);
    send_due(&inputs, 90 * MS);
    sp_input_tracker_expire(&inputs, 5 * SP_SECOND - 1, &stats);
    assert_false(inputs.lost_any);
    sp_input_tracker_echo(&inputs, 6, 5 * SP_SECOND + 35 * MS, &stats);
    assert_true(inputs.lost_any);
    assert_int_equal(counts[SP_STAT_UNANSWERED], 4); /* two of them from the warm-up */
    assert_int_equal(counts[SP_STAT_ANSWERED], 2);
    sp_input_tracker_fail_pending(&inputs, &stats);
    assert_int_equal(counts[SP_STAT_UNANSWERED], 8);
    assert_int_equal(latency->count, 8);
    assert_int_equal(sp_histogram_percentile(latency, 50), 5000000);
}

TEST(the_end_of_play_is_no_failure_but_hides_no_wait) {
    open_books(0, SP_NEVER);
    sp_input_tracker inputs = ledger_from(0);
    send_due(&inputs, 700 * MS);
    sp_input_tracker_cut_short(&inputs, 700 * MS, &stats);
    assert_false(inputs.lost_any);
    assert_int_equal(counts[SP_STAT_CUT_SHORT], 71);
    assert_int_equal(latency->max, 700000);
    assert_int_equal(sp_input_tracker_next_due(&inputs), SP_NEVER);
}

/* Frames come as a server sends them, but for those from `first_lost` on, `lost` in all. */
static void watch(sp_frame_tracker *frames, int tick_rate, int seconds, int first_lost, int lost) {
    int frame_rate = frames->asked == spate_FRAME_RATE_30 ? 30 : 60;
    sp_frame_tracker_begin(frames, tick_rate, SP_NEVER);
    for (int tick = 1, credit = 0, frame = 0; tick <= seconds * tick_rate; tick++) {
        credit += frame_rate;
        if (credit < tick_rate) continue;
        credit %= tick_rate;
        frame++;
        if (frame < first_lost || frame >= first_lost + lost)
            sp_frame_tracker_frame(frames, (uint32_t)tick, tick * SP_SECOND / tick_rate, &stats);
    }
}

TEST(no_frame_seems_skipped_at_any_tick_rate_unless_it_was) {
    for (int rate = 10; rate <= 240; rate++) {
        open_books(0, SP_NEVER);
        watch(&(sp_frame_tracker){0}, rate, 4, 0, 0);
        assert_int_equal(counts[SP_STAT_SKIPPED], 0);
        assert_in_range(counts[SP_STAT_MILLITICKS_DUE], counts[SP_STAT_TICKS] * 999,
                        counts[SP_STAT_TICKS] * 1001);
        watch(&(sp_frame_tracker){0}, rate, 4, 9, 7);
        assert_in_range(counts[SP_STAT_SKIPPED], rate > 30 && rate % 30 ? 6 : 7, 7);
    }
}

TEST(at_60_frames_no_frame_seems_skipped_unless_it_was) {
    for (int rate = 10; rate <= 240; rate++) {
        open_books(0, SP_NEVER);
        watch(&(sp_frame_tracker){.asked = spate_FRAME_RATE_60}, rate, 4, 0, 0);
        watch(&(sp_frame_tracker){.asked = spate_FRAME_RATE_AUTO}, rate, 4, 0, 0);
        assert_int_equal(counts[SP_STAT_SKIPPED], 0);
        watch(&(sp_frame_tracker){.asked = spate_FRAME_RATE_60}, rate, 4, 9, 7);
        assert_in_range(counts[SP_STAT_SKIPPED], rate > 60 && rate % 60 ? 6 : 7, 7);
    }
}

/* Each digit is the ticks from one frame to the next, at 60 ticks a second. */
static sp_frame_tracker watch_gaps(spate_FrameRate asked, const char *digits) {
    open_books(0, SP_NEVER);
    sp_frame_tracker frames = {.asked = asked};
    sp_frame_tracker_begin(&frames, 60, SP_NEVER);
    uint32_t tick = 0;
    sp_frame_tracker_frame(&frames, tick, 0, &stats);
    for (const char *digit = digits; *digit; digit++) {
        tick += (uint32_t)(*digit - '0');
        sp_frame_tracker_frame(&frames, tick, tick * SP_SECOND / 60, &stats);
    }
    assert_int_equal(frames.skipped, counts[SP_STAT_SKIPPED]);
    return frames;
}

TEST(a_change_of_frame_rate_is_a_skip_only_for_a_client_that_asked_for_60) {
    static const struct {
        const char *gaps;
        int under_auto, at_60;
    } CASES[] = {{"111222111222", 0, 6}, {"11211", 1, 1},  {"11711", 6, 6},
                 {"22822", 3, 11},       {"11822", 3, 9},  {"22811", 3, 9},
                 {"1221", 0, 2},         {"121212", 2, 3}, {"1101", 0, 0}};
    for (int i = 0; i < SP_COUNT(CASES); i++) {
        assert_int_equal(watch_gaps(spate_FRAME_RATE_AUTO, CASES[i].gaps).skipped,
                         CASES[i].under_auto);
        assert_int_equal(watch_gaps(spate_FRAME_RATE_60, CASES[i].gaps).skipped, CASES[i].at_60);
    }
}

TEST(across_a_change_of_frame_rate_the_gaps_are_still_shares_of_the_time) {
    sp_frame_tracker frames = watch_gaps(spate_FRAME_RATE_AUTO, "111111111111"
                                                                "222222");
    assert_in_range(sp_histogram_percentile(gaps, 50), 16666, 16800);
    assert_in_range(sp_histogram_percentile(gaps, 51), 33333, 33600);
    assert_float_equal(sp_frame_tracker_rate(&frames), 45, 0.001);
}

TEST(a_gap_counts_for_as_long_as_it_lasted) {
    open_books(0, SP_NEVER);
    watch(&(sp_frame_tracker){0}, 60, 10, 100, 29);
    assert_in_range(sp_histogram_percentile(gaps, 89), 33333, 33600);
    assert_int_equal(sp_histogram_percentile(gaps, 91), 1000000);
}

TEST(a_server_that_stops_for_good_shows_in_the_gaps_and_the_tick_rate) {
    open_books(0, 4 * SP_SECOND);
    sp_frame_tracker frames = {0};
    watch(&frames, 60, 2, 0, 0);
    assert_int_equal(sp_frame_tracker_update(&frames, 3 * SP_SECOND, &stats), SP_SECOND);
    sp_frame_tracker_end(&frames, 4 * SP_SECOND + MS, &stats);
    assert_int_equal(gaps->max, 2001000);
    assert_in_range(counts[SP_STAT_TICKS] * 1000000 / counts[SP_STAT_PLAY_MICROSECONDS], 29, 30);
}

TEST(the_time_between_matches_is_no_gap) {
    open_books(0, SP_NEVER);
    sp_frame_tracker frames = {0};
    watch(&frames, 60, 1, 0, 0);
    sp_frame_tracker_end(&frames, SP_SECOND, &stats);
    sp_frame_tracker_frame(&frames, 0, 2 * SP_SECOND, &stats); /* the countdown's still picture */
    assert_int_equal(sp_frame_tracker_update(&frames, 3 * SP_SECOND, &stats), 0);
    sp_frame_tracker_begin(&frames, 60, 5 * SP_SECOND);
    sp_frame_tracker_frame(&frames, 2, 5 * SP_SECOND + 40 * MS, &stats);
    assert_int_equal(gaps->max, 40000);
    assert_int_equal(counts[SP_STAT_SKIPPED], 0);
}

TEST(a_client_that_is_slow_on_purpose_is_counted_apart) {
    open_books(0, SP_NEVER);
    watch(&(sp_frame_tracker){.impaired = true}, 60, 4, 10, 50);
    assert_int_equal(counts[SP_STAT_SKIPPED_IMPAIRED], 50);
    assert_int_equal(counts[SP_STAT_SKIPPED] + counts[SP_STAT_TICKS] + gaps->count, 0);
}

RUN_TESTS(CASE(percentiles_are_never_under_the_exact_ones_nor_a_128th_over),
          CASE(a_value_out_of_range_counts_as_the_nearest),
          CASE(a_stall_costs_every_input_that_was_due_in_it),
          CASE(an_echo_answers_only_what_was_sent_and_only_once),
          CASE(an_input_is_measured_if_it_was_due_in_the_measured_time),
          CASE(an_input_is_unanswered_after_the_timeout_or_when_the_connection_breaks),
          CASE(the_end_of_play_is_no_failure_but_hides_no_wait),
          CASE(no_frame_seems_skipped_at_any_tick_rate_unless_it_was),
          CASE(at_60_frames_no_frame_seems_skipped_unless_it_was),
          CASE(a_change_of_frame_rate_is_a_skip_only_for_a_client_that_asked_for_60),
          CASE(across_a_change_of_frame_rate_the_gaps_are_still_shares_of_the_time),
          CASE(a_gap_counts_for_as_long_as_it_lasted),
          CASE(a_server_that_stops_for_good_shows_in_the_gaps_and_the_tick_rate),
          CASE(the_time_between_matches_is_no_gap),
          CASE(a_client_that_is_slow_on_purpose_is_counted_apart))
