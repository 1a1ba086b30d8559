/* The options of `spate serve`, and all that is read and built from them. The server makes a plan
 * when it starts, and a new one, on another thread, each time that it reloads. */
#pragma once

#include "server/cli/match_options.h"
#include "server/net/line_writer.h"
#include "server/net/server.h"

typedef struct sp_serve_plan sp_serve_plan;

/* Reads the arguments, which must outlive it, as `sp_cli_read` does. NULL when memory runs out. */
sp_serve_plan *sp_serve_plan_create(char **arguments);
void sp_serve_plan_destroy(sp_serve_plan *made);

typedef enum { SP_SERVE, SP_SERVE_CHECK, SP_SERVE_REFERENCE } sp_serve_task;
sp_serve_task sp_serve_plan_task(const sp_serve_plan *made);

/* Reads the files. The config lasts as long as the plan. Returns NULL for bad input. */
sp_server_config *sp_serve_plan_prepare(sp_serve_plan *made, sp_line_writer *warnings,
                                        sp_error *error);

void sp_serve_plan_print_settings(const sp_serve_plan *made);
void sp_serve_plan_print_reference(const sp_serve_plan *made);
