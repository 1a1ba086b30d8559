/* A projectile lands at the cursor, and its aura holds for friend and foe alike. So a bot looks at
 * who is under its cursor, and keeps its shot until they are nearly all of one side. */
#include "server/engine/bots/bot.h"

enum {
    LATTICE = 4,    /* samples from the disc's centre to its edge */
    MIN_CROWD = 12, /* of the 49 in all */
    MAJORITY = 3,   /* to one */
    STEADY = 8,     /* cells that the cursor may still have to go */
    WOUNDED = SP_FULL_HEALTH * 3 / 4,
};

typedef struct {
    int friends, wounded_friends, foes;
} crowd;

static crowd count_crowd(const sp_world *world, int team, sp_point centre) {
    const sp_board *board = &world->board;
    /* Under a disc that is far larger than an army, only the middle is of interest. */
    int radius = sp_min(world->setup.rules.power_radius, 2 * sp_army_radius(world, team));
    crowd seen = {0};
    for (int row = -LATTICE; row <= LATTICE; row++) {
        for (int column = -LATTICE; column <= LATTICE; column++) {
            int x = centre.x + column * radius / LATTICE;
            int y = centre.y + row * radius / LATTICE;
            if (row * row + column * column > LATTICE * LATTICE ||
                !sp_box_holds((sp_box){0, 0, board->width, board->height}, x, y) ||
                sp_board_owner(board, x, y) == SP_EMPTY)
                continue;
            bool friendly = world->sides[sp_board_owner(board, x, y) - 1] == world->sides[team];
            seen.friends += friendly;
            seen.wounded_friends += friendly && sp_board_health(board, x, y) < WOUNDED;
            seen.foes += !friendly;
        }
    }
    return seen;
}

sp_aura sp_bot_fire(const sp_bot *bot, const sp_world *world) {
    /* It looks just before each thought, when its pointer has had the most time to come to rest. */
    if (bot->kind == SP_BOT_CHASER || world->tick + 1 != bot->next_thought ||
        !sp_powers_ready(world, bot->team))
        return SP_AURA_NONE;
    sp_point place = sp_world_cursor(world, bot->team);
    if (sp_distance(place, bot->state.aim) > STEADY) return SP_AURA_NONE;
    crowd seen = count_crowd(world, bot->team, place);
    if (seen.foes >= MIN_CROWD && seen.foes >= MAJORITY * seen.friends)
        return bot->state.stance == SP_ATTACK ? SP_AURA_HURT : SP_AURA_STUN;
    if (seen.friends >= MIN_CROWD && seen.friends >= MAJORITY * seen.foes) {
        if (seen.wounded_friends * 4 >= seen.friends) return SP_AURA_HEAL;
        if (seen.foes || bot->state.stance == SP_RETREAT) return SP_AURA_HASTE;
    }
    return SP_AURA_NONE;
}
