#include "server/cli/replay_file.h"

#include "common/text/text.h"
#include "server/cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <time.h>

static atomic_bool interrupted; /* a signal's handler can reach nothing but a global */

static void interrupt(int signal) {
    (void)signal;
    interrupted = true;
}

bool sp_replay_file_interrupted(void) {
    return interrupted;
}

static void catch_signals(void) {
    struct sigaction once = {.sa_handler = interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
    signal(SIGXFSZ, SIG_IGN);
}

bool sp_replay_file_open(sp_replay_file *file, const char *path, const sp_match *match,
                         const char *map, sp_error *error) {
    catch_signals();
    *file = (sp_replay_file){.path = path, .stream = fopen(path, "wbe")};
    if (!file->stream) return sp_fail(error, "%s: %s.", path, strerror(errno));
    sp_replay_label label = {.room = "sim", .started = time(NULL)};
    SP_TEXT_SET(label.map, map);
    if (!sp_writer_create(&file->writer, match->world, &label)) {
        sp_writer_destroy(&file->writer);
        fclose(file->stream);
        return sp_fail(error, "out of memory.");
    }
    for (int team = 0; team < match->world->teams; team++) {
        sp_team_credit *credit = &file->credits.teams[file->credits.count++];
        spate_Controller *bot = &credit->controllers[credit->controller_count++];
        sp_bot_name_team(match->controllers[team], team, bot->name, sizeof bot->name);
        SP_TEXT_SET(bot->bot, SP_BOT_NAMES[match->controllers[team]]);
        SP_TEXT_SET(credit->name, bot->name);
        sp_writer_event(&file->writer,
                        &(sp_replay_event){SP_REPLAY_EVENT_NAME, 0, team, bot->name, ""});
    }
    return true;
}

static void give_up(sp_replay_file *file, int fault) {
    sp_cli_warn("%s: the recording has stopped: %s.", file->path, strerror(fault));
    file->failed = true;
}

static void write_out(sp_replay_file *file) {
    sp_byte_buffer *output = &file->writer.output;
    if (output->failed)
        give_up(file, ENOMEM);
    else if (fwrite(output->bytes, 1, output->size, file->stream) != output->size ||
             fflush(file->stream) != 0)
        give_up(file, errno);
    output->size = 0;
    if (file->failed || !file->writer.full) return;
    sp_cli_warn("%s: the recording has stopped: " SP_WRITER_FULL_TEXT, file->path);
    file->failed = true;
}

void sp_replay_file_tick(sp_replay_file *file, const sp_world *world) {
    if (file->failed) return;
    for (int team = 0; team < world->teams; team++) /* those that had an army before this tick */
        file->credits.teams[team].controllers[0].ticks += file->writer.standing.armies[team] > 0;
    sp_writer_follow(&file->writer, world);
    write_out(file);
}

bool sp_replay_file_close(sp_replay_file *file, const sp_world *world) {
    if (!file->failed) {
        sp_writer_credits(&file->writer, &file->credits);
        sp_writer_finish(&file->writer, sp_replay_result_of(world));
        write_out(file);
    }
    if (fclose(file->stream) != 0 && !file->failed) give_up(file, errno);
    sp_writer_destroy(&file->writer);
    return !file->failed;
}
