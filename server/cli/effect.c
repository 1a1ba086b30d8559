#include "server/cli/effect.h"

static const sp_command COMMANDS[] = {
    {"check", sp_effect_check_main, "read an effect file, or a folder of them, and describe it"},
    {"render", sp_effect_render_main, "draw one moment of an effect, or an animation"},
    {"bake", sp_effect_bake_main, "make a sprite sheet of an effect, for other effects to use"},
    {"bench", sp_effect_bench_main, "time the particle engine beside its baselines"},
    {0},
};

int sp_effect_main(char **arguments) {
    static const sp_command_family FAMILY = {"spate effect", "COMMAND [FILE] [OPTIONS]", COMMANDS};
    return sp_cli_dispatch(&FAMILY, arguments);
}
