#include "tests/support/maps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The tests have rules of their own, so they need only the engine, and outlast a change of default.
 */
static const sp_rules RULES = {.attack = 12,
                               .glancing_attack = 2,
                               .healing = 3,
                               .converted_health = 64,
                               .advantage = 12,
                               .cursor_speed = 360,
                               .tick_rate = 60,
                               .time_limit = 300,
                               .power_cooldown = 10,
                               .power_radius = 22,
                               .power_time = 4};

static void check(bool done, const sp_error *error) {
    if (done) return;
    fprintf(stderr, "a test's map: %s\n", error->text);
    abort();
}

static bool is_pillar(int x, int y, int width, int height) {
    int across = abs(2 * x - (width - 1)) % 64 - 32;
    int down = abs(2 * y - (height - 1)) % 64 - 32;
    return across * across + down * down < 14 * 14;
}

/* Each room opens either upward or to the left, which leaves one way between any two. */
static bool is_maze_wall(int x, int y) {
    enum { PITCH = 12, THICKNESS = 2 };
    int column = x / PITCH;
    int row = y / PITCH;
    bool opens_up = row && (!column || sp_mix((uint64_t)row * 1000 + column) % 2);
    return (y % PITCH < THICKNESS && !(opens_up && x % PITCH >= THICKNESS)) ||
           (x % PITCH < THICKNESS && (opens_up || !column));
}

static bool is_corridor_wall(int x, int y, int width, int height) {
    if (x < width / 3 || x >= width - width / 3) return false;
    int top = height / 4;
    int bottom = height - top;
    return !((y == top && x <= width / 2) || (y == bottom && x >= width / 2) ||
             (x == width / 2 && y >= top && y <= bottom));
}

static bool is_wall(map_kind kind, int x, int y, int width, int height) {
    switch (kind) {
    case MAP_PILLARS: return is_pillar(x, y, width, height);
    case MAP_MAZE: return is_maze_wall(x, y);
    case MAP_CORRIDOR: return is_corridor_wall(x, y, width, height);
    case MAP_PINCHED:
        return x < width / 2 ? (x + y) % 16 == 0 && y % 24 > 3
                             : (x + 16 * height - y) % 16 == 0 && y % 24 > 3;
    case MAP_RUBBLE: return sp_mix((uint64_t)y * 5000 + x) % 5 == 0;
    default: return false;
    }
}

sp_map make_map(map_kind kind, int width, int height) {
    sp_error error = {"out of memory"};
    sp_map map = {.width = width, .height = height, .floor = malloc((size_t)width * height)};
    check(map.floor, &error);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            map.floor[y * width + x] = x > 0 && !is_wall(kind, x, y, width, height);
    check(sp_map_trim(&map, true, &(sp_trimmings){0}, &error), &error);
    return map;
}

void lay_current(sp_map *map, sp_box box, int direction) {
    if (!map->currents) map->currents = calloc((size_t)map->width, (size_t)map->height);
    check(map->currents, &(sp_error){"out of memory"});
    for (int cell = 0; cell < map->width * map->height; cell++)
        if (map->floor[cell] && sp_box_holds(box, cell % map->width, cell / map->width))
            map->currents[cell] = (uint8_t)(direction + 1);
}

void lay_random_currents(sp_map *map, uint64_t *chance) {
    for (int i = 0; i < 5; i++) {
        sp_point middle = random_floor(map, chance);
        int across = (int)sp_random(chance, 20);
        int down = (int)sp_random(chance, 20);
        lay_current(map,
                    (sp_box){middle.x - across, middle.y - down, middle.x + across + 1,
                             middle.y + down + 1},
                    (int)sp_random(chance, SP_DIRECTIONS));
    }
}

sp_joins random_joins(uint64_t *chance) {
    uint8_t joined = (uint8_t)sp_random(chance, SP_BOTH_AXES + 1);
    return (sp_joins){joined, (uint8_t)(joined & sp_random(chance, SP_BOTH_AXES + 1))};
}

void open_ground(ground *place, map_kind kind, int width, int height, int teams) {
    place->map = make_map(kind, width, height);
    prepare_ground(place, teams);
}

void prepare_ground(ground *place, int teams) {
    sp_error error;
    place->setup = (sp_setup){.layout = sp_layout_create(&place->map, teams, INT32_MAX, &error),
                              .rules = RULES,
                              .seed = 1};
    check(place->setup.layout, &error);
    place->setup.rules.wrap = place->map.joins.joined;
    place->setup.rules.wrap_mirror = place->map.joins.mirrored;
}

void close_ground(ground *place) {
    sp_layout_release(place->setup.layout);
    sp_map_destroy(&place->map);
}

sp_world *make_world(const sp_setup *setup) {
    sp_error error;
    sp_world *world = sp_world_create(setup, &error);
    check(world, &error);
    return world;
}

void clear_world(sp_world *world) {
    for (int y = 0; y < world->board.height; y++) {
        for (int x = 0; x < world->board.width; x++)
            sp_board_put(&world->board, x, y, SP_EMPTY, 0);
        world->board.occupied[y] = 0;
    }
    memset(world->armies, 0, sizeof world->armies);
}

void put_particle(sp_world *world, int team, int x, int y, int health) {
    uint8_t old = sp_board_owner(&world->board, x, y);
    if (old != SP_EMPTY) world->armies[old - 1]--;
    sp_board_put(&world->board, x, y, (uint8_t)(team + 1), (uint8_t)health);
    world->armies[team]++;
    sp_world_note_placement(world);
}

void put_cursor(sp_world *world, int team, sp_point cell) {
    sp_world_steer(world, team, cell);
    world->cursors[team].position = world->cursors[team].target;
}

void renew_fields(sp_world *world) {
    for (int team = 0; team < world->teams; team++)
        if (sp_world_goal(world, team) != world->followed[team])
            sp_world_follow(world, team, sp_world_goal(world, team));
}

sp_point random_floor(const sp_map *map, uint64_t *chance) {
    for (;;) {
        int cell = (int)sp_random(chance, (uint32_t)(map->width * map->height));
        if (map->floor[cell]) return (sp_point){cell % map->width, cell / map->width};
    }
}
