/* The store on a real machine: its folder, and the thread that runs its jobs. */
#pragma once

#include "server/runtime/data_folder.h"
#include "server/runtime/thread.h"
#include "server/store/store.h"

typedef struct {
    const char *folder, *port;         /* as for `sp_data_folder_open` */
    void (*wake_lobby)(void *context); /* on the store's thread; it must not wait */
    void (*warn)(void *context, const char *message);
    void *context;
} sp_store_thread_config;

/* Starts zeroed, and must not move once it is open. */
typedef struct {
    sp_store_thread_config config;
    sp_data_folder folder;
    sp_store *store; /* NULL if the folder is unavailable */
    sp_thread thread;
} sp_store_thread;

/* False if the server should not start. The thread does not run yet, so that the lobby can load
 * what it needs. */
bool sp_store_thread_open(sp_store_thread *owner, const sp_store_thread_config *config,
                          sp_error *error);
bool sp_store_thread_start(sp_store_thread *owner, sp_error *error);

/* Finishes the jobs that wait. Accepts one that was never opened. */
void sp_store_thread_close(sp_store_thread *owner);
