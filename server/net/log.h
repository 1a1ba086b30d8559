/* The server's log, on standard error. Both have the shape of the lobby's services. */
#pragma once

/* Starts the line with the time, in UTC. */
void sp_log_line(void *unused, const char *line);

/* Writes the line bare, so that it parses. */
void sp_log_json(void *unused, const char *json);
