/* The options that make a room an arena, and what an arena has unless the operator says otherwise.
 */
#pragma once

#include "server/config/config.h"
#include "server/room/settings.h"

#define SP_ARENA_ROTATION "estuary, atolls"

/* The rules that an arena sets, and that no map's own may override. */
#define SP_ARENA_RULES (SP_RULE_BIT(respawn) | SP_RULE_BIT(advantage))

typedef struct {
    bool on;
    int sides;
} sp_arena_options;

extern const sp_option SP_ARENA_OPTIONS[];

/* The values that an arena has defaults of its own for. */
typedef struct {
    int *teams, *bots;
    const char **rotation;
    sp_rules *rules;
} sp_arena_values;

/* For an arena, sets those that `origins` does not have. `culprit` is the option to blame. */
bool sp_arena_options_apply(sp_arena_options chosen, const sp_origins *origins,
                            sp_arena_values values, const char **culprit, sp_error *error);

/* Marks the settings as an arena's, if they are. */
void sp_arena_options_mark(sp_arena_options chosen, sp_settings *settings);
