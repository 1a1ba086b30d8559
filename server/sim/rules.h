/* What a host may change about a match. `SP_RULE_OPTIONS` gives each rule's default, range and
 * meaning; every rule is an int. */
#pragma once

#include "common/base/options.h"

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
} sp_rules;

extern const sp_option SP_RULE_OPTIONS[];

sp_rules sp_rules_default(void);
