#include "server/rules/rule_options.h"

#include "common/base/grouped.h"
#include "server/engine/bots/bot.h"
#include "server/rules/rule_table.h"

#include <ctype.h>
#include <string.h>

#define OPTION(name_, member, value, frozen, low, high, unit, help_) \
    {.name = (name_),                                                \
     .kind = SP_OPTION_NUMBER,                                       \
     .offset = offsetof(sp_rules, member),                           \
     .value_name = (unit),                                           \
     .default_value = #value,                                        \
     .min = (low),                                                   \
     .max = (high),                                                  \
     .help = (help_)},
#define CHOICE(name_, member, value, frozen, word, last, words, unit, help_) \
    {.name = (name_),                                                        \
     .kind = SP_OPTION_CHOICE,                                               \
     .offset = offsetof(sp_rules, member),                                   \
     .value_name = (unit),                                                   \
     .default_value = (word),                                                \
     .max = (last),                                                          \
     .help = (help_),                                                        \
     .choices = (words)},
#define FROZEN(name, member, value, frozen, ...) .member = (frozen),
#define CHECK_NAME(name, ...) \
    _Static_assert(sizeof(name) <= SP_RULE_NAME_BYTES, name " is too long");

const sp_option SP_RULE_OPTIONS[] = {SP_RULE_TABLE(OPTION, CHOICE){0}};

SP_RULE_TABLE(CHECK_NAME, CHECK_NAME)
_Static_assert(SP_COUNT(SP_RULE_OPTIONS) - 1 == SP_RULE_COUNT,
               "each member of sp_rules needs a row");
_Static_assert(SP_RULE_COUNT <= 64, "sets of rules, such as `given_rules`, are bits of a uint64_t");

const char *const SP_BOT_NAMES[] = {"chaser", "easy", "normal", "hard", "expert", "beginner", NULL};
const char *const SP_AURA_NAMES[] = {"none", "slow", "haste", "heal", "hurt", "stun", NULL};
const char *const SP_POWER_NAMES[] = {"none", "slow",   "haste",  "heal",   "hurt", "stun",
                                      "rage", "shield", "sprint", "escape", NULL};
const char *const SP_TRAIT_NAMES[] = {"none", "fierce", "tough", "swift", NULL};
const char *const SP_AXES_NAMES[] = {"none", "x", "y", "both", NULL};
const char *const SP_SIMD_NAMES[] = {"auto", "scalar", "sse", "avx2", "avx512", "neon", NULL};

_Static_assert(SP_COUNT(SP_BOT_NAMES) - 1 == SP_BOT_KINDS, "each kind of bot needs a name");
_Static_assert(SP_COUNT(SP_AURA_NAMES) - 1 == SP_AURA_KINDS, "each aura needs a name");
_Static_assert(SP_COUNT(SP_POWER_NAMES) - 1 == SP_POWER_KINDS, "each power needs a name");
_Static_assert(SP_COUNT(SP_TRAIT_NAMES) - 1 == SP_TRAIT_KINDS, "each trait needs a name");
_Static_assert(SP_COUNT(SP_SIMD_NAMES) - 1 == SP_SIMD_KINDS, "each instruction set needs a name");

sp_rules sp_rules_frozen(void) {
    return (sp_rules){SP_RULE_TABLE(FROZEN, FROZEN)};
}

bool sp_rules_set(sp_rules *rules, const char *name, int64_t value, sp_error *error) {
    for (const sp_option *rule = SP_RULE_OPTIONS; rule->name; rule++) {
        if (strcmp(rule->name, name) != 0) continue;
        if (value < rule->min || value > rule->max)
            return sp_fail(error, "The rule %s runs from %s to %s.", rule->name,
                           sp_grouped(rule->min).text, sp_grouped(rule->max).text);
        *(int *)((char *)rules + rule->offset) = (int)value;
        return true;
    }
    return sp_fail(error, "There is no rule called %s.", name);
}

void sp_bot_name_team(int kind, int team, char *name, size_t capacity) {
    const char *word = SP_BOT_NAMES[kind];
    snprintf(name, capacity, "%c%s bot %d", toupper(word[0]), word + 1, team + 1);
}
