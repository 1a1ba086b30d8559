#include "server/store/store.h"

#include "common/base/queue.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

enum { WARNING_GAP_SECONDS = 60 };

/* The network thread owns `asker` and `in_store`. The rest goes with the entry through the queues.
 */
typedef struct entry {
    TAILQ_ENTRY(entry) in_store;
    sp_store_job job;
    void *asker;
    bool failed;
    sp_error fault;
    max_align_t data[];
} entry;

struct sp_store {
    sp_store_config config;
    sp_database *database;
    sp_queue waiting[2], finished; /* of pointers to entries; the former by `low_priority` */

    TAILQ_HEAD(, entry) unanswered;
    int counts[2];
    sp_error fault; /* the last one that was told */
    int64_t fault_time;
};

static int64_t now_of(const sp_store *store) {
    return store->config.unix_time(store->config.context);
}

const sp_error *sp_store_fault(const sp_store *store) {
    bool recent =
        store->fault.text[0] && (now_of(store) - store->fault_time < WARNING_GAP_SECONDS ||
                                 sp_database_is_damaged(store->database));
    return recent ? &store->fault : NULL;
}

static void report(sp_store *store, const sp_error *fault) {
    int64_t now = now_of(store);
    if (now - store->fault_time < WARNING_GAP_SECONDS &&
        strcmp(fault->text, store->fault.text) == 0)
        return;
    store->fault = *fault;
    store->fault_time = now;
    if (store->config.warn) store->config.warn(store->config.context, fault->text);
}

sp_store *sp_store_create(const sp_store_config *config, sp_error *error) {
    sp_store *store = calloc(1, sizeof *store);
    if (!store) return sp_out_of_memory(error);
    store->config = *config;
    TAILQ_INIT(&store->unanswered);
    size_t bytes = (SP_MAX_STORE_JOBS + SP_MAX_LOW_PRIORITY_JOBS) * sizeof(void *);
    if (sp_queue_create(&store->waiting[0], bytes) && sp_queue_create(&store->waiting[1], bytes) &&
        sp_queue_create(&store->finished, bytes))
        store->database = sp_database_open(config->path, error);
    else
        sp_out_of_memory(error);
    if (!store->database) {
        sp_store_destroy(store);
        return NULL;
    }
    if (sp_database_fault(store->database)) report(store, sp_database_fault(store->database));
    return store;
}

void sp_store_destroy(sp_store *store) {
    if (!store) return;
    store->config.on_job = store->config.on_answer = NULL;
    sp_store_forget(store, NULL);
    while (!TAILQ_EMPTY(&store->unanswered)) {
        sp_store_work(store);
        sp_store_answer(store);
    }
    sp_database_close(store->database);
    sp_queue_destroy(&store->waiting[0]);
    sp_queue_destroy(&store->waiting[1]);
    sp_queue_destroy(&store->finished);
    free(store);
}

bool sp_store_ask(sp_store *store, const sp_store_job *job) {
    int limit = job->low_priority ? SP_MAX_LOW_PRIORITY_JOBS : SP_MAX_STORE_JOBS;
    if (!store || store->counts[job->low_priority] == limit) return false;
    entry *asked = calloc(1, sizeof *asked + job->size);
    if (!asked) return false;
    asked->job = *job;
    asked->asker = job->asker;
    if (job->data) memcpy(asked->data, job->data, job->size);
    TAILQ_INSERT_TAIL(&store->unanswered, asked, in_store);
    store->counts[job->low_priority]++;
    sp_queue_write(&store->waiting[job->low_priority], &asked, sizeof(void *));
    if (store->config.on_job) store->config.on_job(store->config.context);
    return true;
}

void sp_store_forget(sp_store *store, const void *asker) {
    if (!store) return;
    for (entry *asked = TAILQ_FIRST(&store->unanswered); asked; asked = TAILQ_NEXT(asked, in_store))
        if (!asker || asked->asker == asker) asked->asker = NULL;
}

bool sp_store_work(sp_store *store) {
    entry *asked;
    if (!sp_queue_read(&store->waiting[0], &asked, sizeof(void *)) &&
        !sp_queue_read(&store->waiting[1], &asked, sizeof(void *)))
        return false;
    asked->failed = !sp_database_transact(store->database, asked->job.run, asked->data,
                                          now_of(store), !asked->job.skips_sync);
    if (asked->failed) asked->fault = *sp_database_fault(store->database);
    sp_queue_write(&store->finished, &asked, sizeof(void *));
    if (store->config.on_answer) store->config.on_answer(store->config.context);
    return true;
}

void sp_store_answer(sp_store *store) {
    entry *asked;
    while (store && sp_queue_read(&store->finished, &asked, sizeof(void *))) {
        TAILQ_REMOVE(&store->unanswered, asked, in_store);
        store->counts[asked->job.low_priority]--;
        if (asked->failed) report(store, &asked->fault);
        if (asked->job.done)
            asked->job.done(asked->asker, asked->data, asked->failed ? &asked->fault : NULL);
        free(asked);
    }
}

bool sp_store_run_now(sp_store *store, sp_transaction *run, void *data) {
    if (!store) return false;
    if (sp_database_transact(store->database, run, data, now_of(store), true)) return true;
    report(store, sp_database_fault(store->database));
    return false;
}
