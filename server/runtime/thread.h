/* A thread that sleeps until it is woken. Waking takes no lock and never waits, so a tick may do
 * it. That rules out libuv's condition variables, and libuv's semaphores have no deadline. */
#pragma once

#include "common/base/numbers.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

/* Starts zeroed. */
typedef struct {
    uv_thread_t id;
    sem_t semaphore;
    bool started;
    atomic_bool woken;
    atomic_bool stopping; /* its function should return */
} sp_thread;

bool sp_thread_start(sp_thread *thread, uv_thread_cb function, void *argument);

/* Sets `stopping`, wakes it and joins it. Accepts one that never started. */
void sp_thread_stop(sp_thread *thread);

/* Calls merge until it wakes, so it must then check for every kind of work. */
void sp_thread_wake(sp_thread *thread);

/* For the thread itself. The deadline may be SP_NEVER. It may wake early. */
void sp_thread_sleep(sp_thread *thread, sp_time deadline);
