#include "server/runtime/thread.h"

#include <time.h>

bool sp_thread_start(sp_thread *thread, uv_thread_cb function, void *argument) {
    sem_init(&thread->semaphore, 0, 0);
    return thread->started = uv_thread_create(&thread->id, function, argument) == 0;
}

void sp_thread_stop(sp_thread *thread) {
    if (!thread->started) return;
    thread->stopping = true;
    sp_thread_wake(thread);
    uv_thread_join(&thread->id);
    sem_destroy(&thread->semaphore);
}

void sp_thread_wake(sp_thread *thread) {
    if (!atomic_exchange(&thread->woken, true)) sem_post(&thread->semaphore);
}

void sp_thread_sleep(sp_thread *thread, sp_time deadline) {
    struct timespec until = {deadline / SP_SECOND, deadline % SP_SECOND};
    int status = deadline == SP_NEVER ? sem_wait(&thread->semaphore)
                                      : sem_clockwait(&thread->semaphore, CLOCK_MONOTONIC, &until);
    if (status == 0) atomic_exchange(&thread->woken, false);
}
