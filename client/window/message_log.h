/* The last lines of chat and of the game's own messages. Each is also printed. */
#pragma once

#include "common/base/error.h"
#include "common/base/limits.h"
#include "common/base/numbers.h"

enum { SP_LOG_LINES = 12 };

typedef struct {
    uint32_t member;
    char name[SP_NAME_BYTES];
} sp_author;

typedef struct {
    sp_time time;
    uint32_t rgb;
    char text[1400];
    sp_author author; /* member 0 unless it is chat */
} sp_log_line;

/* Starts zeroed. */
typedef struct {
    int count;
    sp_log_line lines[SP_LOG_LINES];
    sp_log_line notice; /* the newest */
} sp_message_log;

/* Returns the new line. */
SP_PRINTF(3, 4)
sp_log_line *sp_message_log_add(sp_message_log *log, uint32_t rgb, const char *format, ...);

/* Adds a refusal, unless the last line says the same, and makes it the `notice`. */
void sp_message_log_notice(sp_message_log *log, const char *text);
