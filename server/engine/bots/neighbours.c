#include "server/engine/bots/neighbours.h"

#include "server/engine/bots/map_queries.h"

typedef struct {
    int team, gap;
} neighbour;

/* The nearest so far, in order. */
typedef struct {
    int count, max;
    neighbour nearest[SP_NEAR_FOES + 1];
} shortlist;

static void offer(shortlist *list, neighbour other) {
    int i = list->count;
    for (; i && list->nearest[i - 1].gap > other.gap; i--)
        list->nearest[i] = list->nearest[i - 1];
    list->nearest[i] = other;
    list->count = sp_min(list->count + 1, list->max);
}

static void add_all(sp_team_set *set, const shortlist *list) {
    for (int i = 0; i < list->count; i++)
        sp_team_set_add(set, list->nearest[i].team);
}

sp_team_set sp_find_neighbours(const sp_glimpse *armies, const sp_world *world, int team) {
    if (world->teams <= SP_NEAR_FOES + SP_NEAR_FRIENDS) return sp_team_set_all(world->teams);
    sp_point home = armies[team].core;
    shortlist foes = {.max = SP_NEAR_FOES};
    shortlist allies = {.max = SP_NEAR_FRIENDS - 1};
    for (int other = 0; other < world->teams; other++) {
        if (other == team || !armies[other].scout_count) continue;
        sp_point core = sp_place_near(world->setup.layout->map, armies[other].core, home);
        int gap = sp_distance(home, core) - sp_disc_radius(world->armies[other]);
        offer(world->sides[other] == world->sides[team] ? &allies : &foes, (neighbour){other, gap});
    }
    sp_team_set found = sp_team_set_of(team);
    add_all(&found, &foes);
    add_all(&found, &allies);
    return found;
}
