#include "server/cli/match_options.h"

#include "common/os/path.h"
#include "server/cli/cli.h"
#include "server/rules/combination.h"

#include <stdlib.h>
#include <string.h>

const sp_option SP_MATCH_OPTIONS[] = {
    SP_OPTION(TEXT, "map", "NAME|FILE", sp_match_options, map_name,
              "a map's name, a picture in which dark is wall, or a Liquid War 6 folder",
              .default_value = SP_DEFAULT_MAP),
    SP_OPTION(TEXT, "maps", "DIR", sp_match_options, map_folder,
              "a folder of more maps to choose from"),
    SP_OPTION(NUMBER, "teams", "N", sp_match_options, teams, "how many armies",
              .default_value = "4", .min = 2, .max = SP_MAX_TEAMS),
    SP_OPTION(CHOICE, "bot", "KIND", sp_match_options, bot, "the kind of bot",
              .default_value = SP_DEFAULT_BOT, .choices = SP_BOT_NAMES),
    SP_OPTION(SEED, "seed", "N", sp_match_options, seed,
              "decides the starts and the jitter (default 1 for sim; serve draws one)",
              .max = (INT64_C(1) << 53) - 1),
    SP_OPTION(CHOICE, "simd", "KIND", sp_match_options, simd,
              "the step's instruction set; all give the same match", .default_value = "auto",
              .choices = SP_SIMD_NAMES),
    {0},
};

const sp_workload *sp_workload_named(const char *name) {
    for (const sp_workload *workload = SP_WORKLOADS; workload->name; workload++)
        if (strcasecmp(workload->name, name) == 0) return workload;
    return NULL;
}

sp_match_options sp_match_options_for(const sp_workload *workload) {
    sp_match_options match = {.map_name = workload->map,
                              .teams = workload->teams,
                              .seed = 1,
                              .rules = sp_rules_default()};
    match.rules.particles = workload->particles;
    return match;
}

static void warn(const sp_match_options *match, const sp_error *warning, bool left_out) {
    if (match->warn)
        match->warn(match->context, warning, left_out);
    else
        sp_cli_warn("%s", warning->text);
}

static void warn_of_map(void *match, const sp_error *fault) {
    sp_error warning;
    sp_error_set(&warning, "left out %s", fault->text);
    warn(match, &warning, true);
}

static bool load_chosen_map(sp_match_options *match, sp_error *error) {
    match->culprit = "map";
    bool reshaped = match->shaping.invert || match->shaping.scale;
    match->map = sp_catalog_find(&match->catalog, match->map_name);
    if (match->map)
        return !reshaped ||
               sp_fail(error, "--invert and --scale need the path of %s, not its name.",
                       match->map_name);
    sp_map_report report = {0};
    match->map =
        sp_catalog_load_with(&match->catalog, match->map_name, &match->shaping, &report, error);
    for (int i = 0; match->map && i < report.note_count; i++) {
        sp_error_locate(&report.notes[i], match->map_name);
        warn(match, &report.notes[i], false);
    }
    free(report.light);
    return match->map;
}

/* A map given by path comes first, and keeps its name. One given by name may be the folder's. */
static bool load_maps(sp_match_options *match, sp_error *error) {
    bool first = sp_path_exists(match->map_name) || strcmp(match->map_name, SP_DEFAULT_MAP) == 0;
    if (first && !load_chosen_map(match, error)) return false;
    match->culprit = "maps";
    return (!match->map_folder ||
            sp_catalog_load_folder(&match->catalog, match->map_folder, match->shaping.max_cells,
                                   warn_of_map, match, error)) &&
           (first || load_chosen_map(match, error));
}

bool sp_match_options_build(sp_match_options *match, int max_leaves, sp_error *error) {
    match->culprit = "simd";
    if (!sp_simd_kernel(match->simd))
        return sp_fail(error, "this processor cannot run --simd %s. The best that it has is %s.",
                       SP_SIMD_NAMES[match->simd], SP_SIMD_NAMES[sp_simd_resolve(SP_SIMD_AUTO)]);
    match->catalog.rules = (sp_chosen_rules){match->rules, match->given_rules};
    if (!load_maps(match, error)) return false;
    const sp_map *map = &match->map->map;
    sp_rules rules = sp_match_options_setup(match).rules;
    match->culprit = rules.respawn >= rules.time_limit ? "respawn" : "wrap";
    if (!sp_rules_check(&rules, map, match->map->name, NULL, 0, error)) return false;
    match->culprit = match->rules.particles ? "particles" : "map";
    if (sp_map_check_room(map, match->teams, rules.particles, error))
        match->layout = sp_layout_create_while(map, sp_rules_joins(&rules), match->teams,
                                               max_leaves, NULL, NULL, error);
    if (!match->layout) sp_error_locate(error, match->map_name);
    return match->layout;
}

void sp_match_options_destroy(sp_match_options *match) {
    sp_layout_release(match->layout);
    sp_catalog_destroy(&match->catalog);
}

sp_setup sp_match_options_setup(const sp_match_options *match) {
    return (sp_setup){.layout = match->layout,
                      .rules = sp_map_rules(match->map, match->rules, match->given_rules),
                      .seed = (uint64_t)match->seed,
                      .simd = match->simd};
}
