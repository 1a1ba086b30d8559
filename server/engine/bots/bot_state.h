/* What a bot keeps from one decision to the next, and what it is given to make each decision. */
#pragma once

#include "server/engine/bots/map_queries.h"
#include "server/engine/bots/neighbours.h"

/* All that tells the levels apart. */
typedef struct {
    int reaction;  /* ticks between thoughts, on average */
    int stroke;    /* each tick the pointer covers one part in this many of the way that is left */
    int ideas;     /* places that it weighs in a fight; with none it only charges */
    int warm_up;   /* ticks of a match after which it is always cunning, and less often before */
    int patience;  /* ticks for which it will give ground, and then for which it will not */
    bool timid;    /* whether it breaks off any fight that it is not losing */
    bool searches; /* whether it weighs places by their true fields */
    uint32_t powers; /* a bit for each `sp_power` that it uses */
} sp_skill;

typedef enum { SP_ATTACK, SP_RETREAT, SP_HOLD } sp_stance;

typedef struct {
    sp_stance stance;
    sp_point aim; /* where the cursor should go: a place while it thinks, and a cell between */
    int prey;     /* a team */
    sp_gap gap;   /* while it holds one */
    int yielded;  /* ticks of its patience that it has used */
    uint32_t brave_until;         /* a tick */
    uint32_t next_progress_check; /* a tick; it then checks for a deadlock */
    int checked_army;             /* its size at the last check */
    uint32_t feint_until;         /* a tick */
    sp_power power;               /* for its own army, that a thought in this tick called for */
    int last_army;                /* its size at the last thought */
    sp_team_set neighbours;       /* see `sp_find_neighbours` */
    uint32_t next_neighbours;     /* the tick from which it finds them again */
    uint64_t chance;

    /* Only for a bot that searches: */
    int sweep;               /* the angle by which its aim last went round the prey, clockwise */
    int room;                /* to manoeuvre, of late: see passage.c */
    uint32_t engaged_until;  /* a tick before which it trusts that its front is still there */
    uint32_t next_lookahead; /* a tick */
} sp_bot_state;

typedef struct {
    const sp_world *world;
    const sp_map *map;
    const sp_glimpse *armies; /* by team, unfolded; only the neighbours' are of use */
    sp_team_set neighbours;
    const sp_skill *skill;
    int team;
    sp_trial_fields *trials;
} sp_situation;

static inline bool sp_is_foe(const sp_situation *now, int team) {
    return now->armies[team].scout_count && now->world->sides[team] != now->world->sides[now->team];
}

/* Of the army, if it were packed into a disc. At least 1. */
static inline int sp_army_radius(const sp_world *world, int team) {
    return sp_disc_radius(world->armies[team]);
}

/* Each sets the state's stance and aim. `sp_bot_defend` does so only if it returns true. */
bool sp_bot_defend(sp_bot_state *state, const sp_situation *now);
void sp_bot_attack(sp_bot_state *state, const sp_situation *now);

/* `aim`, or a place to go to first if harmful ground lies on the way to the prey. */
sp_point sp_bot_detour(const sp_bot_state *state, const sp_situation *now, sp_point aim);

/* The expert's: a cell whose field is worth solving, and the best place among those solved. */
sp_point sp_search_propose(sp_bot_state *state, const sp_situation *now);
sp_point sp_search_choose(sp_bot_state *state, const sp_situation *now);

/* The power for its own army that the situation calls for, or SP_POWER_NONE. */
sp_power sp_bot_choose_boost(const sp_bot_state *state, const sp_situation *now);

/* The chaser keeps no state but its pointer. This moves that, in subcells, for one tick. */
sp_point sp_chaser_move(sp_point pointer, const sp_world *world, const sp_census *census, int team);
