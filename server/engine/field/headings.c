#include "server/engine/field/headings.h"

#include <stdlib.h>

enum {
    DETOUR_SHARE = 8, /* an edge is good if its detour is less than this part of its length */
    WIDEST_TURN = 48, /* from the best edge; a good edge beyond it goes another way round a wall */
};

/* Headings along single edges would herd an army into eight spokes. In the open, two or more edges
 * are about equally good, and so is every heading between them. This takes the straight line to
 * the goal if that is among them, and otherwise their mean. */
sp_heading sp_aim(const uint32_t *distances, uint32_t own, sp_leaf_id leaf, const sp_edge *edges,
                  size_t edge_count, sp_heading best, sp_point line) {
    /* Which edges are good is too random to predict, so each is written, and only those counted. */
    struct {
        int merit;
        uint32_t weight;
    } good[SP_MAX_EDGES + 1];
    int count = 0;
    for (const sp_edge *edge = edges; edge < edges + edge_count; edge++) {
        int detour = (int)(distances[edge->to] + edge->weight - own) >> 8;
        int merit = (int)(edge->weight >> 8) - DETOUR_SHARE * detour;
        good[count].merit = merit;
        good[count].weight = edge->weight;
        count += merit > 0;
    }
    int leftmost = 0;
    int rightmost = 0;
    int turns = 0;
    int merits = 1;
    for (int i = 0; i < count; i++) {
        int turn = sp_turn_between(best, sp_leaf_rank(leaf, (uint8_t)good[i].weight));
        if (abs(turn) > WIDEST_TURN) continue;
        leftmost = sp_min(leftmost, turn);
        rightmost = sp_max(rightmost, turn);
        turns += good[i].merit * turn;
        merits += good[i].merit;
    }
    int straight = sp_turn_between(best, sp_heading_of(line.x, line.y));
    return (sp_heading)(best + (straight >= leftmost && straight <= rightmost ? straight
                                                                              : turns / merits));
}

/* Whether some cells in a line are all floor with no current. */
static inline bool is_floor(const sp_map *map, int x, int y, size_t step, int count) {
    size_t first = (size_t)y * map->width + x;
    uint8_t floor = 1;
    uint8_t currents = 0;
    for (int i = 0; i < count; i++)
        floor &= map->floor[first + i * step];
    for (int i = 0; map->currents && i < count; i++)
        currents |= map->currents[first + i * step];
    return floor && !currents;
}

/* The box would otherwise wait for each of its rows in turn. Unless this is inlined first, gcc
 * finds that it has no effect and drops the call. */
static inline __attribute__((always_inline)) void prefetch_floor(const sp_map *map,
                                                                 sp_point middle) {
    enum { HALF = SP_GOAL_BOX_SIDE / 2 };
    for (int y = sp_max(middle.y - HALF, 0); y < sp_min(middle.y + HALF, map->height); y++) {
        __builtin_prefetch(&map->floor[y * map->width + sp_max(middle.x - HALF, 0)]);
        __builtin_prefetch(&map->floor[y * map->width + sp_min(middle.x + HALF, map->width) - 1]);
    }
}

/* Pushes each side of the goal's leaf outward until it meets a wall or a current. */
sp_box sp_goal_box(const sp_map *map, sp_leaf goal) {
    if (sp_map_current(map, goal.x, goal.y) != SP_NO_CURRENT)
        return (sp_box){goal.x, goal.y, goal.x, goal.y};
    prefetch_floor(map, sp_leaf_middle(goal));
    sp_box box = sp_leaf_box(goal);
    size_t down = (size_t)map->width;
    struct {
        bool left, right, top, bottom;
    } moves = {true, true, true, true};
    for (int i = 0; i < (SP_GOAL_BOX_SIDE - goal.side) / 2; i++) {
        moves.left = moves.left && is_floor(map, box.left - 1, box.top, down, box.bottom - box.top);
        moves.right = moves.right && is_floor(map, box.right, box.top, down, box.bottom - box.top);
        box.left -= moves.left;
        box.right += moves.right;
        moves.top = moves.top && is_floor(map, box.left, box.top - 1, 1, box.right - box.left);
        moves.bottom = moves.bottom && is_floor(map, box.left, box.bottom, 1, box.right - box.left);
        box.top -= moves.top;
        box.bottom += moves.bottom;
    }
    return box;
}
