/* The threads that ordinary matches share: tickers, an encoder for each, field workers, and one
 * thread that ticks and encodes the followers of delayed matches. A thread with no match sleeps
 * without a deadline. */
#pragma once

#include "server/runtime/runtime.h"
#include "server/runtime/throttle.h"

enum { SP_HELPER_NICENESS = 3 };

typedef struct sp_shared_threads sp_shared_threads;

/* No count in `config` may be 0. Both arguments must outlive the threads. Each thread can hold
 * `capacity` matches. Returns NULL if they cannot be started. */
sp_shared_threads *sp_shared_threads_create(const sp_runtime_config *config, int capacity,
                                            sp_throttle *throttle);

/* Joins the threads, and releases their matches. Accepts NULL. */
void sp_shared_threads_destroy(sp_shared_threads *threads);

/* Plays a match that is READY until it is over. Any thread but a ticker may call this.
 * Returns false if a thread that it needs is full. */
bool sp_shared_threads_add(sp_shared_threads *threads, sp_live_match *live);
