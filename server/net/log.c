#include "server/net/log.h"

#include "common/text/text.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

#define DROP_MESSAGE "%s lines were dropped while the log was not being read"

static void report_drops_as_text(char *line, size_t capacity, int64_t dropped) {
    snprintf(line, capacity, "%s " DROP_MESSAGE "\n", stamp_now().text, sp_grouped(dropped).text);
}

static void report_drops_as_json(char *line, size_t capacity, int64_t dropped) {
    snprintf(line, capacity,
             "{\"time\":\"%s\",\"event\":\"dropped\",\"lines\":%lld,\"message\":\"" DROP_MESSAGE
             "\"}\n",
             stamp_now().text, (long long)dropped, sp_grouped(dropped).text);
}

bool sp_logger_open(sp_logger *logger, int descriptor, bool json) {
    logger->json = json;
    logger->writer =
        sp_line_writer_create(descriptor, json ? report_drops_as_json : report_drops_as_text);
    return logger->writer;
}

void sp_logger_close(sp_logger *logger) {
    sp_line_writer_flush(logger->writer, SP_SECOND);
    sp_line_writer_destroy(logger->writer);
}

void sp_log_text(const sp_logger *logger, const char *line) {
    sp_line_writer_print(logger->writer, false, "%s %s\n", stamp_now().text, line);
}

void sp_log_json(const sp_logger *logger, const char *object) {
    /* Inside a string the quotes would be escaped, so no user's text matches this. */
    bool is_result = strstr(object, "\"event\":\"result\"");
    sp_line_writer_print(logger->writer, is_result, "{\"time\":\"%s\",%s\n", stamp_now().text,
                         object + 1);
}

void sp_log_note(const sp_logger *logger, const char *event, const char *message) {
    sp_error clean;
    sp_text_copy(clean.text, sizeof clean.text, message);
    sp_text_clean(clean.text, false);
    if (!logger->json) {
        sp_log_text(logger, clean.text);
        return;
    }
    json_t *line = json_pack("{ss ss}", "event", event, "message", clean.text);
    char *object = json_dumps(line, JSON_COMPACT);
    if (object) sp_log_json(logger, object);
    free(object);
    json_decref(line);
}
