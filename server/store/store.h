/* What the server remembers. The network thread asks for a job, the store's thread runs it in a
 * transaction, and the network thread gets the answer. Neither waits for the other.
 *
 * The store starts no thread: its owner calls `sp_store_work`, so a test can do that on its own.
 * Unless it says otherwise, each function is for the network thread. */
#pragma once

#include "server/store/database.h"

/* So many may be unanswered. Any more are refused. */
enum { SP_MAX_STORE_JOBS = 4096, SP_MAX_LOW_PRIORITY_JOBS = 256 };

typedef struct sp_store sp_store;

/* The functions may be NULL, but for `unix_time`. Both threads call them, and none may wait. */
typedef struct {
    const char *path;
    int64_t (*unix_time)(void *context); /* in seconds */
    void (*on_job)(void *context);       /* `sp_store_work` should be called */
    void (*on_answer)(void *context);    /* `sp_store_answer` should be called */
    /* Something has gone wrong with the file. The same fault is told at most once a minute. */
    void (*warn)(void *context, const char *message);
    void *context;
} sp_store_config;

/* Fails as `sp_database_open` does. */
sp_store *sp_store_create(const sp_store_config *config, sp_error *error);

/* Runs the jobs that are left, and answers them with no asker. The store's thread must have
 * stopped. Accepts NULL. */
void sp_store_destroy(sp_store *store);

typedef struct {
    sp_transaction *run; /* on the store's thread; it may touch only `data` */
    /* May be NULL. Called once, on the network thread, and never from inside `sp_store_ask`.
     * `asker` is NULL if it has been forgotten. `fault` is NULL if the job was committed; it names
     * the file, so it is not for clients. */
    void (*done)(void *asker, void *data, const sp_error *fault);
    void *asker;
    const void *data; /* copied; `run` and `done` get the copy, so it also holds the answer */
    size_t size;
    bool skips_sync;   /* it outlasts a crash of the process, but maybe not a power cut */
    bool low_priority; /* for what anybody may ask for at will: it runs when nothing else waits */
} sp_store_job;

/* Jobs of one priority are run and answered in order. Returns false, and calls nothing, if too many
 * wait or `store` is NULL. */
bool sp_store_ask(sp_store *store, const sp_store_job *job);

/* Call it before freeing an asker. Its jobs still run. NULL stands for every asker. Accepts a NULL
 * store. */
void sp_store_forget(sp_store *store, const void *asker);

/* Calls `done` for the jobs that have been run. Accepts NULL. */
void sp_store_answer(sp_store *store);

/* Runs a transaction at once. That is allowed only while the store has no thread: as the lobby is
 * created, and in tests. Returns false if it failed, or `store` is NULL. */
bool sp_store_run_now(sp_store *store, sp_transaction *run, void *data);

/* The fault that was told within the last minute, or the damage; or NULL. */
const sp_error *sp_store_fault(const sp_store *store);

/* For the store's thread. Runs one job, or returns false if none waits. */
bool sp_store_work(sp_store *store);
