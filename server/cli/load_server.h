/* The load tester's own server: this program again, as `spate serve` on a free port of loopback.
 * It never outlives the tester, however that ends. */
#pragma once

#include "common/os/endpoint.h"

#include <stdio.h>
#include <sys/types.h>

enum { SP_MAX_SERVER_WORDS = 200 };

/* Options for `spate serve`. Starts zeroed. */
typedef struct {
    int count;
    const char *each[SP_MAX_SERVER_WORDS + 1];
} sp_server_words;

typedef struct {
    pid_t pid;
    sp_endpoint endpoint;
    FILE *output, *log;
} sp_own_server;

/* Waits until it listens. Its log goes to `log_path`, or nowhere that lasts if that is NULL.
 * Returns an exit status: the server's, and then its words in `error`, if it refuses its options.
 */
int sp_own_server_start(sp_own_server *server, const sp_server_words *words, const char *log_path,
                        sp_error *error);

/* Returns false if it had died, or would not end cleanly. */
bool sp_own_server_stop(sp_own_server *server, sp_error *error);
