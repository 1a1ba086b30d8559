#include "server/cli/map.h"

#include "server/cli/cli.h"

static const sp_command COMMANDS[] = {
    {"check", sp_map_check_main, "say what Spate makes of a map, and draw it"},
    {"generate", sp_map_generate_main, "make a map from a seed"},
    {"list", sp_map_list_main, "list the built-in maps, or those in a folder"},
    {0},
};

int sp_map_main(char **arguments) {
    static const sp_command_family FAMILY = {"spate map", "COMMAND [OPTIONS]", COMMANDS};
    return sp_cli_dispatch(&FAMILY, arguments);
}
