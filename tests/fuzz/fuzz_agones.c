/* Whatever the sidecar answers, a round's calls are few and well formed, and a server that drains
 * never says that it is ready. */
#include "server/agones/agones_plan.h"
#include "tests/fuzz/fuzz.h"

#include <jansson.h>

static void check_call(const sp_agones_call *call, sp_attendance present) {
    require(!present.closing || !strstr(call->line, "/ready"));
    json_t *json = json_loads(call->json, 0, NULL);
    require(json_is_object(json) == (strncmp(call->line, "GET ", 4) != 0));
    json_decref(json);
}

void fuzz(sp_bytes input) {
    int people = (int)take_byte(&input);
    sp_attendance present = {.rooms = people % 4, .players = people / 8, .closing = people & 4};
    char *response = strndup((const char *)input.data, input.size);
    require(response);
    sp_error error = {""};
    const char *body = sp_agones_response_body(response, &error);
    if (!body) require_cause(&error);
    sp_agones_plan plan = {.allocation_wait = 30 * SP_SECOND};
    for (sp_time now = 0; body && now < 60 * SP_SECOND; now += 20 * SP_SECOND) {
        sp_agones_plan_round(&plan);
        for (int i = 0; i < plan.call_count; i++) {
            require(plan.call_count <= SP_MAX_AGONES_CALLS);
            check_call(&plan.calls[i], present);
            sp_agones_plan_on_response(&plan, &plan.calls[i], body, present, now);
        }
    }
    free(response);
}

void write_seeds(void) {
    ADD_TEXT_SEED("\0HTTP/1.0 500 Internal Server Error\r\n\r\n{}");
    ADD_TEXT_SEED("\1HTTP/1.0 200 OK\r\n\r\n{\"status\":{\"state\":\"Ready\"}}");
    ADD_TEXT_SEED(
        "\x15HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n"
        "{\"object_meta\":{\"annotations\":{\"agones.dev/last-allocated\":\"2026-01-01\"}},"
        "\"status\":{\"state\":\"Allocated\",\"counters\":{"
        "\"rooms\":{\"count\":\"1\",\"capacity\":\"8\"},"
        "\"players\":{\"count\":\"0\",\"capacity\":\"9223372036854775807\"}}}}");
}
