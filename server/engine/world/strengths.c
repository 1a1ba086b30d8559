/* Replays hold none of these numbers, so once released they change only with SP_RULES_VERSION. */
#include "server/engine/world/strengths.h"

const sp_strength SP_TRAITS[SP_TRAIT_KINDS] = {
    [SP_TRAIT_NONE] = {.attack = 100, .toughness = 100, .speed = 100},
    [SP_TRAIT_FIERCE] = {.attack = 130, .toughness = 77, .speed = 100},
    [SP_TRAIT_TOUGH] = {.attack = 93, .toughness = 140, .speed = 85},
    [SP_TRAIT_SWIFT] = {.attack = 83, .toughness = 86, .speed = 125},
};

/* Each has a price, since even a small free gain decides most duels. */
static const sp_boost BOOSTS[SP_POWER_KINDS] = {
    [SP_POWER_RAGE] = {{.attack = 150, .toughness = 65, .speed = 100}, .time = 50},
    [SP_POWER_SHIELD] = {{.attack = 10, .toughness = SP_INVULNERABLE, .speed = 100}, .time = 15},
    [SP_POWER_SPRINT] = {{.attack = 53, .toughness = 90, .speed = 143}, .time = 50},
    [SP_POWER_ESCAPE] = {{.attack = 100, .toughness = 100, .speed = 100}, .time = 25},
};

sp_boost sp_boost_of(sp_power power) {
    return BOOSTS[power];
}
