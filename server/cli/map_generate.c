#include "common/text/text.h"
#include "server/cli/cli.h"
#include "server/maps/generate.h"
#include "server/maps/save.h"

typedef struct {
    sp_generator_config config;
    const char *size, *output;
    bool symmetric, json;
} options;

static const sp_option OPTIONS[] = {
    SP_OPTION(CHOICE, "kind", "KIND", options, config.kind, "the kind of map",
              .default_value = "caves", .choices = SP_TERRAIN_NAMES),
    SP_OPTION(TEXT, "size", "WxH", options, size, "in cells, each side from 40 to 4096",
              .default_value = "320x200"),
    SP_OPTION(SEED, "seed", "N", options, config.seed, "the same seed gives the same map",
              .default_value = "1", .max = (INT64_C(1) << 53) - 1),
    SP_OPTION(CHOICE, "symmetry", "KIND", options, config.symmetry,
              "the same under a mirror from left to right, or under a half turn",
              .default_value = "none", .choices = SP_SYMMETRY_NAMES),
    SP_FLAG("symmetric", options, symmetric, "short for --symmetry both"),
    SP_OPTION(TEXT, "o", "OUT", options, output,
              "the picture to write: a PNG, or a PGM if its name ends so"),
    SP_JSON_OPTION(options),
    {0},
};

static bool read_size(const char *text, sp_generator_config *config, sp_error *error) {
    return sp_cli_read_size(text, &config->width, &config->height) ||
           sp_fail(error, "--size takes a width and a height, such as 320x200, not \"%.60s\".",
                   text);
}

int sp_map_generate_main(char **arguments) {
    options chosen = {0};
    sp_cli_read(arguments, SP_GROUPS({"Options", OPTIONS, &chosen}), NULL,
                "map generate -o OUT [OPTIONS]",
                "Makes a map from a seed, as a picture that you can paint on.");
    if (chosen.symmetric && !chosen.config.symmetry) chosen.config.symmetry = SP_FOURFOLD;
    sp_error error = {"say where to write the map, as in -o map.png."};
    sp_map map;
    if (!read_size(chosen.size, &chosen.config, &error) || !chosen.output ||
        !sp_map_check_save_path(chosen.output, &error) ||
        !sp_map_generate(&map, &chosen.config, &error))
        return sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    bool saved = sp_map_save(&map, chosen.output, &error);
    if (saved && chosen.json)
        sp_cli_print_json(json_pack("{si si si}", "width", map.width, "height", map.height,
                                    "floor_cells", map.floor_cells));
    else if (saved)
        sp_cli_warn("wrote %s: %d by %d, with %s floor cells.", chosen.output, map.width,
                    map.height, sp_grouped(map.floor_cells).text);
    sp_map_destroy(&map);
    return saved ? SP_EXIT_DONE : sp_cli_fail(SP_EXIT_FAILED, &error);
}
