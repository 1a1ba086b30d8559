/* What makes one army stronger than another: its trait, and the power that it has used on itself.
 * strengths.c has all the numbers. */
#pragma once

#include "server/engine/map/aura.h"

/* The numbers are the protocol's. */
typedef enum {
    SP_TRAIT_NONE,
    SP_TRAIT_FIERCE,
    SP_TRAIT_TOUGH,
    SP_TRAIT_SWIFT,
    SP_TRAIT_KINDS,
} sp_trait;

/* An `sp_aura`, which a team throws, or one of the powers below, which act on its own army at once.
 * The numbers are the protocol's. */
typedef int sp_power;
enum {
    SP_POWER_NONE = SP_AURA_NONE,
    SP_POWER_RAGE = SP_AURA_KINDS, /* harder hits */
    SP_POWER_SHIELD,               /* no hit and no ground wounds it */
    SP_POWER_SPRINT,               /* more speed */
    SP_POWER_ESCAPE,               /* it jumps, with its cursor, far from its enemies */
    SP_POWER_KINDS,
};

/* In percent of an ordinary army's. Wounds are divided by toughness. Speed is the chance to act. */
typedef struct {
    int attack, toughness, speed;
} sp_strength;

enum { SP_INVULNERABLE = 1000000 }; /* a toughness */

typedef struct {
    sp_strength strength;
    int time; /* for which it lasts, in percent of the rule `power-time` */
} sp_boost;

extern const sp_strength SP_TRAITS[SP_TRAIT_KINDS];

/* `power` is SP_POWER_RAGE or later. */
sp_boost sp_boost_of(sp_power power);
