/* The machine's clocks and cores. */
#pragma once

#include "common/base/numbers.h"

sp_time sp_clock_now(void);

/* The processor time that the calling thread has used. */
sp_time sp_clock_thread_time(void);

/* How many cores this process may run on. */
int sp_core_count(void);

/* Makes the calling thread this much nicer, where the system keeps a priority for each thread. */
void sp_thread_yield_priority(int niceness);
