#include "client/load/report_json.h"
#include "common/base/numbers.h"
#include "common/base/text.h"
#include "common/effect/set.h"
#include "common/wire/message.h"
#include "server/cli/cli.h"
#include "server/replay/replay.h"
#include "server/segments/segments.h"

#include <string.h>

static const struct {
    const char *name;
    int (*run)(char **arguments);
    const char *summary;
} COMMANDS[] = {
    {"serve", sp_serve_main, "host matches"},
    {"watch", sp_watch_main, "watch a server's match, and save a picture of it"},
    {"sim", sp_sim_main, "play one match between bots, as fast as it will go"},
    {"load", sp_load_main, "find out how many players and spectators a server can carry"},
    {"replay", sp_replay_main, "describe, verify, render or export a recorded match"},
    {"map", sp_map_main, "check a map, or generate one"},
    {"effect", sp_effect_main, "check, render or bake a visual effect"},
    {"bench", sp_bench_main, "time the workloads beside the baselines"},
};

static void print_usage(FILE *out) {
    fputs("Spate is a Liquid War server.\n\nUsage: spate COMMAND [OPTIONS]\n\n", out);
    for (int i = 0; i < SP_COUNT(COMMANDS); i++)
        fprintf(out, "  %-8s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\n`spate COMMAND --help` lists a command's options.\n"
          "`spate --version` gives the release, and the version of each format.\n",
          out);
}

static void print_version(void) {
    printf("spate %s\nprotocol %d\nreplay container %d\nrules %d\nsegments %d\n"
           "compiled effects %d\nload report %d\n",
           SP_RELEASE, SP_PROTOCOL_VERSION, SP_CONTAINER_VERSION, SP_RULES_VERSION,
           SP_SEGMENTS_VERSION, SP_EFFECT_SET_VERSION, SP_REPORT_VERSION);
}

static int run(char **arguments) {
    const char *word = arguments[0];
    if (!word) {
        print_usage(stderr);
        return SP_EXIT_BAD_INPUT;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_usage(stdout);
        return SP_EXIT_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        print_version();
        return SP_EXIT_DONE;
    }
    sp_error error;
    sp_error_set(&error, "there is no command \"%s\". `spate --help` lists them.", word);
    for (int i = 0; i < SP_COUNT(COMMANDS); i++) {
        int edits = sp_text_distance(word, COMMANDS[i].name);
        if (edits == 0) return COMMANDS[i].run(arguments + 1);
        if (edits == 1)
            sp_error_set(&error, "there is no command \"%s\". Did you mean %s?", word,
                         COMMANDS[i].name);
    }
    return sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
}

int main(int count, char **arguments) {
    int status = run(arguments + (count > 0));
    if (fflush(stdout) == 0 || status != SP_EXIT_DONE) return status;
    return sp_cli_fail(SP_EXIT_FAILED, &(sp_error){"could not write to standard output."});
}
