#include "server/cli/effect.h"

#include <string.h>

static const struct {
    const char *name;
    int (*run)(char **arguments);
    const char *summary;
} COMMANDS[] = {
    {"check", sp_effect_check_main, "read an effect file, or a folder of them, and describe it"},
    {"render", sp_effect_render_main, "draw one moment of an effect, or an animation"},
    {"bake", sp_effect_bake_main, "make a sprite sheet of an effect, for other effects to use"},
    {"bench", sp_effect_bench_main, "time the particle engine beside its baselines"},
};

int sp_effect_main(char **arguments) {
    const char *word = arguments[0] ? arguments[0] : "";
    for (int i = 0; i < SP_COUNT(COMMANDS); i++)
        if (strcmp(word, COMMANDS[i].name) == 0) return COMMANDS[i].run(arguments + 1);
    bool asked = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
    if (*word && !asked) sp_cli_warn("there is no command \"effect %s\".", word);
    FILE *out = asked ? stdout : stderr;
    fputs("Usage: spate effect COMMAND [FILE] [OPTIONS]\n\n", out);
    for (int i = 0; i < SP_COUNT(COMMANDS); i++)
        fprintf(out, "  %-8s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\n`spate effect COMMAND --help` lists a command's options.\n", out);
    return asked ? SP_EXIT_DONE : SP_EXIT_BAD_INPUT;
}
