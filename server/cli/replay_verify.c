#include "common/text/text.h"
#include "server/cli/replay_options.h"
#include "server/runtime/clock.h"

#include <inttypes.h>

typedef struct {
    int max_leaves;
    bool json;
} options;

static const sp_option OPTIONS[] = {SP_MAX_LEAVES_OPTION(options), SP_JSON_OPTION(options), {0}};

static int verify(const sp_replay *replay, sp_replay_player *player, const char *path, bool json) {
    sp_time start = sp_clock_now();
    bool same = sp_replay_player_verify(player);
    double seconds = (double)(sp_clock_now() - start) / SP_SECOND;
    if (json) {
        json_t *all = sp_replay_summary_json(replay);
        json_object_update_new(
            all, json_pack("{sb so? sf}", "verified", same, "first_difference",
                           same ? NULL : json_integer(sp_replay_player_failed_tick(player)),
                           "seconds", seconds));
        sp_cli_print_json(all);
    } else if (same) {
        printf("All %s ticks%s play as recorded: %s of play, in %.2f s.\nstate   %016" PRIx64 "\n",
               sp_grouped(replay->ticks).text, replay->complete ? "" : " that are there",
               sp_replay_clock(replay, replay->ticks).text, seconds, replay->state_hash);
    }
    if (same) return SP_EXIT_DONE;
    sp_error error = *sp_replay_player_failure(player);
    sp_error_locate(&error, path);
    return sp_cli_fail(SP_EXIT_FAILED, &error);
}

int sp_replay_verify_main(char **arguments) {
    options chosen = {0};
    const char *path = NULL;
    const sp_option_group groups[] = {{"Options", OPTIONS, &chosen}, {0}};
    sp_command_line line = {
        "replay verify FILE [OPTIONS]",
        "Plays a replay again from its inputs, and checks every tick's hash, every\n"
        "checkpoint and the result. It fails, naming the tick, at the first that differs.",
        groups, &path};
    int status;
    sp_replay *replay = sp_replay_command(&line, arguments, &status);
    if (!replay) return status;
    sp_error error;
    sp_replay_player *player = sp_replay_player_create(replay, chosen.max_leaves, &error);
    if (!player) sp_error_locate(&error, path);
    status =
        player ? verify(replay, player, path, chosen.json) : sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    sp_replay_player_destroy(player);
    sp_replay_release(replay);
    return status;
}
