/* What a host may change about a match. Every rule is an int. server/rules/rule_table.h gives each
 * its name, default, range and meaning. */
#pragma once

#include "common/base/wrap.h"

/* Goes up whenever the same setup and inputs would make another match. The old way of playing then
 * stays, behind a test of `sp_setup.rules_version`. A new rule needs no new version. */
enum { SP_RULES_VERSION = 1 };

typedef struct {
    int particles;
    int attack;
    int glancing_attack;
    int healing;
    int converted_health;
    int advantage;
    int cursor_speed;
    int tick_rate;
    int time_limit;
    int pace;
    int powers;
    int power_cooldown;
    int power_radius;
    int power_time;
    int respawn;
    int wrap;
    int wrap_mirror;
} sp_rules;

enum { SP_RULE_COUNT = sizeof(sp_rules) / sizeof(int) };

static inline sp_joins sp_rules_joins(const sp_rules *rules) {
    return (sp_joins){(uint8_t)rules->wrap, (uint8_t)rules->wrap_mirror};
}
