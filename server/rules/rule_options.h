/* The engine's settings as users type them and files store them: each rule's name, default, range
 * and help, and the names of bots, auras and instruction sets. The engine knows only numbers. */
#pragma once

#include "common/options/options.h"
#include "server/engine/world/rules.h"

enum { SP_RULE_NAME_BYTES = 32 };

/* One option for each member of `sp_rules`, and then one with no name. A rule with `choices` is
 * typed as one of those words, and its value, from `min` to `max`, is the word's index. */
extern const sp_option SP_RULE_OPTIONS[];

/* The rules of a new match, unless somebody chooses others. A later release may change them. */
sp_rules sp_rules_default(void);

/* What each rule means in a replay that does not name it. These never change. */
sp_rules sp_rules_frozen(void);

/* `rule` is one of `SP_RULE_OPTIONS`. */
static inline int sp_rule_value(const sp_rules *rules, const sp_option *rule) {
    return *(const int *)((const char *)rules + rule->offset);
}

/* Fails if there is no such rule, or the value is out of its range. */
bool sp_rules_set(sp_rules *rules, const char *name, int64_t value, sp_error *error);

/* Fields cost leaves times teams, so that is what is limited. `type` has an int `max_leaves`. */
#define SP_MAX_LEAVES_OPTION(type)                                                            \
    {                                                                                         \
        .name = "max-leaves", .kind = SP_OPTION_NUMBER, .offset = offsetof(type, max_leaves), \
        .value_name = "N", .default_value = "16M", .min = 1, .max = 250000000,                \
        .help = "quadtree leaves times teams, in one room"                                    \
    }

/* Indexed by `sp_bot_kind`, `sp_aura`, `sp_power`, `sp_trait`, a set of axes and `sp_simd`.
 * Each ends with NULL. */
extern const char *const SP_BOT_NAMES[];
extern const char *const SP_AURA_NAMES[];
extern const char *const SP_POWER_NAMES[];
extern const char *const SP_TRAIT_NAMES[];
extern const char *const SP_AXES_NAMES[];
extern const char *const SP_SIMD_NAMES[];

/* Who takes an open seat, or stands in for a player, unless the host says otherwise. */
#define SP_DEFAULT_BOT "normal"

/* What a bot's team is called, such as "Hard bot 2". `kind` is an `sp_bot_kind`. */
void sp_bot_name_team(int kind, int team, char *name, size_t capacity);
