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

static void confirm(sp_admin_request *request, const char *action) {
    sp_admin_print(request, "You %s.\n", action);
    sp_admin_answer(request, json_pack("{so?}", "done", json_string(action)));
}

static void on_recorded(void *request, const char *action, bool stored) {
    sp_error warning;
    sp_error_set(&warning,
                 "you %.350s.\nBut that could not be stored, so it ends with this run of the "
                 "server. Its log says why.",
                 action);
    if (stored)
        confirm(request, action);
    else
        sp_admin_refuse(request, SP_ADMIN_FAILED, &warning);
}

void sp_admin_act(sp_admin_request *request, spate_ClientMessage *message) {
    bool lasts = message->which_kind != spate_ClientMessage_announce_tag;
    sp_moderator admin = {SP_ADMIN_NAME, spate_ROLE_OPERATOR, lasts ? on_recorded : NULL, request};
    sp_error outcome;
    if (!sp_staff_act(sp_lobby_status_of(request->host->lobby).sessions, &admin, message, &outcome))
        sp_admin_refuse(request, SP_ADMIN_BAD_INPUT, &outcome);
    else if (!lasts)
        confirm(request, outcome.text);
}
