/* Bots. A bot sees what a player sees, and all it does is choose a target for its cursor.
 * Bots are as pure as the world: the same match gets the same targets. They allocate nothing. */
#pragma once

#include "server/engine/bots/bot_state.h"

/* The protocol lists the kinds in this order, which is not that of their strength. */
typedef enum {
    SP_BOT_CHASER,
    SP_BOT_EASY,
    SP_BOT_NORMAL,
    SP_BOT_HARD,
    SP_BOT_EXPERT,
    SP_BOT_BEGINNER,
    SP_BOT_KINDS,
} sp_bot_kind;

typedef struct {
    sp_bot_kind kind;
    int team;
    sp_point pointer; /* like a mouse pointer: its cursor's target, in subcells */
    sp_skill skill;
    sp_bot_state state;
    uint32_t next_thought; /* a tick */
    uint32_t next_steer;   /* the tick in which it steers next, unless its army is beaten */
} sp_bot;

sp_bot sp_bot_take_seat(sp_bot_kind kind, const sp_world *world, int team);

/* The bot's input for the coming tick. */
sp_point sp_bot_steer(sp_bot *bot, const sp_world *world, sp_perception *perception);

/* The power that the bot uses in the coming tick, or SP_POWER_NONE. Ask after `sp_bot_steer`.
 * The chaser uses none. */
sp_power sp_bot_fire(const sp_bot *bot, const sp_world *world);
