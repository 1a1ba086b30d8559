#include "tests/golden/golden.h"

#include "server/engine/bots/bot.h"
#include "tests/support/any_match.h"

#include <stdlib.h>

static const struct {
    map_kind kind;
    int width, height, teams, alliances, advantage, ticks, powers;
} MATCHES[] = {
    {MAP_PILLARS, 200, 90, 4, 0, 1000, 300},
    {MAP_PINCHED, 128, 70, 5, 2, -1000, 200},
    {MAP_RUBBLE, 131, 101, 32, 7, 100, 100},
    {MAP_PILLARS, 150, 70, 6, 0, 100, 260, 1},
};

static uint64_t play(const sp_setup *setup, int ticks, const sp_parallel *parallel) {
    sp_world *world = make_world(setup);
    sp_perception perception = {0};
    sp_bot bots[SP_MAX_TEAMS];
    for (int team = 0; team < world->teams; team++)
        bots[team] = sp_bot_take_seat(SP_BOT_CHASER, world, team);
    uint64_t hash = 0;
    for (int tick = 0; tick < ticks; tick++) {
        for (int team = 0; team < world->teams; team++)
            sp_world_steer(world, team, sp_bot_steer(&bots[team], world, &perception));
        sp_powers_fire(world, tick % world->teams, 1 + tick % (SP_AURA_KINDS - 1));
        if (tick % 10 == 0) renew_fields(world);
        sp_world_tick(world, parallel);
        hash = sp_mix(hash ^ sp_world_hash(world));
    }
    if (world->armies[0] == world->armies[1])
        abort(); /* nobody fought, so the hash proves little */
    sp_world_destroy(world);
    return hash;
}

uint64_t golden_hash(sp_simd simd, const sp_parallel *parallel) {
    uint64_t hash = 0;
    for (int i = 0; i < SP_COUNT(MATCHES); i++) {
        ground place;
        open_ground(&place, MATCHES[i].kind, MATCHES[i].width, MATCHES[i].height, MATCHES[i].teams);
        uint64_t chance = 1; /* how starts are chosen is no part of the rules */
        for (int team = 0; team < MATCHES[i].teams; team++)
            place.setup.layout->starts[team] = random_floor(&place.map, &chance);
        place.setup.simd = simd;
        place.setup.rules_version = 1;
        place.setup.rules = (sp_rules){.particles = place.map.floor_cells / 2,
                                       .attack = 24,
                                       .glancing_attack = 2,
                                       .healing = 3,
                                       .converted_health = 64,
                                       .advantage = MATCHES[i].advantage,
                                       .cursor_speed = 360,
                                       .tick_rate = 60,
                                       .time_limit = 300,
                                       .powers = MATCHES[i].powers,
                                       .power_cooldown = 1,
                                       .power_radius = 14,
                                       .power_time = 2};
        for (int team = 0; MATCHES[i].alliances && team < MATCHES[i].teams; team++)
            place.setup.alliances[team] = (uint8_t)(team % (MATCHES[i].alliances + 1));
        hash = sp_mix(hash ^ play(&place.setup, MATCHES[i].ticks, parallel));
        close_ground(&place);
    }
    return hash;
}

uint64_t second_golden_hash(sp_simd simd, const sp_parallel *parallel) {
    static const uint64_t SEEDS[] = {20, 28, 32, 37}; /* between them they use every mechanic */
    uint64_t hash = 0;
    for (int i = 0; i < SP_COUNT(SEEDS); i++) {
        ground place;
        open_any_match(&place, SEEDS[i]);
        place.setup.rules_version = 1;
        hash = sp_mix(hash ^ hash_any_match(place.setup, simd, parallel, 150));
        close_ground(&place);
    }
    return hash;
}
