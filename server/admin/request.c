#include "server/admin/request.h"

#include "common/text/text.h"
#include "server/session/staff.h"

#include <stdlib.h>
#include <string.h>

void sp_admin_print(sp_admin_request *request, const char *format, ...) {
    char part[4096];
    SP_FORMAT_ARGUMENTS(part, sizeof part, format);
    sp_text_clean(part, true);
    size_t size = strlen(part);
    char *text = realloc(request->text, request->text_size + size + 1);
    if (!text) return;
    memcpy(text + request->text_size, part, size + 1);
    request->text = text;
    request->text_size += size;
}

static void send_reply(sp_admin_request *request, json_t *reply) {
    free(request->text);
    request->text = NULL;
    request->send(request, reply);
}

void sp_admin_answer(sp_admin_request *request, json_t *object) {
    send_reply(request, json_pack("{si ss so}", "status", 0, "text",
                                  request->text ? request->text : "", "json", object));
}

void sp_admin_refuse(sp_admin_request *request, sp_admin_failure failure, const sp_error *error) {
    sp_error clean = *error;
    sp_text_clean(clean.text, true);
    send_reply(request, json_pack("{si ss}", "status", failure, "error", clean.text));
}

void sp_admin_act(sp_admin_request *request, spate_ClientMessage *message) {
    static const sp_moderator ADMIN = {"spate admin", spate_ROLE_OPERATOR};
    sp_error outcome;
    if (!sp_staff_act(sp_lobby_status_of(request->host->lobby).sessions, &ADMIN, message,
                      &outcome)) {
        sp_admin_refuse(request, SP_ADMIN_BAD_INPUT, &outcome);
        return;
    }
    sp_admin_print(request, "You %s.\n", outcome.text);
    sp_admin_answer(request, json_pack("{so?}", "done", json_string(outcome.text)));
}
