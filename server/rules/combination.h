/* Whether rules, a map and the seats' traits make sense together. */
#pragma once

#include "server/engine/map/map.h"
#include "server/engine/world/rules.h"

/* Each rule must be in its own range. The error names both parties, and the cure.
 * `traits` has an `sp_trait` for each of `teams`, which may be 0. `map` may be NULL.
 * If the rules' joins are not those that a wrapped map was loaded with, this floods its floor. */
bool sp_rules_check(const sp_rules *rules, const sp_map *map, const char *map_name,
                    const uint8_t *traits, int teams, sp_error *error);
