#include "server/engine/world/deathmatch.h"

#include "server/engine/world/world.h"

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
