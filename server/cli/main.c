#include "client/load/report/report_json.h"
#include "common/effect/set.h"
#include "common/os/streams.h"
#include "common/wire/message.h"
#include "server/cli/cli.h"
#include "server/replay/replay.h"
#include "server/stream/segments.h"

#include <string.h>

static const sp_command COMMANDS[] = {
    {"serve", sp_serve_main, "host matches"},
    {"watch", sp_watch_main, "watch a server's match, and save a picture of it"},
    {"sim", sp_sim_main, "play one match between bots, as fast as it will go"},
    {"load", sp_load_main, "find out how many players and spectators a server can carry"},
    {"replay", sp_replay_main, "describe, verify, render or export a recorded match"},
    {"map", sp_map_main, "check a map, or generate one"},
    {"effect", sp_effect_main, "check, render or bake a visual effect"},
    {"bench", sp_bench_main, "time the workloads beside the baselines"},
    {0},
};

static void print_version(void) {
    printf("spate %s\nprotocol %d\nreplay container %d\nrules %d\nsegments %d\n"
           "compiled effects %d\nload report %d\n",
           SP_RELEASE, SP_PROTOCOL_VERSION, SP_CONTAINER_VERSION, SP_RULES_VERSION,
           SP_SEGMENTS_VERSION, SP_EFFECT_SET_VERSION, SP_REPORT_VERSION);
}

static int run(char **arguments) {
    static const sp_command_family FAMILY = {
        "spate", "COMMAND [OPTIONS]", COMMANDS, "Spate is a Liquid War server.",
        "`spate --version` gives the release, and the version of each format."};
    if (!arguments[0] || strcmp(arguments[0], "--version") != 0)
        return sp_cli_dispatch(&FAMILY, arguments);
    print_version();
    return SP_EXIT_DONE;
}

int main(int count, char **arguments) {
    sp_reserve_standard_streams();
    int status = run(arguments + (count > 0));
    if (fflush(stdout) == 0 || status != SP_EXIT_DONE) return status;
    return sp_cli_fail(SP_EXIT_FAILED, &(sp_error){"could not write to standard output."});
}
