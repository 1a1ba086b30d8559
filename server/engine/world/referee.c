#include "server/engine/world/referee.h"

#include <stdlib.h>

typedef struct {
    int sizes[SP_MAX_TEAMS]; /* by side */
    int largest, runner_up;
} side_sizes;

static side_sizes rank_sides(const sp_world *world) {
    side_sizes table = {0};
    for (int team = 0; team < world->teams; team++)
        table.sizes[world->sides[team]] += world->armies[team];
    for (int side = 0; side < world->teams; side++) {
        table.runner_up = sp_max(table.runner_up, sp_min(table.largest, table.sizes[side]));
        table.largest = sp_max(table.largest, table.sizes[side]);
    }
    return table;
}

/* A boost of 1000 doubles a hit, and one of -1000 halves it. A hit never fades to nothing. */
static uint8_t boosted(int hit, int64_t boost) {
    int64_t factor = 1000 + llabs(boost);
    int64_t force =
        boost >= 0 ? (hit * factor + 500) / 1000 : (hit * INT64_C(1000) + factor / 2) / factor;
    return (uint8_t)sp_clamp((int)force, hit > 0, UINT8_MAX);
}

/* A side's lead over its largest rival runs from -1 to 1. Its boost is that lead, times the
 * minutes played, times the rule. */
void sp_update_attack(sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    side_sizes table = rank_sides(world);
    int64_t full_boost =
        (int64_t)rules->advantage * 10 * world->tick / (rules->tick_rate * INT64_C(60));
    for (int team = 0; team < world->teams; team++) {
        int own = table.sizes[world->sides[team]];
        int rival = own == table.largest ? table.runner_up : table.largest;
        int64_t boost = full_boost * (own - rival) / sp_max(own + rival, 1);
        world->params[team].frontal_hit = boosted(rules->attack, boost);
        world->params[team].glancing_hit = boosted(rules->glancing_attack, boost);
    }
}

sp_world_result sp_referee_judge(const sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    side_sizes table = rank_sides(world);
    sp_world_result result = {SP_WON, 0};
    if (table.runner_up > 0) {
        if (world->tick < (uint32_t)(rules->time_limit * rules->tick_rate))
            return (sp_world_result){SP_PLAYING, 0};
        result.ending = table.runner_up == table.largest ? SP_TIED : SP_WON_ON_TIME;
    }
    for (int team = 0; team < world->teams; team++)
        if (table.sizes[world->sides[team]] == table.largest) result.winners |= 1U << team;
    return result;
}
