/* The server's log, on standard error. Every line carries the time, in UTC. */
#pragma once

#include <stdbool.h>

/* These two have the shape of the lobby's services. */
void sp_log_text(void *unused, const char *line);
void sp_log_json(void *unused, const char *object);

/* A line of the server's own, as text or as JSON. Any thread may call it. */
void sp_log_note(bool json, const char *event, const char *message);
