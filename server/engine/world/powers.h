/* Powers. A team throws a projectile from its army's centre to its cursor, where it leaves a ground
 * effect. The rules give the cooldown, the radius and the time; without `powers` nobody throws. */
#pragma once

#include "server/engine/step/ground.h"

enum {
    SP_MAX_GROUND_EFFECTS = 64, /* one more ends the oldest */
    SP_PROJECTILE_SPEED = 240,  /* cells a second, or faster if it would take over a second */
};

/* It is in flight while it has ticks left. */
typedef struct {
    uint32_t id;
    sp_aura aura;
    sp_point from, to;
    int ticks, ticks_left;
} sp_projectile;

typedef struct {
    sp_aura triggers[SP_MAX_TEAMS];          /* what each team means to throw in the coming tick */
    sp_aura shots[SP_MAX_TEAMS];             /* what it threw in the last */
    int cooldowns[SP_MAX_TEAMS];             /* ticks until it may throw again */
    sp_projectile projectiles[SP_MAX_TEAMS]; /* no flight outlasts a cooldown, so one for each */
    uint32_t last_id;
    int effect_count;
    sp_ground_effect effects[SP_MAX_GROUND_EFFECTS]; /* oldest first */
} sp_powers;

struct sp_world;

/* Whether a throw in the coming tick would happen. */
bool sp_powers_ready(const struct sp_world *world, int team);

/* Throws in the coming tick, if the team is ready. SP_AURA_NONE does nothing. */
void sp_powers_fire(struct sp_world *world, int team, sp_aura aura);

/* The world's part: effects run out, projectiles land, and teams throw. */
void sp_powers_tick(struct sp_world *world);

/* Mixes the state of the powers into a hash. */
uint64_t sp_powers_hash(const sp_powers *powers, int teams, uint64_t hash);
