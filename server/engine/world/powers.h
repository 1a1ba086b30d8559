/* Powers. A team throws a projectile from its army's centre to its cursor, where it leaves a ground
 * effect, or it uses a power on its own army. The rules give the cooldown, the radius and the time;
 * without `powers` nobody throws. */
#pragma once

#include "server/engine/step/ground.h"
#include "server/engine/world/strengths.h"

enum {
    SP_MAX_GROUND_EFFECTS = 64, /* one more ends the oldest */
    SP_PROJECTILE_SPEED = 240,  /* cells a second, or faster if it would take over a second */
};

/* It is in flight while it has ticks left. */
typedef struct {
    uint32_t id;
    sp_aura aura;
    sp_point from, to; /* it flies the short way */
    int ticks, ticks_left;
} sp_projectile;

typedef struct {
    sp_power triggers[SP_MAX_TEAMS]; /* what each team means to use in the coming tick */
    sp_power shots[SP_MAX_TEAMS];    /* what it used in the last */
    int cooldowns[SP_MAX_TEAMS];     /* ticks until it may use another */
    sp_power boosts[SP_MAX_TEAMS];   /* the last that it used, if that was on its own army */
    sp_projectile projectiles[SP_MAX_TEAMS]; /* no flight outlasts a cooldown, so one for each */
    uint32_t last_id;
    int effect_count;
    sp_ground_effect effects[SP_MAX_GROUND_EFFECTS]; /* oldest first */
} sp_powers;

struct sp_world;

/* Whether a throw in the coming tick would happen. */
bool sp_powers_ready(const struct sp_world *world, int team);

/* Uses a power in the coming tick, if the team is ready. SP_POWER_NONE does nothing. */
void sp_powers_fire(struct sp_world *world, int team, sp_power power);

/* The power that is acting on a team's own army. It never outlasts the cooldown. */
typedef struct {
    sp_power power; /* or SP_POWER_NONE */
    int ticks_left;
} sp_active_power;
sp_active_power sp_powers_active(const struct sp_world *world, int team);

/* That of the team's trait and active power together. */
sp_strength sp_powers_strength(const struct sp_world *world, int team);

/* The teams whose particles a disc of this aura would harm now, the thrower's too. */
sp_team_set sp_powers_victims(const struct sp_world *world, sp_aura aura);

/* The world's part: effects run out, projectiles land, and teams use their powers. */
void sp_powers_tick(struct sp_world *world);

/* Mixes the state of the powers into a hash. */
uint64_t sp_powers_hash(const struct sp_world *world, uint64_t hash);
