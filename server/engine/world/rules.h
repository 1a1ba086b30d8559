/* What a host may change about a match. `SP_RULE_OPTIONS` gives each rule's default, range and
 * meaning; every rule is an int. */
#pragma once

#include "common/options/options.h"

/* Goes up whenever the same setup and inputs would make another match. */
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
} sp_rules;

extern const sp_option SP_RULE_OPTIONS[];

sp_rules sp_rules_default(void);

/* `rule` is one of `SP_RULE_OPTIONS`. */
static inline int sp_rule_value(const sp_rules *rules, const sp_option *rule) {
    return *(const int *)((const char *)rules + rule->offset);
}

/* Fails if there is no such rule, or the value is out of its range. */
bool sp_rules_set(sp_rules *rules, const char *name, int64_t value, sp_error *error);
