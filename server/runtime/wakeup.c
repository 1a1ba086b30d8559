#include "server/runtime/wakeup.h"

#include <stdbool.h>
#include <time.h>

void sp_wakeup_create(sp_wakeup *bell) {
    sem_init(&bell->semaphore, 0, 0);
    atomic_init(&bell->rung, false);
}

void sp_wakeup_destroy(sp_wakeup *bell) {
    sem_destroy(&bell->semaphore);
}

void sp_wakeup_signal(sp_wakeup *bell) {
    if (!atomic_exchange(&bell->rung, true)) sem_post(&bell->semaphore);
}

void sp_wakeup_wait(sp_wakeup *bell, sp_time deadline) {
    struct timespec until = {deadline / SP_SECOND, deadline % SP_SECOND};
    int status = deadline == SP_NEVER ? sem_wait(&bell->semaphore)
                                      : sem_clockwait(&bell->semaphore, CLOCK_MONOTONIC, &until);
    if (status == 0) atomic_exchange(&bell->rung, false);
}
