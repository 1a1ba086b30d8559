/* Logs what happens, as lines of text or of JSON. In a flood, lines are counted and summed up.
 * A result is always logged, and always as JSON. */
#pragma once

#include "common/base/rate_limit.h"
#include "server/room/context.h"
#include "server/room/room.h"

typedef enum {
    SP_LOG_JOIN,
    SP_LOG_LEAVE,
    SP_LOG_REFUSAL,
    SP_LOG_START,
    SP_LOG_WARNING,
    SP_LOG_KINDS
} sp_log_kind;

/* Its owner sets `game`, and zeroes the rest. */
typedef struct {
    const sp_game_context *game;
    sp_rate_limit lines;
    int left_out[SP_LOG_KINDS];
    sp_time summary_due; /* 0 while nothing has been left out */
} sp_event_log;

/* `room` may be NULL. */
SP_PRINTF(4, 5)
void sp_log_event(sp_event_log *log, sp_log_kind kind, const char *room, const char *format, ...);
void sp_log_room_event(sp_event_log *log, const sp_room_event *event);

/* For SP_ROOM_MATCH_FINISHED: its line, without the time. The caller releases it. */
json_t *sp_log_result_line(const sp_room_event *event);

/* Sums up what was left out, if that is due by `now`. Returns whether one is still to come. */
bool sp_log_summary(sp_event_log *log, sp_time now);
