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

bool sp_effect_command(char **arguments, sp_preview *preview, sp_option_group options,
                       const char *usage, const char *summary) {
    bool json = false;
    *preview = (sp_preview){.at = -1};
    sp_cli_read(arguments,
                SP_GROUPS({"Options", OPTIONS, preview}, {NULL, SP_JSON_OPTIONS, &json}, options),
                &preview->path, usage, summary);
    if (preview->path) return json;
    sp_cli_warn("name an effect file, or a built-in effect: spate %s", usage);
    sp_cli_exit(SP_EXIT_BAD_INPUT);
}
