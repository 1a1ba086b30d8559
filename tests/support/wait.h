/* Waiting on other threads and processes: for a condition, never for a fixed time. */
#pragma once

#include "server/runtime/clock.h"
#include "tests/support/test.h"

#include <uv.h>

#define WAIT_TIMEOUT (120 * SP_SECOND)

/* Fails the test if the condition does not come true in far more time than it should need. */
#define WAIT_UNTIL(condition)                                                          \
    for (sp_time wait_ends = sp_clock_now() + WAIT_TIMEOUT; !(condition); uv_sleep(2)) \
    sp_clock_now() < wait_ends ? (void)0                                               \
                               : (_assert_true(0, #condition, __FILE__, __LINE__), abort())
