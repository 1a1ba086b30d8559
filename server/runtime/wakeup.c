#include "server/runtime/wakeup.h"

#include <stdbool.h>
#include <time.h>

void sp_wakeup_create(sp_wakeup *wakeup) {
    sem_init(&wakeup->semaphore, 0, 0);
    atomic_init(&wakeup->pending, false);
}

void sp_wakeup_destroy(sp_wakeup *wakeup) {
    sem_destroy(&wakeup->semaphore);
}

void sp_wakeup_signal(sp_wakeup *wakeup) {
    if (!atomic_exchange(&wakeup->pending, true)) sem_post(&wakeup->semaphore);
}

void sp_wakeup_wait(sp_wakeup *wakeup, sp_time deadline) {
    struct timespec until = {deadline / SP_SECOND, deadline % SP_SECOND};
    int status = deadline == SP_NEVER ? sem_wait(&wakeup->semaphore)
                                      : sem_clockwait(&wakeup->semaphore, CLOCK_MONOTONIC, &until);
    if (status == 0) atomic_exchange(&wakeup->pending, false);
}
