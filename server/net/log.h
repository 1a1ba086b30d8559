/* The server's log. Every line carries the time, in UTC. Any thread may write to it, and none waits
 * for its reader: when that falls far behind, lines are dropped, results last, and a later line
 * says how many. */
#pragma once

#include "server/net/line_writer.h"

typedef struct {
    sp_line_writer *writer;
    bool json;
} sp_logger;

/* Returns false when memory or threads run out. */
bool sp_logger_open(sp_logger *logger, int descriptor, bool json);

/* Gives the reader a second to take what is left. */
void sp_logger_close(sp_logger *logger);

/* The lobby's lines. */
void sp_log_text(const sp_logger *logger, const char *line);
void sp_log_json(const sp_logger *logger, const char *object);

/* A line of the server's own, as text or as JSON. */
void sp_log_note(const sp_logger *logger, const char *event, const char *message);
