#include "server/agones/agones.h"

#include "common/options/options.h"
#include "server/agones/agones_http.h"
#include "server/agones/agones_plan.h"

#include <stdlib.h>

enum { ROUND_MS = 500 };

struct sp_agones {
    sp_agones_http sidecar; /* first, so that an answer finds the rest */
    uv_timer_t timer;
    sp_agones_config config;

    sp_agones_plan plan;
    int next_call;
    bool round_failed, failing, leaving, left;
};

bool sp_agones_find_port(int *port, sp_error *error) {
    static const sp_option PORT = {.kind = SP_OPTION_NUMBER, .min = 1, .max = UINT16_MAX};
    static const char VARIABLE[] = "AGONES_SDK_HTTP_PORT";
    const char *text = getenv(VARIABLE);
    *port = 0;
    return !text || !*text || sp_option_set_as(&PORT, VARIABLE, port, text, error);
}

/* Only the start and the end of a run of failures are logged. */
static void log_failure(sp_agones *agones, const char *cause) {
    agones->round_failed = true;
    if (agones->failing) return;
    agones->failing = true;
    sp_error line;
    sp_error_set(&line, "Agones' sidecar on port %d fails (%.200s); carrying on",
                 agones->sidecar.port, cause);
    agones->config.log(agones->config.context, "warning", line.text);
}

static void on_response(sp_agones_http *sidecar, const char *body);

static void call_next(sp_agones *agones) {
    if (agones->next_call < agones->plan.call_count) {
        const sp_agones_call *next = &agones->plan.calls[agones->next_call];
        sp_agones_http_call(&agones->sidecar, next->line, next->json, on_response);
    } else if (agones->failing && !agones->round_failed) {
        agones->failing = false;
        agones->config.log(agones->config.context, "agones", "Agones' sidecar answers");
    }
}

static void on_response(sp_agones_http *sidecar, const char *body) {
    sp_agones *agones = (sp_agones *)sidecar;
    if (agones->leaving) return;
    const sp_agones_call *made = &agones->plan.calls[agones->next_call++];
    if (!body)
        log_failure(agones, sidecar->failure.text);
    else if (!sp_agones_plan_on_response(&agones->plan, made, body,
                                         sp_lobby_attendance(agones->config.lobby),
                                         agones->config.now(agones->config.context)))
        log_failure(agones, "its GameServer has no state");
    call_next(agones);
}

static void start_round(uv_timer_t *timer) {
    sp_agones *agones = timer->data;
    if (agones->sidecar.busy) return;
    agones->next_call = 0;
    agones->round_failed = false;
    sp_agones_plan_round(&agones->plan);
    call_next(agones);
}

sp_agones *sp_agones_create(uv_loop_t *loop, const sp_agones_config *config) {
    sp_agones *agones = calloc(1, sizeof *agones);
    if (!agones) return NULL;
    agones->config = *config;
    agones->plan.allocation_wait = config->allocation_wait;
    sp_agones_http_init(&agones->sidecar, loop, config->port);
    uv_timer_init(loop, &agones->timer);
    agones->timer.data = agones;
    uv_timer_start(&agones->timer, start_round, 0, ROUND_MS);
    return agones;
}

void sp_agones_destroy(sp_agones *agones) {
    free(agones);
}

static void on_left(sp_agones_http *sidecar, const char *body) {
    sp_agones *agones = (sp_agones *)sidecar;
    if (!body) log_failure(agones, sidecar->failure.text);
    agones->left = true;
}

bool sp_agones_leave(sp_agones *agones) {
    if (!agones || agones->left) return true;
    agones->leaving = true;
    uv_timer_stop(&agones->timer);
    if (!agones->sidecar.busy)
        sp_agones_http_call(&agones->sidecar, "POST /shutdown", "{}", on_left);
    return false;
}
