#include "server/admin/recording.h"

#include "common/os/path.h"

void sp_admin_recording(sp_admin_request *request) {
    const sp_recorder_ops *ops =
        &sp_lobby_status_of(request->host->lobby).game->services.recordings;
    const char *name = sp_path_name(request->arguments.operands[0]);
    spate_SignedRecording link = {""};
    if (ops->sign) ops->sign(ops->recorder, name, &link);
    char path[SP_PATH_BYTES];
    if (!ops->sign || !ops->find(ops->recorder, link.name, path)) {
        sp_error error;
        sp_error_set(&error, "the server has no finished recording called %.200s.", name);
        sp_admin_refuse(request, SP_ADMIN_BAD_INPUT, &error);
        return;
    }
    sp_admin_print(request,
                   "Whoever has one of these, after the server's address, can open it:\n"
                   "  /#recording=%s\n  /recordings/%s\n",
                   link.name, link.name);
    sp_admin_answer(request, json_pack("{ss}", "recording", link.name));
}
