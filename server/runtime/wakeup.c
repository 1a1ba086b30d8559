#include "server/runtime/wakeup.h"

#include <stdbool.h>
#include <time.h>

void sp_bell_create(sp_bell *bell) {
    sem_init(&bell->semaphore, 0, 0);
    atomic_init(&bell->rung, false);
}

void sp_bell_destroy(sp_bell *bell) {
    sem_destroy(&bell->semaphore);
}

void sp_bell_ring(sp_bell *bell) {
    if (!atomic_exchange(&bell->rung, true)) sem_post(&bell->semaphore);
}

void sp_bell_wait(sp_bell *bell, sp_time deadline) {
    struct timespec until = {deadline / SP_SECOND, deadline % SP_SECOND};
    int status = deadline == SP_NEVER ? sem_wait(&bell->semaphore)
                                      : sem_clockwait(&bell->semaphore, CLOCK_MONOTONIC, &until);
    if (status == 0) atomic_exchange(&bell->rung, false);
}
