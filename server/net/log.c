#include "server/net/log.h"

#include "common/base/error.h"
#include "common/base/text.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    char text[32];
} stamp;

static stamp stamp_now(void) {
    stamp made;
    time_t now = time(NULL);
    strftime(made.text, sizeof made.text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &(struct tm){0}));
    return made;
}

void sp_log_text(void *unused, const char *line) {
    (void)unused;
    fprintf(stderr, "%s %s\n", stamp_now().text, line);
}

void sp_log_json(void *unused, const char *object) {
    (void)unused;
    fprintf(stderr, "{\"time\":\"%s\",%s\n", stamp_now().text, object + 1);
}

void sp_log_note(bool json, const char *event, const char *message) {
    sp_error clean;
    sp_text_copy(clean.text, sizeof clean.text, message);
    sp_text_clean(clean.text, !json);
    if (!json) {
        sp_log_text(NULL, clean.text);
        return;
    }
    json_t *line = json_pack("{ss ss}", "event", event, "message", clean.text);
    char *object = json_dumps(line, JSON_COMPACT);
    if (object) sp_log_json(NULL, object);
    free(object);
    json_decref(line);
}
