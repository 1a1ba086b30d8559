#include "server/net/stoppage_clock.h"
#include "tests/support/test.h"

static sp_time machine_time;

static sp_time read_machine_time(void) {
    return machine_time;
}

TEST(a_stoppage_is_left_out_but_lateness_and_idle_time_count) {
    sp_stoppage_clock clock = {.source = read_machine_time, .due = SP_NEVER};
    machine_time = 100 * SP_SECOND;
    assert_int_equal(sp_stoppage_clock_now(&clock), 100 * SP_SECOND);

    clock.due = 101 * SP_SECOND;
    machine_time = clock.due;
    for (int i = 0; i < 4; i++) {
        machine_time += SP_SECOND / 2;
        assert_int_equal(sp_stoppage_clock_now(&clock), machine_time);
    }

    machine_time += 3600 * SP_SECOND;
    assert_int_equal(sp_stoppage_clock_now(&clock), 103 * SP_SECOND);
    machine_time += 7;
    assert_int_equal(sp_stoppage_clock_now(&clock), 103 * SP_SECOND + 7);
}

RUN_TESTS(CASE(a_stoppage_is_left_out_but_lateness_and_idle_time_count))
