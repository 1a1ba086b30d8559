#include "common/os/path.h"
#include "server/cli/replay_options.h"
#include "server/recorder/publish.h"

int sp_replay_publish_main(char **arguments) {
    bool json = false;
    const char *path = NULL;
    sp_replay *replay = sp_replay_command(
        arguments, SP_GROUPS({"Options", SP_JSON_OPTIONS, &json}), &path,
        "replay publish FILE [OPTIONS]",
        "Writes a public copy beside a private recording, which stays as it is. A server\n"
        "that records in that folder offers the copy, with its chat, to everybody.");
    sp_error error;
    sp_recording_dir folder;
    sp_recording_file_name name;
    bool published = sp_recording_dir_open(&folder, sp_path_folder(path).text, 0, &error) &&
                     sp_replay_publish(replay, &folder, &name, &error);
    sp_recording_dir_close(&folder);
    sp_replay_release(replay);
    if (!published) return sp_cli_fail(SP_EXIT_FAILED, &error);
    if (json)
        sp_cli_print_json(json_pack("{ss}", "recording", name.text));
    else
        printf("The public copy is %s. Rename it to keep it from --record-limit.\n", name.text);
    return SP_EXIT_DONE;
}
