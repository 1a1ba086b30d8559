/* A match on a map of 12 by 8 regions, for the tests of views and frame rates. */
#pragma once

#include "tests/support/maps.h"
#include "tests/support/party.h"

enum { WIDTH = 768, HEIGHT = 512, REGIONS = 12 * 8, OVERVIEW_REGIONS = 2 };

typedef struct {
    rig *world;
    sp_metrics metrics;
    client *host; /* plays team 0 and has no pictures; bots play the other three */
} large_match;

static inline sp_time stopped_clock(void) {
    return 0;
}

/* Change `match->world->config`, and then call `start_large_match`. */
static inline void create_large_match(large_match *match) {
    rig *world = create_gentle_rig(4, 3);
    *match = (large_match){world, {.clock = stopped_clock}};
    sp_named_map *map = &world->catalog.maps[world->catalog.count++];
    *map = (sp_named_map){.name = "plain", .map = make_map(MAP_PILLARS, WIDTH, HEIGHT)};
    world->config.main.settings.map = map;
    world->config.main.settings.rules.particles = 80000;
    world->config.limits.idle_time = 1000 * SP_SECOND;
    world->services.metrics = &match->metrics;
}

static inline void start_large_match(large_match *match) {
    rig_start(match->world);
    match->host = JOIN(match->world, "Host", .play = true, .detail = spate_DETAIL_NONE);
    begin_match(match->host);
}

static inline rig *open_large_match(large_match *match) {
    create_large_match(match);
    start_large_match(match);
    return match->world;
}

static inline int frames_in_a_second(client *viewer) {
    int before = viewer->frames;
    rig_run(viewer->owner, 1000);
    return viewer->frames - before;
}
