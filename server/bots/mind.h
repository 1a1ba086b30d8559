/* What a bot remembers from one thought to the next, and what it has before it as it thinks. */
#pragma once

#include "server/bots/sight.h"
#include "server/bots/survey.h"

/* What tells the levels apart. */
typedef struct {
    int reaction; /* ticks between thoughts */
    int pace;     /* the hand covers one part in this many of its remaining way each tick */
    int ideas;    /* places that it weighs for its cursor in a fight */
    int slip;     /* how far it may miss a place, in hundredths of the enemy's radius */
    int patience; /* ticks for which it will give ground */
    int k[12];
} sp_skill;

typedef enum {
    SP_ADVANCE,  /* no enemy is touched yet */
    SP_PRESS,    /* turn the most particles against the enemies that they touch */
    SP_SURROUND, /* lead the flanks round the enemy, to close on its back */
    SP_RETREAT,
    SP_HOLD, /* wait behind a gap, and fall on what comes through */
} sp_tactic;

typedef struct {
    sp_tactic tactic;
    sp_point aim; /* where the cursor should go */
    int prey;     /* a team */
    sp_gap gap;   /* while it holds one */
    int yielded;  /* ticks of its patience that it has used */
    uint32_t brave_until; /* a tick */
    uint64_t chance;
} sp_mind;

typedef struct {
    const sp_world *world;
    const sp_map *map;
    const sp_glimpse *armies; /* for each team */
    const sp_skill *skill;
    int team;
} sp_situation;

/* Of the army, if it were packed into a disc. At least 1. */
static inline int sp_army_radius(const sp_world *world, int team) {
    return (int)sp_square_root((uint64_t)world->armies[team] * 7 / 22) + 1;
}

/* Each sets the mind's tactic and aim. `sp_mind_defend` does so only if it returns true. */
bool sp_mind_defend(sp_mind *mind, const sp_situation *now);
void sp_mind_attack(sp_mind *mind, const sp_situation *now);
