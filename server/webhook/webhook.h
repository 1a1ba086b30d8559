/* Posts the results that wait in the store, one at a time and in order. Each stays there until the
 * reader has taken it, so a restart loses none, and a crash may post one twice. All of this is on
 * the network thread, but for the posting itself. */
#pragma once

#include "common/options/options.h"
#include "server/store/store.h"

#include <uv.h>

typedef struct {
    const char *url;    /* NULL if there is no webhook */
    const char *secret; /* NULL for one that the server makes */
    int format;
} sp_webhook_options;

extern const sp_option SP_WEBHOOK_OPTIONS[];

/* Call it before the first thread starts. */
bool sp_webhook_check(const sp_webhook_options *options, sp_error *error);

typedef struct sp_webhook sp_webhook;

typedef struct {
    sp_webhook_options options; /* what they point to must outlive the webhook */
    sp_store *store;
    void (*warn)(void *context, const char *message);
    void *context;
} sp_webhook_config;

/* Starts with what was left waiting. Returns NULL when memory runs out. */
sp_webhook *sp_webhook_create(uv_loop_t *loop, const sp_webhook_config *config);

/* A result has been added to those that wait. */
void sp_webhook_wake(sp_webhook *webhook);

/* Call the first before the store is destroyed, and the second after the loop has closed its
 * handles. Each accepts NULL. */
void sp_webhook_stop(sp_webhook *webhook);
void sp_webhook_destroy(sp_webhook *webhook);
