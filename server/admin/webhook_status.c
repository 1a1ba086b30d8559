#include "server/admin/webhook_status.h"

#include "server/accounts/webhook_queue.h"

typedef struct {
    long long waiting;
    sp_hex_key secret;
} status;

static void read_status(sp_database *database, void *data) {
    *(status *)data = (status){sp_webhook_queue_size(database), sp_webhook_secret(database)};
}

static void on_status(void *request, void *data, const sp_error *fault) {
    const status *read = data;
    if (request && fault) sp_admin_refuse(request, SP_ADMIN_FAILED, fault);
    if (!request || fault) return;
    sp_admin_print(request, "waiting  %lld\nsecret   %s, unless --webhook-secret gives another\n",
                   read->waiting, read->secret.text);
    sp_admin_answer(request, json_pack("{sI ss}", "waiting", (json_int_t)read->waiting, "secret",
                                       read->secret.text));
}

void sp_admin_webhook(sp_admin_request *request) {
    sp_store *store = sp_lobby_status_of(request->host->lobby).game->services.store;
    if (!sp_store_ask(store,
                      &(sp_store_job){read_status, on_status, request, .size = sizeof(status)}))
        sp_admin_refuse(request, SP_ADMIN_FAILED, &(sp_error){"the store is too busy. Try again."});
}
