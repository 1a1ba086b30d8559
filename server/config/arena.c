#include "server/config/arena.h"

#include "common/options/declare.h"

enum { DEFAULT_TEAMS = 200, DEFAULT_BOTS = 32, DEFAULT_RESPAWN = 1 };

const sp_option SP_ARENA_OPTIONS[] = {
    SP_FLAG("arena", sp_arena_options, on,
            "one endless match that anybody can drop into, with no lobby and no host; teams is "
            "then the most who play at once (200), and bots the fewest armies (32)"),
    SP_OPTION(NUMBER, "sides", "N", sp_arena_options, sides,
              "in an arena, newcomers join the smallest of 2 to 8 sides; 0 is all against all",
              .default_value = "0", .max = SP_MAX_SIDES),
    {0},
};

static bool check_sides(sp_arena_options chosen, int teams, sp_error *error) {
    if (!chosen.sides) return true;
    if (!chosen.on) return sp_fail(error, "only an arena has sides. Add --arena, or arena = yes.");
    if (chosen.sides == 1)
        return sp_fail(error, "one side has nobody to fight. Give 2 to %d sides, or 0 for none.",
                       SP_MAX_SIDES);
    return chosen.sides <= teams ||
           sp_fail(error, "%d sides need at least as many teams, not %d.", chosen.sides, teams);
}

bool sp_arena_options_apply(sp_arena_options chosen, const sp_origins *origins,
                            sp_arena_values values, const char **culprit, sp_error *error) {
    if (chosen.on) {
        if (!sp_origins_source(origins, "teams")) *values.teams = DEFAULT_TEAMS;
        if (!sp_origins_source(origins, "bots")) *values.bots = sp_min(DEFAULT_BOTS, *values.teams);
        if (!sp_origins_source(origins, "respawn")) values.rules->respawn = DEFAULT_RESPAWN;
        /* Or somebody who comes late in a round would hardly hurt anybody. */
        if (!sp_origins_source(origins, "advantage")) values.rules->advantage = 0;
        if (!sp_origins_source(origins, "map") && !*values.rotation)
            *values.rotation = SP_ARENA_ROTATION;
        *culprit = "respawn";
        if (!values.rules->respawn)
            return sp_fail(error, "in an arena the beaten come back. Give respawn 1 or more.");
        *culprit = sp_origins_source(origins, "traits") ? "traits" : "handicaps";
        if (sp_origins_source(origins, *culprit))
            return sp_fail(error, "an arena's seats change hands, so it has no %s.", *culprit);
    }
    *culprit = "sides";
    return check_sides(chosen, *values.teams, error);
}

void sp_arena_options_mark(sp_arena_options chosen, sp_settings *settings) {
    settings->arena = chosen.on;
    settings->sides = chosen.sides;
    if (chosen.on) settings->given_rules |= SP_ARENA_RULES;
}
