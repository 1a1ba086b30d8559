#include "server/engine/world/powers.h"

#include "server/engine/world/relocate.h"

#include <string.h>

/* Ids start above those of a map's own discs. */
enum { FIRST_ID = SP_MAX_DISCS + 1 };

bool sp_powers_ready(const sp_world *world, int team) {
    return world->setup.rules.powers && world->armies[team] && !world->powers.cooldowns[team];
}

void sp_powers_fire(sp_world *world, int team, sp_power power) {
    if (power != SP_POWER_NONE && sp_powers_ready(world, team))
        world->powers.triggers[team] = power;
}

sp_active_power sp_powers_active(const sp_world *world, int team) {
    const sp_rules *rules = &world->setup.rules;
    int shielded = world->setup.arena.on ? sp_arena_shield_ticks(world, team) : 0;
    if (shielded) return (sp_active_power){SP_POWER_SHIELD, shielded};
    sp_power power = world->powers.boosts[team];
    if (power == SP_POWER_NONE) return (sp_active_power){SP_POWER_NONE, 0};
    int cooldown = rules->power_cooldown * rules->tick_rate;
    int ticks = sp_divide_up(rules->power_time * rules->tick_rate * sp_boost_of(power).time, 100);
    int left = sp_min(ticks, cooldown) - (cooldown - world->powers.cooldowns[team]);
    return left > 0 ? (sp_active_power){power, left} : (sp_active_power){SP_POWER_NONE, 0};
}

sp_strength sp_powers_strength(const sp_world *world, int team) {
    sp_strength trait = SP_TRAITS[world->setup.traits[team]];
    sp_power power = sp_powers_active(world, team).power;
    if (power == SP_POWER_NONE) return trait;
    sp_strength boost = sp_boost_of(power).strength;
    return (sp_strength){trait.attack * boost.attack / 100, trait.toughness * boost.toughness / 100,
                         trait.speed * boost.speed / 100};
}

sp_team_set sp_powers_victims(const sp_world *world, sp_aura aura) {
    sp_team_set victims = SP_NO_TEAMS;
    if (!sp_aura_harms(aura)) return victims;
    for (int team = 0; team < world->teams; team++)
        if (aura != SP_AURA_HURT || sp_powers_active(world, team).power != SP_POWER_SHIELD)
            sp_team_set_add(&victims, team);
    return victims;
}

static void repaint(sp_world *world, const sp_ground_effect *changed) {
    sp_ground_repaint(&world->ground, changed, world->powers.effects, world->powers.effect_count);
}

static void end_oldest_effect(sp_world *world) {
    sp_powers *powers = &world->powers;
    sp_ground_effect ended = powers->effects[0];
    memmove(powers->effects, powers->effects + 1, (size_t)--powers->effect_count * sizeof ended);
    repaint(world, &ended);
}

static void land(sp_world *world, const sp_projectile *projectile) {
    const sp_rules *rules = &world->setup.rules;
    sp_powers *powers = &world->powers;
    if (powers->effect_count == SP_MAX_GROUND_EFFECTS) end_oldest_effect(world);
    sp_ground_effect *effect = &powers->effects[powers->effect_count++];
    *effect = (sp_ground_effect){.id = projectile->id,
                                 .centre = projectile->to,
                                 .radius = rules->power_radius,
                                 .aura = projectile->aura,
                                 .ticks_left = rules->power_time * rules->tick_rate};
    repaint(world, effect);
}

static void launch(sp_world *world, int team, sp_point from) {
    const sp_rules *rules = &world->setup.rules;
    sp_powers *powers = &world->powers;
    sp_point to = sp_cell_of(world->cursors[team].position);
    sp_point way = sp_wrap_offset(world->board.wrap, from, to);
    int length = (int)sp_square_root((uint64_t)(way.x * way.x + way.y * way.y));
    int ticks = sp_clamp(length * rules->tick_rate / SP_PROJECTILE_SPEED,
                         sp_divide_up(rules->tick_rate, 4), rules->tick_rate);
    powers->projectiles[team] =
        (sp_projectile){FIRST_ID + powers->last_id++, powers->shots[team], from, to, ticks, ticks};
    powers->boosts[team] = SP_POWER_NONE;
}

static void boost(sp_world *world, int team) {
    world->powers.boosts[team] = world->powers.shots[team];
    world->powers.projectiles[team] = (sp_projectile){0};
    if (world->powers.shots[team] == SP_POWER_ESCAPE) sp_relocate_army(world, team);
}

void sp_powers_tick(sp_world *world) {
    sp_powers *powers = &world->powers;
    for (int i = 0; i < powers->effect_count; i++)
        powers->effects[i].ticks_left--;
    while (powers->effect_count && powers->effects[0].ticks_left <= 0) /* all last equally long */
        end_oldest_effect(world);

    sp_census census = {0};
    for (int team = 0; team < world->teams; team++) {
        sp_projectile *projectile = &powers->projectiles[team];
        if (projectile->ticks_left && --projectile->ticks_left == 0) land(world, projectile);
        powers->cooldowns[team] -= powers->cooldowns[team] > 0;
        powers->shots[team] = powers->triggers[team];
        powers->triggers[team] = SP_AURA_NONE;
        if (powers->shots[team] == SP_AURA_NONE) continue;
        powers->cooldowns[team] = world->setup.rules.power_cooldown * world->setup.rules.tick_rate;
        if (powers->shots[team] >= SP_POWER_RAGE) {
            boost(world, team);
            continue;
        }
        if (!census.armies[team]) census = sp_board_census(&world->board);
        launch(world, team, census.centres[team]);
    }
}

static uint64_t mix_in(uint64_t hash, sp_point place, sp_aura aura, int ticks) {
    hash = sp_mix(hash ^ ((uint64_t)place.x << 32 | (uint64_t)place.y));
    return sp_mix(hash ^ ((uint64_t)aura << 32 | (uint64_t)ticks));
}

uint64_t sp_powers_hash(const sp_world *world, uint64_t hash) {
    const sp_powers *powers = &world->powers;
    for (int team = 0; team < world->teams; team++) {
        const sp_projectile *projectile = &powers->projectiles[team];
        hash = sp_mix(hash ^ (uint64_t)powers->cooldowns[team]);
        if (powers->boosts[team]) hash = sp_mix(hash ^ (uint64_t)powers->boosts[team]);
        if (projectile->ticks_left)
            hash = mix_in(hash, projectile->to, projectile->aura, projectile->ticks_left);
    }
    for (const sp_ground_effect *effect = powers->effects;
         effect < powers->effects + powers->effect_count; effect++)
        hash = mix_in(hash, effect->centre, effect->aura, effect->ticks_left);
    return hash;
}
