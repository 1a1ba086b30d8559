#include "server/engine/world/rules.h"

#include "common/text/text.h"

#include <string.h>

#define RULE(name_, member, value_name_, fallback_, least_, most_, help_)                \
    {                                                                                    \
        .name = (name_), .kind = SP_OPTION_NUMBER, .offset = offsetof(sp_rules, member), \
        .value_name = (value_name_), .default_value = #fallback_, .least = (least_),     \
        .most = (most_), .help = (help_)                                                 \
    }

const sp_option SP_RULE_OPTIONS[] = {
    RULE("particles", particles, "N", 0, 0, 12000000,
         "particles of all teams together, shared equally; 0 fills a fifth of the floor"),
    RULE("attack", attack, "N", 12, 1, 255, "health that a frontal hit takes, of 255"),
    RULE("glancing-attack", glancing_attack, "N", 2, 0, 255, "health that a glancing hit takes"),
    RULE("healing", healing, "N", 3, 0, 255,
         "health that a particle regains in a tick when a friend pushes on it"),
    RULE("converted-health", converted_health, "N", 64, 1, 255,
         "health of a particle that has just changed sides"),
    RULE("advantage", advantage, "PERCENT", 12, -1000, 1000,
         "how fast the leader's attack grows, each minute, at an overwhelming lead; below 0 it "
         "favours the loser"),
    RULE("cursor-speed", cursor_speed, "N", 360, 10, 10000,
         "cells that a cursor moves in a second"),
    RULE("tick-rate", tick_rate, "N", 60, 10, 240,
         "ticks a second; a particle moves at most one cell a tick"),
    RULE("time-limit", time_limit, "SECONDS", 300, 1, 86400,
         "when the largest army wins, if more than one side is left"),
    RULE("pace", pace, "PERCENT", 0, 0, 100,
         "a particle's chance to act in a tick; 0 means 100, or 70 where there can be haste, which "
         "raises it to 100"),
    RULE("powers", powers, "0|1", 0, 0, 1,
         "whether teams may throw projectiles that slow, haste, heal, hurt or stun"),
    RULE("power-cooldown", power_cooldown, "SECONDS", 10, 1, 600, "between one team's throws"),
    RULE("power-radius", power_radius, "CELLS", 22, 2, 256, "of the disc that a projectile leaves"),
    RULE("power-time", power_time, "SECONDS", 4, 1, 600, "for which that disc lasts"),
    {0},
};

sp_rules sp_rules_default(void) {
    sp_rules rules = {0};
    sp_options_reset(SP_RULE_OPTIONS, &rules);
    return rules;
}

bool sp_rules_set(sp_rules *rules, const char *name, int64_t value, sp_error *error) {
    for (const sp_option *rule = SP_RULE_OPTIONS; rule->name; rule++) {
        if (strcmp(rule->name, name) != 0) continue;
        if (value < rule->least || value > rule->most)
            return sp_fail(error, "The rule %s runs from %s to %s.", rule->name,
                           sp_grouped(rule->least).text, sp_grouped(rule->most).text);
        *(int *)((char *)rules + rule->offset) = (int)value;
        return true;
    }
    return sp_fail(error, "There is no rule called %s.", name);
}
