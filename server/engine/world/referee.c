#include "server/engine/world/referee.h"

#include <stdlib.h>
#include <string.h>

/* By side: a sum over its teams. */
typedef struct {
    int64_t sums[SP_MAX_TEAMS];
    int64_t largest, runner_up;
} ranking;

static void rank_sides(const sp_world *world, bool by_score, ranking *table) {
    table->largest = table->runner_up = 0;
    memset(table->sums, 0, (size_t)sp_max(world->teams, SP_MAX_SIDES) * sizeof *table->sums);
    for (int team = 0; team < world->teams; team++)
        table->sums[world->sides[team]] +=
            by_score ? sp_score(world, team) : (uint32_t)world->armies[team];
    for (int side = 0; by_score && side < world->setup.arena.sides; side++)
        table->sums[side] += world->arena.banked[side];
    for (int side = 0; side < world->teams; side++) {
        table->runner_up = sp_max64(table->runner_up, sp_min64(table->largest, table->sums[side]));
        table->largest = sp_max64(table->largest, table->sums[side]);
    }
}

/* A boost of 1000 doubles a hit, and one of -1000 halves it. A hit never fades to nothing. */
static uint8_t boosted(int hit, int64_t boost) {
    int64_t factor = 1000 + llabs(boost);
    int64_t force =
        boost >= 0 ? (hit * factor + 500) / 1000 : (hit * INT64_C(1000) + factor / 2) / factor;
    return (uint8_t)sp_clamp((int)force, hit > 0, UINT8_MAX);
}

/* Hits are small numbers, so they are rounded up in just enough ticks to make the mean exact. */
static uint8_t scaled_hit(uint8_t hit, int percent, int rounding) {
    return (uint8_t)sp_min((hit * percent + rounding) / 100, UINT8_MAX);
}

static uint8_t factor_of(int numerator, int denominator) {
    return (uint8_t)sp_min((SP_UNSCALED * numerator + denominator / 2) / denominator, UINT8_MAX);
}

static void apply_strength(sp_team_params *params, sp_strength strength, int rounding) {
    params->frontal_hit = scaled_hit(params->frontal_hit, strength.attack, rounding);
    params->glancing_hit = scaled_hit(params->glancing_hit, strength.attack, rounding);
    params->vulnerability = factor_of(100, strength.toughness);
    params->speed = factor_of(strength.speed, 100);
}

/* A side's lead over its largest rival runs from -1 to 1. Its boost is that lead, times the
 * minutes played, times the rule. */
void sp_update_strengths(sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    ranking table;
    rank_sides(world, false, &table);
    int rounding = (int)(sp_mix(world->tick) % 100);
    int64_t full_boost =
        (int64_t)rules->advantage * 10 * world->tick / (rules->tick_rate * INT64_C(60));
    for (int team = 0; team < world->teams; team++) {
        int64_t own = table.sums[world->sides[team]];
        int64_t rival = own == table.largest ? table.runner_up : table.largest;
        int64_t boost = full_boost * (own - rival) / sp_max64(own + rival, 1);
        world->params[team].frontal_hit = boosted(rules->attack, boost);
        world->params[team].glancing_hit = boosted(rules->glancing_attack, boost);
        apply_strength(&world->params[team], sp_powers_strength(world, team), rounding);
    }
}

/* Whether two sides still have a part in the match. */
static bool is_contested(const sp_world *world) {
    int first_side = -1;
    for (int team = 0; team < world->teams; team++) {
        if (!world->armies[team] && !world->setup.rules.respawn) continue;
        if (first_side < 0) first_side = world->sides[team];
        if (world->sides[team] != first_side) return true;
    }
    return false;
}

static bool is_vacant(const sp_world *world, int team) {
    return world->setup.arena.on && world->arena.slots[team].state == SP_SLOT_VACANT;
}

sp_world_result sp_referee_judge(const sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    bool contested = world->setup.arena.on || is_contested(world);
    if (contested && world->tick < (uint32_t)(rules->time_limit * rules->tick_rate))
        return (sp_world_result){.ending = SP_PLAYING};
    ranking table;
    rank_sides(world, true, &table);
    sp_world_result result = {.ending = SP_WON};
    if (contested) result.ending = table.runner_up == table.largest ? SP_TIED : SP_WON_ON_TIME;
    for (int team = 0; team < world->teams; team++)
        if (table.sums[world->sides[team]] == table.largest && !is_vacant(world, team))
            sp_team_set_add(&result.winners, team);
    return result;
}
