/* Who gets the processor when time is short, on a fake clock; and how much there is to share. */
#include "server/runtime/cpu_quota.h"
#include "server/runtime/schedule.h"
#include "server/runtime/throttle.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

#include <limits.h>
#include <sys/stat.h>

enum { SECONDS = 20 };

/* Runs one ticker, whose matches each take this long for a tick, and counts their ticks. */
static void run_ticker(const sp_time *costs, int *ticks, int count) {
    sp_schedule schedules[16];
    for (int i = 0; i < count; i++)
        schedules[i] = sp_schedule_start(60, 0);
    for (sp_time now = 0; now < SECONDS * SP_SECOND;) {
        int next = sp_schedule_choose(schedules, count, now);
        now += next < 0 ? SP_MILLISECOND / 10 : 0;
        if (next < 0) continue;
        sp_schedule_begin_tick(&schedules[next], now);
        schedules[next].used += costs[next];
        now += costs[next];
        ticks[next]++;
    }
}

TEST(on_an_overloaded_ticker_the_cheap_matches_keep_their_rate_and_the_rest_share_alike) {
    sp_time costs[12];
    int ticks[12] = {0};
    for (int i = 0; i < 12; i++)
        costs[i] = i < 2 ? SP_MILLISECOND / 5 : 4 * SP_MILLISECOND;
    run_ticker(costs, ticks, 12);
    for (int i = 0; i < 2; i++)
        assert_in_range(ticks[i], 60 * SECONDS - 1, 60 * SECONDS);
    for (int i = 2; i < 12; i++)
        assert_in_range(ticks[i], 20 * SECONDS, 30 * SECONDS);
}

TEST(a_ticker_with_time_to_spare_keeps_every_rate) {
    const sp_time costs[] = {SP_MILLISECOND / 5, 4 * SP_MILLISECOND, 9 * SP_MILLISECOND};
    int ticks[3] = {0};
    run_ticker(costs, ticks, 3);
    for (int i = 0; i < 3; i++)
        assert_in_range(ticks[i], 60 * SECONDS - 1, 60 * SECONDS);
}

static sp_time process_time;

static sp_time read_process_time(void) {
    return process_time;
}

/* A thread on a core of its own, which works in this many of every hundred milliseconds. */
typedef struct {
    int wants;
    sp_throttle_account account;
    int got; /* percent of a core */
} fake_thread;

static void run_threads(sp_throttle *throttle, fake_thread *threads, int count, bool late) {
    sp_time start = throttle->updated;
    int worked[8] = {0};
    for (int step = 0; step < 1000 * SECONDS; step++) {
        sp_time now = start + step * SP_MILLISECOND;
        sp_throttle_count_tick(throttle, late);
        sp_throttle_update(throttle, now, read_process_time);
        for (int i = 0; i < count; i++) {
            if (sp_throttle_charge(throttle, &threads[i].account, 0, now) ||
                step % 100 >= threads[i].wants)
                continue;
            sp_throttle_charge(throttle, &threads[i].account, SP_MILLISECOND, now);
            process_time += SP_MILLISECOND;
            worked[i]++;
        }
    }
    for (int i = 0; i < count; i++)
        threads[i].got = worked[i] / (10 * SECONDS);
}

TEST(under_a_quota_the_greediest_threads_slow_and_the_process_stays_within_it) {
    sp_throttle throttle;
    sp_throttle_init(&throttle, 100);
    process_time = 0;
    fake_thread threads[] = {{.wants = 5, .account.weight = 1},
                             {.wants = 100, .account.weight = 1},
                             {.wants = 100, .account.weight = 1},
                             {.wants = 100, .account.weight = 4}};
    run_threads(&throttle, threads, 4, false);
    assert_int_equal(threads[0].got, 5);
    assert_in_range(threads[1].got, 8, 20);
    assert_in_range(threads[3].got, 3 * threads[1].got, 70);
    assert_in_range(process_time / SECONDS, 600 * SP_MILLISECOND, 900 * SP_MILLISECOND);
}

TEST(costly_threads_give_way_only_while_ordinary_matches_are_late_and_never_stop) {
    sp_throttle throttle;
    sp_throttle_init(&throttle, 400);
    process_time = 0;
    fake_thread thread = {.wants = 100, .account.weight = 1};
    run_threads(&throttle, &thread, 1, false);
    assert_int_equal(thread.got, 100);
    run_threads(&throttle, &thread, 1, true);
    assert_in_range(thread.got, 3, 5);
    run_threads(&throttle, &thread, 1, false);
    assert_int_equal(throttle.share, SP_WHOLE_CORE);
}

typedef struct {
    const char *path, *text;
} fake_file;

/* The quota that is found in a tree of these files. The list ends with a zeroed one. */
static int quota_among(const fake_file *files) {
    scratch place = {0};
    char root[PATH_MAX];
    char path[2 * PATH_MAX];
    int top = snprintf(root, sizeof root, "%s", scratch_path(&place, ""));
    for (const fake_file *file = files; file->path; file++) {
        snprintf(path, sizeof path, "%s%s", root, file->path);
        for (char *slash = path + top; (slash = strchr(slash, '/')); *slash++ = '/') {
            *slash = '\0';
            mkdir(path, 0700);
        }
        write_scratch(&place, file->path, file->text, strlen(file->text));
    }
    int quota = sp_cpu_quota_percent(root);
    for (const fake_file *file = files; file->path; file++) {
        snprintf(path, sizeof path, "%s%s", root, file->path);
        for (char *slash; remove(path) == 0 && (slash = strrchr(path + top, '/'));)
            *slash = '\0';
    }
    remove_scratch(&place);
    return quota;
}

#define QUOTA_AMONG(...) quota_among((const fake_file[]){__VA_ARGS__, {0}})

TEST(the_quota_is_the_tightest_of_a_group_and_those_above_it) {
    assert_int_equal(QUOTA_AMONG({"proc/self/cgroup", "0::/a/b:c/d\n"},
                                 {"sys/fs/cgroup/a/cpu.max", "150000 100000\n"},
                                 {"sys/fs/cgroup/a/b:c/cpu.max", "max 100000\n"},
                                 {"sys/fs/cgroup/a/b:c/d/cpu.max", "200000 50000\n"}),
                     150);
    assert_int_equal(
        QUOTA_AMONG({"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "50000 100000\n"}),
        50);
}

TEST(a_version_1_quota_is_found_in_a_container_that_sees_only_its_own_group) {
    assert_int_equal(QUOTA_AMONG({"proc/self/cgroup", "3:cpuset:/x\n2:cpu,cpuacct:/docker/1\n0::/"},
                                 {"sys/fs/cgroup/cpu/x/cpu.cfs_quota_us", "1000\n"},
                                 {"sys/fs/cgroup/cpu/x/cpu.cfs_period_us", "100000\n"},
                                 {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n"},
                                 {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}),
                     300);
}

TEST(there_is_no_quota_where_none_is_set_or_none_can_be_read) {
    assert_int_equal(QUOTA_AMONG({"proc/self/cgroup", "1:cpu:/\nnonsense\n0::/\n"},
                                 {"sys/fs/cgroup/cpu.max", "50000\n"},
                                 {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                                 {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}),
                     INT_MAX);
    assert_int_equal(QUOTA_AMONG({"sys/fs/cgroup/cpu.max", "50000 100000\n"}), INT_MAX);
}

RUN_TESTS(CASE(on_an_overloaded_ticker_the_cheap_matches_keep_their_rate_and_the_rest_share_alike),
          CASE(a_ticker_with_time_to_spare_keeps_every_rate),
          CASE(under_a_quota_the_greediest_threads_slow_and_the_process_stays_within_it),
          CASE(costly_threads_give_way_only_while_ordinary_matches_are_late_and_never_stop),
          CASE(the_quota_is_the_tightest_of_a_group_and_those_above_it),
          CASE(a_version_1_quota_is_found_in_a_container_that_sees_only_its_own_group),
          CASE(there_is_no_quota_where_none_is_set_or_none_can_be_read))
