#include "server/cli/effect_options.h"

static const sp_option OPTIONS[] = {
    {.name = "at",
     .kind = SP_OPTION_SECONDS,
     .offset = offsetof(sp_preview, at),
     .value_name = "SECONDS",
     .max = 600 * SP_SECOND,
     .help = "the moment to show, by default half way through; or where an animation starts"},
    {.name = "map",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(sp_preview, map_name),
     .value_name = "NAME|FILE",
     .help = "play it among this map's walls"},
    {.name = "radius",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(sp_preview, radius),
     .value_name = "CELLS",
     .min = 1,
     .max = SP_MAX_MAP_SIDE,
     .help = "fit it to a ground effect of this radius"},
    {.name = "speed",
     .kind = SP_OPTION_FACTOR,
     .offset = offsetof(sp_preview, speed),
     .value_name = "UNITS",
     .min = 1,
     .max = 1000000,
     .help = "throw it as a projectile, at so many units a second, from the left to the centre"},
    {.name = "seed",
     .kind = SP_OPTION_SEED,
     .offset = offsetof(sp_preview, seed),
     .value_name = "N",
     .default_value = "1",
     .max = INT64_MAX,
     .help = "the same seed gives the same particles"},
    {0},
};

bool sp_effect_parse(sp_preview *preview, bool *json, const char *usage, const char *summary,
                     sp_option_group options, char **arguments, int *status) {
    const sp_option_group groups[] = {
        {"Options", OPTIONS, preview}, {NULL, SP_JSON_OPTIONS, json}, options, {0}};
    preview->at = -1;
    if (!sp_cli_parse(&(sp_command_line){usage, summary, groups, &preview->path}, arguments,
                      status))
        return false;
    if (preview->path) return true;
    sp_error error;
    sp_error_set(&error, "name an effect file, or a built-in effect: spate %s", usage);
    *status = sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    return false;
}
