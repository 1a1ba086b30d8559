/* Decides which calls to make to Agones' sidecar, from its answers, the lobby's attendance and the
 * time. It touches no socket or clock. docs/scaling.md gives the rules. */
#pragma once

#include "server/lobby/lobby.h"

enum { SP_MAX_AGONES_CALLS = 5 };

typedef struct {
    const char *line; /* a method and a path */
    char json[40];
} sp_agones_call;

/* Starts zeroed but for `allocation_wait`. */
typedef struct {
    sp_time allocation_wait;                   /* how long an allocation waits for its players */
    sp_agones_call calls[SP_MAX_AGONES_CALLS]; /* of this round */
    int call_count;

    bool announced, allocated;
    char last_allocation[48];
    sp_time asked_ready, awaited_until, wanted_until;
} sp_agones_plan;

/* Starts a round, which reports health and asks for the server's record. */
void sp_agones_plan_round(sp_agones_plan *plan);

/* The body of a whole HTTP response, or NULL unless its status is 200. */
const char *sp_agones_response_body(const char *response, sp_error *error);

/* Takes the answer to one of the round's calls, once. The record adds calls for whatever differs
 * from the lobby. Returns false for a record that has no state. */
bool sp_agones_plan_on_response(sp_agones_plan *plan, const sp_agones_call *call, const char *body,
                                sp_attendance present, sp_time now);
