#include "tests/support/any_match.h"

/* The order in which C evaluates an initializer is open, so each draw is a statement. */
static void draw_rules(sp_rules *rules, int floor_cells, uint64_t *chance) {
    *rules = (sp_rules){.cursor_speed = 90,
                        .tick_rate = 10,
                        .time_limit = 60,
                        .wrap = rules->wrap,
                        .wrap_mirror = rules->wrap_mirror};
    rules->particles = floor_cells * (3 + (int)sp_random(chance, 85)) / 100;
    rules->attack = 1 + (int)sp_random(chance, 255);
    rules->glancing_attack = (int)sp_random(chance, 3) * 20;
    rules->healing = (int)sp_random(chance, 3) * 5;
    rules->converted_health = 1 + (int)sp_random(chance, 255);
    rules->advantage = (int)sp_random(chance, 1000);
    rules->pace = (int)sp_random(chance, 3) * 50;
    rules->respawn = (int)sp_random(chance, 3);
    rules->powers = (int)sp_random(chance, 2);
    rules->power_cooldown = 1 + (int)sp_random(chance, 3);
    rules->power_radius = 2 + (int)sp_random(chance, 60);
    rules->power_time = 1 + (int)sp_random(chance, 6);
}

void open_any_match(ground *place, uint64_t seed) {
    uint64_t chance = sp_mix(seed);
    int width = 64 + (int)sp_random(&chance, 100);
    int height = 64 + (int)sp_random(&chance, 10);
    sp_map *map = &place->map;
    *map = make_map(seed % MAP_KINDS, width, height);
    map->joins = random_joins(&chance);
    if (sp_random(&chance, 2)) lay_random_currents(map, &chance);
    int most_teams =
        sp_min(map->floor_cells / SP_MIN_FLOOR_PER_TEAM, seed % 4 ? 6 : SP_MAX_LISTED_TEAMS);
    map->start_count = 2 + (int)sp_random(&chance, (uint32_t)most_teams - 1);
    for (int team = 0; team < map->start_count; team++)
        map->starts[team] = random_floor(map, &chance);
    prepare_ground(place, map->start_count);

    sp_setup *setup = &place->setup;
    setup->seed = seed;
    draw_rules(&setup->rules, map->floor_cells, &chance);
    bool equals = sp_random(&chance, 4) == 0;
    for (int team = 1; team < map->start_count && !equals; team++) {
        setup->alliances[team] = (uint8_t)sp_random(&chance, 5);
        setup->traits[team] = (uint8_t)sp_random(&chance, SP_TRAIT_KINDS);
        setup->handicaps[team] = (uint8_t)(sp_random(&chance, 3) * SP_MAX_HANDICAP / 2);
    }
}

void open_any_crowd(ground *place, uint64_t seed) {
    uint64_t chance = sp_mix(seed);
    int teams = seed % 4 ? 2 + (int)sp_random(&chance, SP_MAX_TEAMS - 1) : SP_MAX_TEAMS;
    if (seed % 4 == 1) teams = 2 + teams % 8;
    int side = 64 + (int)sp_square_root((uint64_t)teams * SP_MIN_FLOOR_PER_TEAM);
    place->map = make_map(teams < 40 ? MAP_RUBBLE : MAP_OPEN, side + 30, side);
    place->map.joins = random_joins(&chance);
    if (sp_random(&chance, 3) == 0) lay_random_currents(&place->map, &chance);
    prepare_ground(place, teams);

    sp_setup *setup = &place->setup;
    setup->seed = seed;
    draw_rules(&setup->rules, place->map.floor_cells, &chance);
    if (seed % 5 == 4) setup->rules.particles = 6 * teams;
    setup->arena.on = seed % 3;
    setup->arena.sides = setup->arena.on && sp_random(&chance, 2) ? 2 + (int)(seed % 7) : 0;
    setup->rules.respawn = sp_max(setup->rules.respawn, setup->arena.on);
    uint32_t thirds = sp_random(&chance, 4);
    bool equals = sp_random(&chance, 2);
    for (int team = 0; team < teams; team++) {
        if (sp_random(&chance, 3) < thirds) sp_team_set_add(&setup->arena.starters, team);
        if (equals) continue;
        setup->alliances[team] = (uint8_t)sp_random(&chance, 40);
        setup->traits[team] = (uint8_t)sp_random(&chance, SP_TRAIT_KINDS);
    }
}

/* Teams mostly go for another's centre, so that armies are beaten, and sometimes anywhere. */
void play_any_tick(sp_world *world, const sp_parallel *parallel) {
    uint64_t chance = sp_mix(world->setup.seed) + world->tick;
    sp_census census = sp_board_census(&world->board);
    for (int team = 0; team < world->teams; team++) {
        if (world->setup.arena.on && sp_random(&chance, 15) == 0)
            sp_arena_ask(world, team, (sp_arena_request)sp_random(&chance, SP_ARENA_REQUESTS));
        if (sp_random(&chance, 10) == 0)
            sp_powers_fire(world, team, (sp_power)sp_random(&chance, SP_POWER_KINDS));
        if (sp_random(&chance, 12)) continue;
        int other = (int)sp_random(&chance, (uint32_t)world->teams);
        bool chase = other != team && world->armies[other];
        sp_world_steer(world, team,
                       chase ? census.centres[other]
                             : random_floor(world->setup.layout->map, &chance));
    }
    if (world->tick % (world->teams > SP_MAX_LISTED_TEAMS ? 25 : 6) == 0) renew_fields(world);
    sp_world_tick(world, parallel);
}

uint64_t hash_any_match(sp_setup setup, sp_simd simd, const sp_parallel *parallel, int ticks) {
    setup.simd = simd;
    sp_world *world = make_world(&setup);
    uint64_t hash = 0;
    while (ticks--) {
        play_any_tick(world, parallel);
        hash = sp_mix(hash ^ sp_world_hash(world));
    }
    sp_world_destroy(world);
    return hash;
}
