#include "server/engine/world/deathmatch.h"

#include "server/engine/world/relocate.h"

uint32_t sp_score(const sp_world *world, int team) {
    const sp_rules *rules = &world->setup.rules;
    if (!rules->respawn) return (uint32_t)world->armies[team];
    uint64_t whole_match =
        (uint64_t)world->particles * (uint64_t)(rules->time_limit * rules->tick_rate);
    uint64_t held = world->deathmatch.held[team] * SP_POINTS;
    if (!world->setup.arena.on) held *= (uint64_t)world->teams;
    return world->deathmatch.finishes[team] + (uint32_t)(held / whole_match);
}

void sp_deathmatch_tick(sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    sp_deathmatch *deathmatch = &world->deathmatch;
    sp_team_set due = SP_NO_TEAMS;
    for (int team = 0; team < world->teams; team++) {
        deathmatch->held[team] += (uint64_t)world->armies[team];
        if (world->armies[team]) continue;
        if (!deathmatch->countdowns[team]) {
            deathmatch->countdowns[team] = rules->respawn * rules->tick_rate;
        } else if (--deathmatch->countdowns[team] == 0) {
            sp_team_set_add(&due, team);
        }
    }
    SP_EACH_TEAM(team, due)
        sp_respawn_army(world, team);
}

uint64_t sp_deathmatch_hash(const sp_deathmatch *deathmatch, int teams, uint64_t hash) {
    for (int team = 0; team < teams; team++) {
        hash = sp_mix(hash ^
                      ((uint64_t)deathmatch->countdowns[team] << 32 | deathmatch->finishes[team]));
        hash = sp_mix(hash ^ deathmatch->held[team]);
    }
    return hash;
}
