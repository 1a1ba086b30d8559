/* When a bot uses each power.
 *
 * A projectile lands at the cursor, and its aura holds for friend and foe alike. So a bot looks at
 * who is under its cursor, and keeps its shot until they are nearly all of one side. */
#include "server/engine/bots/bot.h"
#include "server/engine/bots/encirclement.h"

enum {
    LATTICE = 4,    /* samples from the disc's centre to its edge */
    MIN_CROWD = 12, /* of the 49 in all */
    MAJORITY = 3,   /* to one */
    STEADY = 8,     /* cells that the cursor may still have to go */
    SURROUNDED = 7, /* slices that the enemy has won */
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
            sp_point cell =
                sp_fold(world->setup.layout->map, (sp_point){centre.x + column * radius / LATTICE,
                                                             centre.y + row * radius / LATTICE});
            int x = cell.x;
            int y = cell.y;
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

static bool knows(const sp_skill *skill, sp_power power) {
    return skill->powers >> power & 1;
}

static bool is_far_behind(const sp_world *world, int team, int prey) {
    return world->armies[team] * 3 < world->armies[prey] * 2;
}

/* An army that attacks soon runs into its own disc, so a stun only serves to gain time. */
static sp_power choose_throw(const sp_bot *bot, const sp_world *world, crowd seen) {
    const sp_skill *skill = &bot->skill;
    sp_stance stance = bot->state.stance;
    if (seen.foes >= MIN_CROWD && seen.foes >= MAJORITY * seen.friends) {
        if (stance != SP_ATTACK && knows(skill, SP_AURA_STUN)) return SP_AURA_STUN;
        if (knows(skill, SP_AURA_HURT)) return SP_AURA_HURT;
        if (is_far_behind(world, bot->team, bot->state.prey) && knows(skill, SP_AURA_STUN))
            return SP_AURA_STUN;
    }
    if (seen.foes >= MIN_CROWD && seen.foes >= 2 * seen.friends && knows(skill, SP_AURA_SLOW))
        return SP_AURA_SLOW;
    if (seen.friends >= MIN_CROWD && seen.friends >= MAJORITY * seen.foes) {
        if (seen.wounded_friends * 4 >= seen.friends && knows(skill, SP_AURA_HEAL))
            return SP_AURA_HEAL;
        if ((seen.foes || stance == SP_RETREAT) && knows(skill, SP_AURA_HASTE))
            return SP_AURA_HASTE;
    }
    return SP_POWER_NONE;
}

static bool is_trapped(const sp_bot_state *state, const sp_situation *now) {
    return is_far_behind(now->world, now->team, state->prey) &&
           sp_encirclement_measure(&now->armies[state->prey], &now->armies[now->team]).won_count >=
               SURROUNDED;
}

/* Rage and the shield count for most on a long front. Speed is for getting round or away. */
sp_power sp_bot_choose_boost(const sp_bot_state *state, const sp_situation *now) {
    const sp_world *world = now->world;
    const sp_skill *skill = now->skill;
    if (!sp_powers_ready(world, now->team)) return SP_POWER_NONE;
    int front = now->armies[now->team].front;
    int radius = sp_army_radius(world, now->team);
    bool losing = world->armies[now->team] < state->last_army;
    if (losing && knows(skill, SP_POWER_ESCAPE) && is_trapped(state, now)) return SP_POWER_ESCAPE;
    if (front > 4 * radius) {
        sp_power power = losing ? SP_POWER_SHIELD : SP_POWER_RAGE;
        if (knows(skill, power)) return power;
    }
    bool racing = state->stance == SP_RETREAT || (!losing && front > 2 * radius);
    return racing && knows(skill, SP_POWER_SPRINT) ? SP_POWER_SPRINT : SP_POWER_NONE;
}

sp_power sp_bot_fire(const sp_bot *bot, const sp_world *world) {
    if (bot->kind == SP_BOT_CHASER || !sp_powers_ready(world, bot->team)) return SP_POWER_NONE;
    if (bot->state.power != SP_POWER_NONE) return bot->state.power;
    /* It looks just before each thought, when its pointer has had the most time to come to rest. */
    if (world->tick + 1 != bot->next_thought) return SP_POWER_NONE;
    sp_point place = sp_world_cursor(world, bot->team);
    if (sp_distance(place, sp_place_near(world->setup.layout->map, bot->state.aim, place)) > STEADY)
        return SP_POWER_NONE;
    return choose_throw(bot, world, count_crowd(world, bot->team, place));
}
