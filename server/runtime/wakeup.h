/* Wakes one sleeping thread. Ringing takes no lock and never waits, so a tick may do it, which
 * rules out libuv's condition variables; and libuv's semaphores have no deadline. */
#pragma once

#include "common/base/numbers.h"

#include <semaphore.h>
#include <stdatomic.h>

typedef struct {
    sem_t semaphore;
    atomic_bool rung;
} sp_bell;

void sp_bell_create(sp_bell *bell);
void sp_bell_destroy(sp_bell *bell);

/* Rings merge until the sleeper wakes, so it must then look at everything it could be rung for. */
void sp_bell_ring(sp_bell *bell);

/* Sleeps until a ring or the deadline, which may be SP_NEVER. It may wake early. */
void sp_bell_wait(sp_bell *bell, sp_time deadline);
