#include "server/lobby/result_storage.h"

#include "server/lobby/event_log.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    sp_history_entry entry;
    int64_t id;
    void (*wake_webhook)(void *context);
    void *context;
} result_job;

static void add_result(sp_database *database, void *data) {
    result_job *job = data;
    job->id = sp_history_add(database, &job->entry);
}

static void release(const sp_history_entry *entry) {
    json_decref(entry->line);
    free(entry->participants);
}

static void note_success(const result_job *job, spate_Result *result) {
    result->id = (uint64_t)job->id;
    for (int i = 0; i < job->entry.participant_count; i++) {
        const sp_participant *player = &job->entry.participants[i];
        if (player->rated && result->ratings_count < SP_COUNT(result->ratings))
            result->ratings[result->ratings_count++] =
                (spate_RatingChange){(uint32_t)player->team, player->before, player->after};
    }
}

static void on_added(void *asker, void *data, const sp_error *fault) {
    spate_Result *result = asker;
    const result_job *job = data;
    if (result) result->stored = fault ? spate_STORED_NO : spate_STORED_YES;
    if (result && !fault) note_success(job, result);
    if (!fault && job->entry.for_webhook) job->wake_webhook(job->context);
    release(&job->entry);
}

void sp_store_result(const sp_services *services, const sp_room_event *event) {
    event->result->stored = spate_STORED_NO;
    size_t size = (size_t)event->participant_count * sizeof(sp_participant);
    result_job job = {{event->match_id, sp_log_result_line(event), !event->hidden,
                       services->wake_webhook && !event->hidden, malloc(size + 1),
                       event->participant_count},
                      .wake_webhook = services->wake_webhook,
                      .context = services->context};
    if (size && job.entry.participants) memcpy(job.entry.participants, event->participants, size);
    if (job.entry.line && job.entry.participants &&
        sp_store_ask(services->store,
                     &(sp_store_job){add_result, on_added, event->result, &job, sizeof job}))
        event->result->stored = spate_STORED_LATE;
    else
        release(&job.entry);
}
