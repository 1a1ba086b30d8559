#include "server/live/cost.h"

#include "server/engine/match/match.h"

enum { MAX_ORDINARY_CELLS = 400000 };
#define MAX_ORDINARY_CPU (100 * SP_MILLISECOND)

static bool is_crowd(int teams) {
    return teams > SP_MAX_LISTED_TEAMS;
}

/* Where armies cross a join, its cells are stepped again without vectors. */
static sp_time join_cost(const sp_map *map, const sp_rules *rules, int64_t particles) {
    int length =
        (rules->wrap & SP_AXIS_X ? map->height : 0) + (rules->wrap & SP_AXIS_Y ? map->width : 0);
    return sp_min64(length, particles) * 180;
}

/* In a second, if every army escapes and comes back as often as the rules let it. */
static sp_time relocation_cost(int64_t cells, int teams, const sp_rules *rules, int64_t particles) {
    sp_time every_army = particles * 40 + (is_crowd(teams) ? cells / 2 : cells * 3) * teams;
    return (rules->powers ? every_army / rules->power_cooldown : 0) +
           (rules->respawn ? every_army / rules->respawn : 0);
}

/* The factors are nanoseconds, rounded from the benchmarks. They assume a viewer at the finest
 * detail, and cursors that never rest, so that each team wants a field every second tick.
 * The fast frame rate is not counted, since viewers get it only while there is time to spare. */
sp_cost sp_match_cost(const sp_map *map, int teams, const sp_rules *rules) {
    int64_t cells = (int64_t)map->width * map->height;
    int64_t particles = (int64_t)teams * sp_army_size(map, teams, rules->particles, &(sp_error){0});
    sp_time step =
        particles * (is_crowd(teams) ? 8 : 3) / 2 + cells / 8 + join_cost(map, rules, particles);
    sp_time frame = particles * 2 + cells / 2;
    sp_time field =
        sp_wants_partial_fields(map, teams) ? 50000 + 10 * particles / teams : cells / 2;
    return (sp_cost){cells, step * rules->tick_rate +
                                frame * sp_min(rules->tick_rate, SP_FRAMES_PER_SECOND) +
                                field * teams * rules->tick_rate / 2 +
                                relocation_cost(cells, teams, rules, particles)};
}

sp_cost sp_experts_cost(const sp_rules *rules) {
    return (sp_cost){0, (sp_time)150000 * rules->tick_rate};
}

bool sp_cost_is_ordinary(sp_cost cost) {
    return sp_cost_fits(cost, (sp_cost){MAX_ORDINARY_CELLS, MAX_ORDINARY_CPU});
}
