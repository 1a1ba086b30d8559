#include "server/cli/effect_options.h"

static const sp_option OPTIONS[] = {
    SP_OPTION(SECONDS, "at", "SECONDS", sp_preview, at,
              "the moment to show, by default half way through; or where an animation starts",
              .max = 600 * SP_SECOND),
    SP_OPTION(TEXT, "map", "NAME|FILE", sp_preview, map_name, "play it among this map's walls"),
    SP_OPTION(NUMBER, "radius", "CELLS", sp_preview, radius,
              "fit it to a ground effect of this radius", .min = 1, .max = SP_MAX_MAP_SIDE),
    SP_OPTION(FACTOR, "speed", "UNITS", sp_preview, speed,
              "throw it as a projectile, at so many units a second, from the left to the centre",
              .min = 1, .max = 1000000),
    SP_OPTION(SEED, "seed", "N", sp_preview, seed, "the same seed gives the same particles",
              .default_value = "1", .max = INT64_MAX),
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
