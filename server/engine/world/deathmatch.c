#include "server/engine/world/deathmatch.h"

#include "server/engine/world/relocate.h"

uint32_t sp_score(const sp_world *world, int team) {
    const sp_rules *rules = &world->setup.rules;
    if (!rules->respawn) return (uint32_t)world->armies[team];
    uint64_t particles = 0;
    for (int other = 0; other < world->teams; other++)
        particles += (uint64_t)world->armies[other];
    uint64_t whole_match = particles * (uint64_t)(rules->time_limit * rules->tick_rate);
    uint64_t held = world->deathmatch.held[team] * SP_POINTS * (uint64_t)world->teams;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a world always has particles */
    return world->deathmatch.finishes[team] + (uint32_t)(held / whole_match);
}

/* The points go to those who converted the army's last particles, in proportion. */
static void reward_finish(sp_world *world, int beaten) {
    const sp_board *before = &world->spare_board;
    uint64_t taken[SP_MAX_TEAMS + 1] = {0}; /* by owner */
    uint64_t total = 0;
    for (sp_point first = {0, 0}; sp_board_next_span(before, (uint8_t)(beaten + 1), &first);) {
        for (int x = first.x; x < first.x + SP_SPAN; x++) {
            if (sp_board_owner(before, x, first.y) != beaten + 1) continue;
            taken[sp_board_owner(&world->board, x, first.y)]++;
            total++;
        }
    }
    for (int team = 0; total && team < world->teams; team++)
        world->deathmatch.finishes[team] += (uint32_t)(SP_POINTS * taken[team + 1] / total);
}

void sp_deathmatch_tick(sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    sp_deathmatch *deathmatch = &world->deathmatch;
    sp_team_set due = SP_NO_TEAMS;
    for (int team = 0; team < world->teams; team++) {
        deathmatch->held[team] += (uint64_t)world->armies[team];
        if (world->armies[team]) continue;
        if (!deathmatch->countdowns[team]) {
            reward_finish(world, team);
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
