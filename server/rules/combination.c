#include "server/rules/combination.h"

#include "server/engine/world/strengths.h"
#include "server/rules/rule_options.h"

static bool check_rules(const sp_rules *rules, sp_error *error) {
    if (rules->wrap_mirror & ~rules->wrap)
        return sp_fail(error,
                       "wrap-mirror is %s, but wrap is %s: only a join can be mirrored. Set wrap "
                       "to %s, or wrap-mirror to %s.",
                       SP_AXES_NAMES[rules->wrap_mirror], SP_AXES_NAMES[rules->wrap],
                       SP_AXES_NAMES[rules->wrap | rules->wrap_mirror],
                       SP_AXES_NAMES[rules->wrap & rules->wrap_mirror]);
    if (rules->respawn >= rules->time_limit)
        return sp_fail(error,
                       "respawn is %d s, but time-limit is %d s: no team would ever come back. "
                       "Shorten respawn, or lengthen time-limit.",
                       rules->respawn, rules->time_limit);
    return true;
}

static bool check_trait(const sp_rules *rules, sp_trait trait, sp_error *error) {
    int max_pace = 100 * 100 / SP_TRAITS[trait].speed;
    return rules->pace <= max_pace ||
           sp_fail(error,
                   "pace is %d, which leaves the trait %s no room to go faster. Set pace to %d or "
                   "less, or choose another trait.",
                   rules->pace, SP_TRAIT_NAMES[trait], max_pace);
}

static bool check_map(const sp_rules *rules, const sp_map *map, const char *name, sp_error *error) {
    sp_joins joins = sp_rules_joins(rules);
    if (!sp_map_can_join(map, joins))
        return sp_fail(error,
                       "wrap is %s, but the map %s is only %d by %d cells. Joined edges must be at "
                       "least %d apart.",
                       SP_AXES_NAMES[joins.joined], name, map->width, map->height,
                       SP_MIN_WRAPPED_SIDE);
    if (!map->joins.joined || sp_joins_equal(joins, map->joins)) return true;
    bool connected;
    if (!sp_map_is_connected(map, joins, &connected, error)) return false;
    return connected ||
           sp_fail(error,
                   "wrap %s with wrap-mirror %s cuts the floor of the map %s into pieces. Set wrap "
                   "to %s and wrap-mirror to %s, or choose another map.",
                   SP_AXES_NAMES[joins.joined], SP_AXES_NAMES[joins.mirrored], name,
                   SP_AXES_NAMES[map->joins.joined], SP_AXES_NAMES[map->joins.mirrored]);
}

bool sp_rules_check(const sp_rules *rules, const sp_map *map, const char *map_name,
                    const uint8_t *traits, int teams, sp_error *error) {
    if (!check_rules(rules, error)) return false;
    for (int team = 0; team < teams; team++)
        if (!check_trait(rules, traits[team], error)) return false;
    return !map || check_map(rules, map, map_name, error);
}
