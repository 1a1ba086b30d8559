#include "server/runtime/clock.h"

#include "server/runtime/cpu_quota.h"

#include <errno.h>
#include <sched.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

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

sp_time sp_clock_process_time(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void sp_clock_sleep_until(sp_time deadline) {
    struct timespec until = {deadline / SP_SECOND, deadline % SP_SECOND};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR) {
    }
}

int sp_core_count(void) {
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return sp_divide_up(sp_min(100 * count, sp_cpu_quota_percent("")), 100);
}

void sp_thread_yield_priority(int niceness) {
    id_t self = (id_t)gettid();
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + niceness);
}

int64_t sp_clock_unix_time(void *unused) {
    (void)unused;
    return time(NULL);
}
