/* What a match is played with, and what a room starts from. */
#pragma once

#include "server/engine/bots/bot.h"
#include "server/maps/catalog.h"
#include "server/rules/rule_options.h"

enum { SP_MAX_DELAY_SECONDS = 120 };

/* What a host of a room may choose. */
typedef struct {
    const sp_named_map *map;
    int teams;
    sp_rules rules;
    uint64_t given_rules; /* a bit for each that somebody chose, and that no map's own overrides */
    uint8_t traits[SP_MAX_TEAMS], handicaps[SP_MAX_TEAMS]; /* by seat, as in `sp_setup` */
    bool arena;                                            /* only the operator chooses these two */
    int sides;
} sp_settings;

/* Changes the map, and with it the rules that come from a map. `settings->map` may be NULL. */
void sp_settings_set_map(sp_settings *settings, const sp_named_map *map);

/* Whether a match can be played with them. It may take as long as `sp_rules_check`. */
bool sp_settings_check(const sp_settings *settings, sp_error *error);

/* What a room starts with. A persistent room stays open when it is empty, and goes back to this. */
typedef struct {
    const char *name;
    const char *password; /* may be NULL */
    bool unlisted;
    sp_settings settings;
    int bots; /* with one for every team it plays by itself; in an arena, the fewest armies */
    sp_bot_kind bot;
    int spectator_delay; /* seconds */
    /* Each match takes the next of these, until a host picks a map. */
    const sp_named_map *const *rotation;
    int rotation_count;
} sp_room_plan;
