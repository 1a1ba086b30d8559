/* The lobby's log: lines of text or of JSON. In a flood, lines are counted and summed up. */
#pragma once

#include "server/lobby/lobby.h"
#include "server/lobby/rate_limit.h"

typedef enum {
    SP_LOG_JOIN,
    SP_LOG_LEAVE,
    SP_LOG_REFUSAL,
    SP_LOG_START,
    SP_LOG_WARNING,
    SP_LOG_EVENTS
} sp_log_event;

/* Starts zeroed. */
typedef struct {
    sp_rate_limit lines;
    int left_out[SP_LOG_EVENTS];
    sp_time summary_due; /* 0 while nothing has been left out */
} sp_log;

/* `room` may be NULL. */
SP_PRINTF(4, 5)
void sp_lobby_log(sp_lobby *lobby, sp_log_event event, const char *room, const char *format, ...);

/* Sums up what was left out, if that is due by `now`. Returns whether a summary is still to come.
 */
bool sp_lobby_log_summary(sp_lobby *lobby, sp_time now);
