#include "server/net/log.h"

#include <stdio.h>
#include <time.h>

void sp_log_line(void *unused, const char *line) {
    (void)unused;
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &(struct tm){0}));
    fprintf(stderr, "%s %s\n", stamp, line);
}

void sp_log_json(void *unused, const char *json) {
    (void)unused;
    fprintf(stderr, "%s\n", json);
}
