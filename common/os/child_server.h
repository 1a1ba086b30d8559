/* Runs `spate serve` as a child process, on a free port of loopback: for the load tester, and for
 * the window when it plays a replay or a game with no network. It never outlives its parent. */
#pragma once

#include "common/os/endpoint.h"

#include <stdio.h>
#include <sys/types.h>

enum { SP_MAX_SERVER_WORDS = 200 };

typedef struct {
    /* The child is this very program. Otherwise it is the `spate` beside it, or on the PATH. */
    bool same_program;
    /* Its log goes to `log_path`, or to a temporary file if that is NULL, and Ctrl-C does not reach
     * it. Otherwise it shares this process's standard error. */
    bool detached;
    const char *log_path;
    const char *options[SP_MAX_SERVER_WORDS + 1]; /* ends with NULL */
} sp_child_server_config;

/* Starts zeroed. */
typedef struct {
    pid_t pid; /* 0 unless it runs */
    sp_endpoint endpoint;
    FILE *output, *log;
} sp_child_server;

/* Waits until it listens, and returns 0. Otherwise it returns the status to exit with: 2 for bad
 * input, or else 1. `error` is empty if the server has printed the cause itself. */
int sp_child_server_start(sp_child_server *server, const sp_child_server_config *config,
                          sp_error *error);

/* Returns false if it had died, or would not end cleanly. Does nothing unless it was started. */
bool sp_child_server_stop(sp_child_server *server, sp_error *error);
