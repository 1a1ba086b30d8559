#include "server/runtime/clock.h"

#include <sched.h>
#include <time.h>

static sp_time read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * SP_SECOND + time.tv_nsec;
}

sp_time sp_clock_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

sp_time sp_clock_thread_time(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

int sp_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
