/* The machine's clocks and cores. */
#pragma once

#include "common/base/numbers.h"

sp_time sp_clock_now(void);

/* In seconds since 1970. It has the form of a service. */
int64_t sp_clock_unix_time(void *unused);

/* The processor time that the calling thread has used. */
sp_time sp_clock_thread_time(void);

/* The same for all threads together. */
sp_time sp_clock_process_time(void);

/* Returns at once if the time has passed. */
void sp_clock_sleep_until(sp_time deadline);

/* How many cores this process may run on, or its CPU quota, rounded up, if that is less. */
int sp_core_count(void);

/* Makes the calling thread this much nicer. */
void sp_thread_yield_priority(int niceness);
