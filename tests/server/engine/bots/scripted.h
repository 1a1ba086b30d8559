/* Players who follow a rule and do not look at the fight, for the tests in this folder. */
#pragma once

#include "tests/server/engine/bots/duel.h"

typedef struct {
    const char *name;
    enum {
        BEYOND,   /* `amount` cells past the nearest enemy's centre, seen from its own */
        ORBIT,    /* round that centre at twice the enemy's radius, once in `amount` ticks */
        CORNER,   /* the top left */
        NEWCOMER, /* see `steer_newcomer` */
    } rule;
    int amount;
} script;

static inline int nearest_enemy(const sp_world *world, const sp_census *census, int team) {
    int nearest = team;
    int min = INT32_MAX;
    for (int other = 0; other < world->teams; other++) {
        int distance = sp_distance(census->centres[team], census->centres[other]);
        if (other == team || !census->armies[other] || distance >= min) continue;
        min = distance;
        nearest = other;
    }
    return nearest;
}

/* A newcomer does nothing for five seconds, and then points once in `amount` ticks at the nearest
 * enemy's centre, missing by up to its radius. One time in four it points at its own army instead.
 */
static inline void steer_newcomer(sp_world *world, int team, int amount) {
    if (world->tick < 300 || world->tick % amount) return;
    uint64_t chance = sp_mix(world->setup.seed) + world->tick;
    sp_census census = sp_board_census(&world->board);
    int target = sp_random(&chance, 4) ? nearest_enemy(world, &census, team) : team;
    int length = (int)sp_random(&chance, sp_army_radius(world, target));
    sp_point miss = sp_heading_vector(sp_random(&chance, 256), length);
    sp_point centre = census.centres[target];
    sp_world_steer(world, team, (sp_point){centre.x + miss.x, centre.y + miss.y});
}

static inline void steer_blindly(sp_world *world, int team, script player) {
    enum { TICKS_BETWEEN_LOOKS = 10 };
    if (world->tick % TICKS_BETWEEN_LOOKS) return;
    sp_census census = sp_board_census(&world->board);
    int enemy = nearest_enemy(world, &census, team);
    sp_point centre = census.centres[enemy];
    sp_point way = {-centre.x, -centre.y};
    if (player.rule == BEYOND)
        way = sp_heading_vector(sp_bearing(census.centres[team], centre), player.amount);
    if (player.rule == ORBIT)
        way = sp_heading_vector((sp_heading)(world->tick * 256 / player.amount),
                                2 * sp_army_radius(world, enemy));
    sp_world_steer(world, team, (sp_point){centre.x + way.x, centre.y + way.y});
}

/* Plays the script against bots in all the other seats, until it is beaten or the match ends. */
static inline sp_world_result play_script(const sp_setup *setup, script player, int seat,
                                          sp_bot_kind bots) {
    sp_lockstep game;
    sp_world *world = begin(&game, setup, bots, bots);
    sp_match_seat(game.match, seat, SP_PLAYER);
    while (world->result.ending == SP_PLAYING && world->armies[seat]) {
        if (player.rule == NEWCOMER)
            steer_newcomer(world, seat, player.amount);
        else
            steer_blindly(world, seat, player);
        play(&game, 1);
    }
    sp_world_result result = world->result;
    sp_lockstep_destroy(&game);
    return result;
}
