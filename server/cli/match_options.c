#include "server/cli/match_options.h"

#include "common/os/path.h"
#include "server/cli/cli.h"

#include <stdlib.h>
#include <string.h>

const sp_option SP_MATCH_OPTIONS[] = {
    {.name = "map",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(sp_match_options, map_name),
     .value_name = "NAME|FILE",
     .default_value = SP_DEFAULT_MAP,
     .help = "a map's name, a picture in which dark is wall, or a Liquid War 6 folder"},
    {.name = "maps",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(sp_match_options, map_folder),
     .value_name = "DIR",
     .help = "a folder of more maps to choose from"},
    {.name = "teams",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(sp_match_options, teams),
     .value_name = "N",
     .default_value = "4",
     .least = 2,
     .most = SP_MAX_TEAMS,
     .help = "how many armies"},
    {.name = "bot",
     .kind = SP_OPTION_CHOICE,
     .offset = offsetof(sp_match_options, bot),
     .value_name = "KIND",
     .default_value = SP_DEFAULT_BOT,
     .choices = SP_BOT_NAMES,
     .help = "the kind of bot"},
    {.name = "seed",
     .kind = SP_OPTION_SEED,
     .offset = offsetof(sp_match_options, seed),
     .value_name = "N",
     .most = (INT64_C(1) << 53) - 1,
     .help = "decides the starts and the jitter (default 1 for sim; serve draws one)"},
    {.name = "simd",
     .kind = SP_OPTION_CHOICE,
     .offset = offsetof(sp_match_options, simd),
     .value_name = "KIND",
     .default_value = "auto",
     .choices = SP_SIMD_NAMES,
     .help = "the step's instruction set; all give the same match"},
    {0},
};

static void warn_of_map(void *context, const sp_error *fault) {
    (void)context;
    sp_cli_warn("left out %s", fault->text);
}

static bool load_chosen_map(sp_match_options *stage, sp_error *error) {
    stage->culprit = "map";
    bool reshaped = stage->shaping.invert || stage->shaping.scale;
    stage->map = sp_catalog_find(&stage->catalog, stage->map_name);
    if (stage->map)
        return !reshaped ||
               sp_fail(error, "--invert and --scale need the path of %s, not its name.",
                       stage->map_name);
    sp_map_report report = {0};
    stage->map =
        sp_catalog_load_with(&stage->catalog, stage->map_name, &stage->shaping, &report, error);
    for (int i = 0; stage->map && i < report.note_count; i++)
        sp_cli_warn("%s: %s", stage->map_name, report.notes[i].text);
    free(report.light);
    return stage->map;
}

/* A map given by its path comes first, and keeps its name. One given by name may be the folder's.
 */
static bool load_maps(sp_match_options *stage, sp_error *error) {
    bool first = sp_path_exists(stage->map_name) || strcmp(stage->map_name, SP_DEFAULT_MAP) == 0;
    if (first && !load_chosen_map(stage, error)) return false;
    stage->culprit = "maps";
    return (!stage->map_folder ||
            sp_catalog_load_folder(&stage->catalog, stage->map_folder, stage->shaping.max_cells,
                                   warn_of_map, NULL, error)) &&
           (first || load_chosen_map(stage, error));
}

bool sp_match_options_build(sp_match_options *stage, int max_leaves, sp_error *error) {
    stage->culprit = "simd";
    if (!sp_simd_kernel(stage->simd))
        return sp_fail(error, "this processor cannot run --simd %s. The best that it has is %s.",
                       SP_SIMD_NAMES[stage->simd], SP_SIMD_NAMES[sp_simd_resolve(SP_SIMD_AUTO)]);
    if (!load_maps(stage, error)) return false;
    stage->culprit = stage->rules.particles ? "particles" : "map";
    const sp_map *map = &stage->map->map;
    if (sp_map_check_room(map, stage->teams, sp_match_options_setup(stage).rules.particles, error))
        stage->arena = sp_arena_create(map, stage->teams, max_leaves, error);
    if (!stage->arena) sp_error_locate(error, stage->map_name);
    return stage->arena;
}

void sp_match_options_destroy(sp_match_options *stage) {
    sp_arena_release(stage->arena);
    sp_catalog_destroy(&stage->catalog);
}

sp_setup sp_match_options_setup(const sp_match_options *stage) {
    return (sp_setup){.arena = stage->arena,
                      .rules = sp_map_rules(stage->map, stage->rules, stage->given_rules),
                      .seed = (uint64_t)stage->seed,
                      .simd = stage->simd};
}
