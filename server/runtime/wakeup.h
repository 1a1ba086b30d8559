/* Wakes one sleeping thread. Signalling takes no lock and never waits, so a tick may do it. That
 * rules out libuv's condition variables, and libuv's semaphores have no deadline. */
#pragma once

#include "common/base/numbers.h"

#include <semaphore.h>
#include <stdatomic.h>

typedef struct {
    sem_t semaphore;
    atomic_bool pending;
} sp_wakeup;

void sp_wakeup_create(sp_wakeup *wakeup);
void sp_wakeup_destroy(sp_wakeup *wakeup);

/* Signals merge until the sleeper wakes, so it must then check for every kind of work. */
void sp_wakeup_signal(sp_wakeup *wakeup);

/* Sleeps until a signal or the deadline, which may be SP_NEVER. It may wake early. */
void sp_wakeup_wait(sp_wakeup *wakeup, sp_time deadline);
