#include "server/room/settings.h"

void sp_settings_set_map(sp_settings *settings, const sp_named_map *map) {
    sp_named_map undoing = {.own_rules = settings->map ? settings->map->own_rules : 0,
                            .rules = sp_rules_default()};
    settings->rules = sp_map_rules(&undoing, settings->rules, settings->given_rules);
    settings->rules = sp_map_rules(map, settings->rules, settings->given_rules);
    settings->map = map;
}
