#include "server/room/settings.h"

#include "server/rules/combination.h"

void sp_settings_set_map(sp_settings *settings, const sp_named_map *map) {
    sp_named_map undoing = {.own_rules = settings->map ? settings->map->own_rules : 0,
                            .rules = sp_rules_default()};
    settings->rules = sp_map_rules(&undoing, settings->rules, settings->given_rules);
    settings->rules = sp_map_rules(map, settings->rules, settings->given_rules);
    settings->map = map;
}

bool sp_settings_check(const sp_settings *settings, sp_error *error) {
    const sp_named_map *named = settings->map;
    return sp_army_size(&named->map, settings->teams, settings->rules.particles, error) &&
           sp_rules_check(&settings->rules, &named->map, named->name, settings->traits,
                          settings->teams, error);
}
