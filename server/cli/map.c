#include "server/cli/map.h"

#include "common/base/numbers.h"
#include "server/cli/cli.h"

#include <string.h>

static const struct {
    const char *name;
    int (*run)(char **arguments);
    const char *summary;
} COMMANDS[] = {
    {"check", sp_map_check_main, "say what Spate makes of a map, and draw it"},
    {"generate", sp_map_generate_main, "make a map from a seed"},
    {"list", sp_map_list_main, "list the built-in maps, or those in a folder"},
};

int sp_map_main(char **arguments) {
    const char *word = arguments[0] ? arguments[0] : "";
    for (int i = 0; i < SP_COUNT(COMMANDS); i++)
        if (strcmp(word, COMMANDS[i].name) == 0) return COMMANDS[i].run(arguments + 1);
    bool asked = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
    if (*word && !asked) sp_cli_warn("there is no command \"map %s\".", word);
    FILE *out = asked ? stdout : stderr;
    fputs("Usage: spate map COMMAND [OPTIONS]\n\n", out);
    for (int i = 0; i < SP_COUNT(COMMANDS); i++)
        fprintf(out, "  %-10s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\n`spate map COMMAND --help` lists a command's options.\n", out);
    return asked ? SP_EXIT_DONE : SP_EXIT_BAD_INPUT;
}
