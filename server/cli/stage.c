#include "server/cli/stage.h"

const sp_option SP_MATCH_OPTIONS[] = {
    {.name = "map",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(sp_stage, map_name),
     .value_name = "NAME|FILE",
     .fallback = SP_DEFAULT_MAP,
     .help = "a built-in map, or a PNG or PGM picture in which dark is wall"},
    {.name = "teams",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(sp_stage, teams),
     .value_name = "N",
     .fallback = "4",
     .least = 2,
     .most = SP_MAX_TEAMS,
     .help = "how many armies"},
    {.name = "bot",
     .kind = SP_OPTION_CHOICE,
     .offset = offsetof(sp_stage, bot),
     .value_name = "KIND",
     .fallback = SP_USUAL_BOT,
     .choices = SP_BOT_NAMES,
     .help = "the kind of bot"},
    {.name = "seed",
     .kind = SP_OPTION_SEED,
     .offset = offsetof(sp_stage, seed),
     .value_name = "N",
     .most = (INT64_C(1) << 53) - 1,
     .help = "decides the starts and the jitter (default 1 for sim; serve draws one)"},
    {.name = "simd",
     .kind = SP_OPTION_CHOICE,
     .offset = offsetof(sp_stage, simd),
     .value_name = "KIND",
     .fallback = "auto",
     .choices = SP_SIMD_NAMES,
     .help = "the step's instruction set; all give the same match"},
    {0},
};

bool sp_stage_build(sp_stage *stage, int max_leaves, sp_error *error) {
    if (!sp_simd_kernel(stage->simd))
        return sp_fail(error, "this processor cannot run --simd %s. The best that it has is %s.",
                       SP_SIMD_NAMES[stage->simd], SP_SIMD_NAMES[sp_simd_resolve(SP_SIMD_AUTO)]);
    stage->map = sp_catalog_load(&stage->catalog, stage->map_name, error);
    if (!stage->map) return false;
    if (sp_army_size(&stage->map->map, stage->teams, stage->rules.particles, error))
        stage->arena = sp_arena_create(&stage->map->map, stage->teams, max_leaves, error);
    if (!stage->arena) sp_error_locate(error, stage->map_name);
    return stage->arena;
}

void sp_stage_destroy(sp_stage *stage) {
    sp_arena_release(stage->arena);
    sp_catalog_destroy(&stage->catalog);
}

sp_setup sp_stage_setup(const sp_stage *stage) {
    return (sp_setup){.arena = stage->arena,
                      .rules = stage->rules,
                      .seed = (uint64_t)stage->seed,
                      .simd = stage->simd};
}
