#include "server/lobby/log.h"

#include "common/text/text.h"
#include "server/lobby/state.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LINES_A_SECOND = 5, BURST = 100, LINE_BYTES = 1024 };
#define SUMMARY_GAP SP_SECOND

static const char *const EVENT_NAMES[] = {"join", "leave", "refusal", "start", "warning"};

/* Takes over `object`, which has what goes beside the message in JSON. */
static void write_line(sp_lobby *lobby, json_t *object, const char *room, char *message) {
    const sp_services *services = &lobby->services;
    sp_text_clean(message, false);
    if (lobby->config.logs_json) {
        if (room) json_object_set_new(object, "room", json_string(room));
        json_object_set_new(object, "message", json_string(message));
        char *text = json_dumps(object, JSON_COMPACT);
        if (text) services->log_json(services->context, text);
        free(text);
    } else {
        char line[SP_NAME_BYTES + 2 + LINE_BYTES];
        snprintf(line, sizeof line, "%s%s%s", room ? room : "", room ? ": " : "", message);
        services->log_text(services->context, line);
    }
    json_decref(object);
}

void sp_lobby_log(sp_lobby *lobby, sp_log_event event, const char *room, const char *format, ...) {
    sp_log *log = &lobby->log;
    int burst = event == SP_LOG_WARNING ? 2 * BURST : BURST; /* a flood cannot drown a warning */
    if (!sp_rate_limit_spend(&log->lines, SP_SECOND / LINES_A_SECOND, burst, lobby->now)) {
        log->left_out[event]++;
        if (!log->summary_due) log->summary_due = lobby->now + SUMMARY_GAP;
        return;
    }
    char message[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *end = message; (end = strchr(end, '\n'));)
        *end = ' ';
    write_line(lobby, json_pack("{ss}", "event", EVENT_NAMES[event]), room, message);
}

bool sp_lobby_log_summary(sp_lobby *lobby, sp_time now) {
    sp_log *log = &lobby->log;
    if (!log->summary_due || now < log->summary_due) return log->summary_due;
    json_t *counts = json_object();
    char message[LINE_BYTES] = "lines left out";
    for (int event = 0; event < SP_LOG_EVENTS; event++) {
        int count = log->left_out[event];
        if (!count) continue;
        size_t used = strlen(message);
        snprintf(message + used, sizeof message - used, "%s %s %s%s",
                 json_object_size(counts) ? "," : ":", sp_grouped(count).text, EVENT_NAMES[event],
                 count == 1 ? "" : "s");
        json_object_set_new(counts, EVENT_NAMES[event], json_integer(count));
    }
    *log = (sp_log){.lines = log->lines};
    write_line(lobby, json_pack("{ss so}", "event", "summary", "left_out", counts), NULL, message);
    return false;
}
