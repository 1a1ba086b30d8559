#include "server/admin/process.h"

#include <string.h>

static void answer_reload(void *asker, bool reloaded, const char *report) {
    sp_admin_request *request = asker;
    if (!reloaded) {
        sp_error error;
        sp_error_set(&error, "nothing has changed: %s", report);
        sp_admin_refuse(request, SP_ADMIN_BAD_INPUT, &error);
        return;
    }
    json_t *warnings = json_array();
    for (const char *end; (end = strchr(report, '\n')); report = end + 1) {
        json_array_append_new(warnings, json_stringn(report, (size_t)(end - report)));
        sp_admin_print(request, "%.*s\n", (int)(end - report), report);
    }
    sp_admin_print(request, "Reloaded.\n");
    sp_admin_answer(request, json_pack("{sb so}", "reloaded", true, "warnings", warnings));
}

void sp_admin_reload(sp_admin_request *request) {
    if (!request->host->reload(request->host->context, answer_reload, request))
        sp_admin_refuse(request, SP_ADMIN_FAILED,
                        &(sp_error){"too many reloads are waiting. Try again in a moment."});
}

void sp_admin_restart(sp_admin_request *request) {
    request->host->restart(request->host->context, request);
}
