#include "server/runtime/store_thread.h"

#include "server/runtime/clock.h"

static void on_job(void *context) {
    sp_store_thread *owner = context;
    if (owner->thread.started) sp_thread_wake(&owner->thread);
}

static void on_answer(void *context) {
    const sp_store_thread *owner = context;
    owner->config.wake_lobby(owner->config.context);
}

static void warn(void *context, const char *message) {
    const sp_store_thread *owner = context;
    owner->config.warn(owner->config.context, message);
}

bool sp_store_thread_open(sp_store_thread *owner, const sp_store_thread_config *config,
                          sp_error *error) {
    owner->config = *config;
    sp_folder_outcome outcome =
        sp_data_folder_open(&owner->folder, config->folder, config->port, error);
    if (outcome == SP_FOLDER_UNAVAILABLE) warn(owner, error->text);
    if (outcome != SP_FOLDER_OPEN) return outcome == SP_FOLDER_UNAVAILABLE;
    sp_path file = sp_path_join(owner->folder.path.text, SP_DATABASE_NAME);
    owner->store = sp_store_create(
        &(sp_store_config){file.text, sp_clock_unix_time, on_job, on_answer, warn, owner}, error);
    return owner->store;
}

static void run_jobs(void *context) {
    sp_store_thread *owner = context;
    while (!owner->thread.stopping)
        if (!sp_store_work(owner->store)) sp_thread_sleep(&owner->thread, SP_NEVER);
}

bool sp_store_thread_start(sp_store_thread *owner, sp_error *error) {
    return !owner->store || sp_thread_start(&owner->thread, run_jobs, owner) ||
           sp_fail(error, "out of memory or threads.");
}

void sp_store_thread_close(sp_store_thread *owner) {
    if (!owner->config.port) return;
    sp_thread_stop(&owner->thread);
    sp_store_destroy(owner->store);
    sp_data_folder_close(&owner->folder);
}
