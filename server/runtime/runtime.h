/* The threads that play live matches. Each match is built on a new thread. An ordinary match then
 * moves to the shared threads (shared_threads.h). A costly match or a replay keeps its own thread
 * (match_thread.h), so that it never delays another match. */
#pragma once

#include "server/live/live_match.h"

typedef struct sp_runtime sp_runtime;

typedef struct {
    int cores;            /* 0 means the machine's */
    int tickers, workers; /* 0 sizes them to the cores */
    int max_matches;
    sp_metrics *metrics; /* may be NULL */
    /* Called on any thread when a match has something for the lobby. It must not wait. */
    void (*wake_lobby)(void *context);
    /* May be NULL. Called by a worker before each round of solving; tests hold workers up here. */
    void (*before_solving)(void *context);
    void (*before_encoding)(void *context); /* the same, for an encoder */
    void *context;
} sp_runtime_config;

sp_runtime *sp_runtime_create(const sp_runtime_config *config, sp_error *error);

/* Joins the threads, and releases any match still in play. */
void sp_runtime_destroy(sp_runtime *runtime);

/* Prepares a match and plays it until it is over. Only one thread may call this.
 * Returns false if the runtime has too many. */
bool sp_runtime_play(sp_runtime *runtime, sp_live_match *live);
