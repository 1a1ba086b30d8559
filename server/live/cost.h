/* Estimates the memory and processor time that a match needs, from its settings alone. */
#pragma once

#include "server/engine/map/map.h"
#include "server/engine/world/rules.h"

typedef struct {
    int64_t cells; /* which stand for memory */
    sp_time cpu;   /* in each second of play, on the machine of docs/performance.md */
} sp_cost;

sp_cost sp_match_cost(const sp_map *map, int teams, const sp_rules *rules);

/* What `expert` bots add to that. They share their allowances, so their number does not matter. */
sp_cost sp_experts_cost(const sp_rules *rules);

/* Whether its ticks and fields are short enough for it to share threads with other matches.
 * Any other match is called costly. */
bool sp_cost_is_ordinary(sp_cost cost);

static inline sp_cost sp_cost_sum(sp_cost a, sp_cost b) {
    return (sp_cost){a.cells + b.cells, a.cpu + b.cpu};
}

/* The least that covers both. */
static inline sp_cost sp_cost_max(sp_cost a, sp_cost b) {
    return (sp_cost){a.cells > b.cells ? a.cells : b.cells, a.cpu > b.cpu ? a.cpu : b.cpu};
}

static inline bool sp_cost_fits(sp_cost cost, sp_cost limit) {
    return cost.cells <= limit.cells && cost.cpu <= limit.cpu;
}
