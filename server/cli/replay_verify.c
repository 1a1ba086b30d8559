#include "common/text/text.h"
#include "server/cli/replay_options.h"
#include "server/runtime/clock.h"

#include <inttypes.h>

typedef struct {
    int max_leaves;
    bool json;
} options;

static const sp_option OPTIONS[] = {SP_MAX_LEAVES_OPTION(options), SP_JSON_OPTION(options), {0}};

static bool verify(const sp_replay *replay, sp_replay_player *player, bool json, sp_error *error) {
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
    return same || sp_fail(error, "%s", sp_replay_player_failure(player)->text);
}

int sp_replay_verify_main(char **arguments) {
    options chosen = {0};
    const char *path = NULL;
    sp_replay *replay = sp_replay_command(
        arguments, SP_GROUPS({"Options", OPTIONS, &chosen}), &path, "replay verify FILE [OPTIONS]",
        "Plays a replay again from its inputs, and checks every tick's hash, every\n"
        "checkpoint and the result. It fails, naming the tick, at the first that differs.");
    sp_error error;
    sp_replay_player *player = sp_replay_player_create(replay, chosen.max_leaves, &error);
    bool same = player && verify(replay, player, chosen.json, &error);
    if (!same) sp_error_locate(&error, path);
    int status = sp_cli_status(player, same, &error);
    sp_replay_player_destroy(player);
    sp_replay_release(replay);
    return status;
}
