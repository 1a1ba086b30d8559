#include "server/net/agones.h"

#include "common/base/text.h"
#include "server/net/log.h"
#include "server/net/sidecar.h"
#include "server/runtime/clock.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { ROUND_MILLISECONDS = 500, MOST_CALLS = 5 };

/* The record lags behind our calls, and a needless /ready could undo an allocation. */
#define RECORD_LAG (10 * SP_SECOND)

#define READY "POST /ready"

typedef struct {
    const char *line;
    char json[40];
} call;

struct sp_agones {
    sp_sidecar sidecar; /* first, so that an answer finds the rest */
    uv_timer_t timer;
    const sp_lobby *lobby;
    sp_time hold; /* how long an allocation waits for its players */
    bool logs_json;

    call calls[MOST_CALLS]; /* of this round */
    int call_count, next_call;
    bool round_failed, troubled;

    bool announced, allocated, leaving, left;
    char last_allocation[48];
    sp_time asked_ready, awaited_until, wanted_until;
};

bool sp_agones_find_port(int *port, sp_error *error) {
    static const sp_option PORT = {.kind = SP_OPTION_NUMBER, .least = 1, .most = UINT16_MAX};
    static const char VARIABLE[] = "AGONES_SDK_HTTP_PORT";
    const char *text = getenv(VARIABLE);
    *port = 0;
    return !text || !*text || sp_option_set_as(&PORT, VARIABLE, port, text, error);
}

static call *plan(sp_agones *agones, const char *line, const char *json) {
    call *next = &agones->calls[agones->call_count++];
    next->line = line;
    sp_text_copy(next->json, sizeof next->json, json);
    return next;
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Agones writes its numbers as strings, and refuses a count that is over the capacity. */
static void plan_count(sp_agones *agones, const char *line, const json_t *counter, long long count,
                       bool may_fall) {
    long long capacity = strtoll(text_at(counter, "capacity"), NULL, 10);
    long long recorded = strtoll(text_at(counter, "count"), NULL, 10);
    if (count > capacity) count = capacity;
    if (count == recorded || (count < recorded && !may_fall)) return;
    call *patch = plan(agones, line, "");
    snprintf(patch->json, sizeof patch->json, "{\"count\":\"%lld\"}", count);
}

/* An allocation of a server that is allocated already shows only in an annotation. */
static void note_allocation(sp_agones *agones, const json_t *record, bool allocated, sp_time now) {
    const json_t *notes = json_object_get(json_object_get(record, "object_meta"), "annotations");
    char stamp[sizeof agones->last_allocation];
    sp_text_copy(stamp, sizeof stamp, text_at(notes, "agones.dev/last-allocated"));
    if (allocated && (!agones->allocated || strcmp(stamp, agones->last_allocation) != 0))
        agones->awaited_until = agones->wanted_until = now + agones->hold;
    memcpy(agones->last_allocation, stamp, sizeof stamp);
    agones->allocated = allocated;
    agones->announced |= allocated;
}

static void plan_changes(sp_agones *agones, const json_t *record) {
    sp_time now = sp_clock_now();
    sp_attendance present = sp_lobby_attendance(agones->lobby);
    const json_t *status = json_object_get(record, "status");
    const char *state = text_at(status, "state");
    note_allocation(agones, record, strcmp(state, "Allocated") == 0, now);
    if (present.rooms) agones->wanted_until = now + agones->hold;

    bool unheard = strcmp(state, "Scheduled") == 0 && now > agones->asked_ready + RECORD_LAG;
    bool idle = agones->allocated && now > agones->wanted_until;
    if (!present.closing && (!agones->announced || unheard || idle))
        plan(agones, READY, "{}");
    else if (present.rooms && strcmp(state, "Ready") == 0)
        plan(agones, "POST /allocate", "{}");

    /* An allocation counts its room before the players come. A server that drains looks full. */
    const json_t *counters = json_object_get(status, "counters");
    plan_count(agones, "PATCH /v1beta1/counters/rooms", json_object_get(counters, "rooms"),
               present.closing ? INT64_MAX : present.rooms, now > agones->awaited_until);
    plan_count(agones, "PATCH /v1beta1/counters/players", json_object_get(counters, "players"),
               present.players, true);
}

/* Only the start and the end of a spell of trouble are logged. */
static void note_failure(sp_agones *agones, const char *cause) {
    agones->round_failed = true;
    if (agones->troubled) return;
    agones->troubled = true;
    sp_error line;
    sp_error_set(&line, "Agones' sidecar on port %d fails (%.200s); carrying on",
                 agones->sidecar.port, cause);
    sp_log_note(agones->logs_json, "warning", line.text);
}

static void read_record(sp_agones *agones, const char *body) {
    json_t *record = json_loads(body, 0, NULL);
    if (*text_at(json_object_get(record, "status"), "state"))
        plan_changes(agones, record);
    else
        note_failure(agones, "its GameServer has no state");
    json_decref(record);
}

static void on_answer(sp_sidecar *sidecar, const char *body);

static void call_next(sp_agones *agones) {
    if (agones->next_call < agones->call_count) {
        const call *next = &agones->calls[agones->next_call];
        sp_sidecar_call(&agones->sidecar, next->line, next->json, on_answer);
    } else if (agones->troubled && !agones->round_failed) {
        agones->troubled = false;
        sp_log_note(agones->logs_json, "agones", "Agones' sidecar answers");
    }
}

static void on_answer(sp_sidecar *sidecar, const char *body) {
    sp_agones *agones = (sp_agones *)sidecar;
    if (agones->leaving) return;
    const call *made = &agones->calls[agones->next_call++];
    if (!body) {
        note_failure(agones, sidecar->failure.text);
    } else if (!made->json[0]) {
        read_record(agones, body);
    } else if (strcmp(made->line, READY) == 0) {
        agones->announced = true;
        agones->asked_ready = sp_clock_now();
        agones->wanted_until = agones->asked_ready + RECORD_LAG;
    }
    call_next(agones);
}

static void start_round(uv_timer_t *timer) {
    sp_agones *agones = timer->data;
    if (agones->sidecar.busy) return;
    agones->call_count = agones->next_call = 0;
    agones->round_failed = false;
    plan(agones, "POST /health", "{}");
    plan(agones, "GET /gameserver", "");
    call_next(agones);
}

sp_agones *sp_agones_create(uv_loop_t *loop, int port, const sp_lobby *lobby,
                            const sp_lobby_config *config) {
    sp_agones *agones = calloc(1, sizeof *agones);
    if (!agones) return NULL;
    agones->lobby = lobby;
    agones->hold = config->limits.seat_time;
    agones->logs_json = config->logs_json;
    sp_sidecar_init(&agones->sidecar, loop, port);
    uv_timer_init(loop, &agones->timer);
    agones->timer.data = agones;
    uv_timer_start(&agones->timer, start_round, 0, ROUND_MILLISECONDS);
    return agones;
}

void sp_agones_destroy(sp_agones *agones) {
    free(agones);
}

static void on_left(sp_sidecar *sidecar, const char *body) {
    sp_agones *agones = (sp_agones *)sidecar;
    if (!body) note_failure(agones, sidecar->failure.text);
    agones->left = true;
}

bool sp_agones_leave(sp_agones *agones) {
    if (!agones || agones->left) return true;
    agones->leaving = true;
    uv_timer_stop(&agones->timer);
    if (!agones->sidecar.busy) sp_sidecar_call(&agones->sidecar, "POST /shutdown", "{}", on_left);
    return false;
}
