#include "server/agones/agones_plan.h"

#include "common/http_head/http_head.h"
#include "common/text/text.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The record lags behind our calls, and a needless /ready could undo an allocation. */
#define RECORD_LAG (10 * SP_SECOND)

#define READY "POST /ready"

static sp_agones_call *add_call(sp_agones_plan *plan, const char *line, const char *json) {
    sp_agones_call *next = &plan->calls[plan->call_count++];
    next->line = line;
    sp_text_copy(next->json, sizeof next->json, json);
    return next;
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Agones writes its numbers as strings, and refuses a count that is over the capacity. */
static void plan_count(sp_agones_plan *plan, const char *line, const json_t *counter,
                       long long count, bool may_fall) {
    long long capacity = strtoll(text_at(counter, "capacity"), NULL, 10);
    long long recorded = strtoll(text_at(counter, "count"), NULL, 10);
    if (count > capacity) count = capacity;
    if (count == recorded || (count < recorded && !may_fall)) return;
    sp_agones_call *patch = add_call(plan, line, "");
    snprintf(patch->json, sizeof patch->json, "{\"count\":\"%lld\"}", count);
}

/* An allocation of a server that is allocated already shows only in an annotation. */
static void note_allocation(sp_agones_plan *plan, const json_t *record, bool allocated,
                            sp_time now) {
    const json_t *notes = json_object_get(json_object_get(record, "object_meta"), "annotations");
    char stamp[sizeof plan->last_allocation];
    sp_text_copy(stamp, sizeof stamp, text_at(notes, "agones.dev/last-allocated"));
    if (allocated && (!plan->allocated || strcmp(stamp, plan->last_allocation) != 0))
        plan->awaited_until = plan->wanted_until = now + plan->allocation_wait;
    memcpy(plan->last_allocation, stamp, sizeof stamp);
    plan->allocated = allocated;
    plan->announced |= allocated;
}

static void plan_changes(sp_agones_plan *plan, const json_t *record, sp_attendance present,
                         sp_time now) {
    const json_t *status = json_object_get(record, "status");
    const char *state = text_at(status, "state");
    note_allocation(plan, record, strcmp(state, "Allocated") == 0, now);
    if (present.rooms) plan->wanted_until = now + plan->allocation_wait;

    bool unheard = strcmp(state, "Scheduled") == 0 && now > plan->asked_ready + RECORD_LAG;
    bool idle = plan->allocated && now > plan->wanted_until;
    if (!present.closing && (!plan->announced || unheard || idle))
        add_call(plan, READY, "{}");
    else if (present.rooms && strcmp(state, "Ready") == 0)
        add_call(plan, "POST /allocate", "{}");

    /* An allocation counts its room before the players come. A server that drains looks full. */
    const json_t *counters = json_object_get(status, "counters");
    plan_count(plan, "PATCH /v1beta1/counters/rooms", json_object_get(counters, "rooms"),
               present.closing ? INT64_MAX : present.rooms, now > plan->awaited_until);
    plan_count(plan, "PATCH /v1beta1/counters/players", json_object_get(counters, "players"),
               present.players, true);
}

void sp_agones_plan_round(sp_agones_plan *plan) {
    plan->call_count = 0;
    add_call(plan, "POST /health", "{}");
    add_call(plan, "GET /gameserver", "");
}

const char *sp_agones_response_body(const char *response, sp_error *error) {
    sp_http_message_head head;
    sp_http_head_init(&head, SP_HTTP_RESPONSE, NULL, NULL);
    sp_bytes rest = {(const uint8_t *)response, strlen(response)};
    if (sp_http_head_read(&head, &rest) != SP_HTTP_COMPLETE)
        sp_error_set(error, "the answer is not HTTP");
    else if (head.status != 200)
        sp_error_set(error, "status %d", head.status);
    else
        return (const char *)rest.data;
    return NULL;
}

bool sp_agones_plan_on_response(sp_agones_plan *plan, const sp_agones_call *call, const char *body,
                                sp_attendance present, sp_time now) {
    if (strcmp(call->line, READY) == 0) {
        plan->announced = true;
        plan->asked_ready = now;
        plan->wanted_until = now + RECORD_LAG;
    }
    if (call->json[0]) return true;
    json_t *record = json_loads(body, 0, NULL);
    /* The state is empty at first if Agones' local server was given a file with none. */
    bool has_state = json_is_string(json_object_get(json_object_get(record, "status"), "state"));
    if (has_state) plan_changes(plan, record, present, now);
    json_decref(record);
    return has_state;
}
