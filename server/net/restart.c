#include "server/net/restart.h"

#include <unistd.h>

static void refuse(sp_admin_request *request, sp_admin_failure failure, const char *cause) {
    sp_error error;
    sp_error_set(&error, "not restarted: %s", cause);
    sp_admin_refuse(request, failure, &error);
}

static void check(uv_work_t *work) {
    sp_restart *restart = work->data;
    const sp_server_config *config = restart->config;
    restart->report.text[0] = '\0';
    sp_server_config *loaded = config->load(config, &restart->report);
    restart->loads = loaded && access(config->program, X_OK) == 0;
    if (!loaded) return;
    config->unload(loaded);
    snprintf(restart->report.text, sizeof restart->report.text, "%s can no longer be run.",
             config->program);
}

static void on_checked(uv_work_t *work, int status) {
    sp_restart *restart = work->data;
    sp_sockets *sockets = restart->sockets;
    (void)status; /* nothing cancels it */
    if (!restart->request) return;
    if (!restart->loads || sp_lobby_status_of(sockets->lobby).closing) {
        refuse(restart->request, restart->loads ? SP_ADMIN_FAILED : SP_ADMIN_BAD_INPUT,
               restart->loads ? "the server is stopping." : restart->report.text);
        restart->request = NULL;
        return;
    }
    restart->suspended = true;
    sp_log_note(sockets->logger, "restart", "restarting");
    sp_lobby_suspend(sockets->lobby, sp_stoppage_clock_now(sockets->clock));
    restart->wake(restart->context);
}

void sp_restart_ask(sp_restart *restart, uv_loop_t *loop, sp_admin_request *request) {
    const sp_error *fault = restart->obstacle ? NULL : sp_store_fault(restart->sockets->store);
    if (restart->obstacle || restart->request || fault) {
        const char *cause = restart->obstacle ? restart->obstacle : "a restart is under way.";
        refuse(request, SP_ADMIN_FAILED, fault ? fault->text : cause);
        return;
    }
    restart->request = request;
    restart->work.data = restart;
    uv_queue_work(loop, &restart->work, check, on_checked);
}

bool sp_restart_finish(sp_restart *restart, bool stopped) {
    bool restarts = restart->suspended && !stopped;
    if (restarts) {
        sp_admin_print(restart->request, "Restarted.\n");
        sp_admin_answer(restart->request, json_pack("{sb}", "restarted", true));
    } else if (restart->request) {
        refuse(restart->request, SP_ADMIN_FAILED, "the server is stopping.");
    }
    restart->request = NULL;
    return restarts;
}
