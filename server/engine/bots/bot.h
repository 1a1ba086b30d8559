/* Bots. A bot sees what a player sees, and all it does is choose a target for its cursor.
 * Bots are as pure as the world: the same match gets the same targets. They allocate nothing. */
#pragma once

#include "server/engine/bots/bot_state.h"

typedef enum { SP_BOT_CHASER, SP_BOT_EASY, SP_BOT_NORMAL, SP_BOT_HARD } sp_bot_kind;

/* Who takes an open seat, or stands in for a player, unless the host says otherwise. */
#define SP_DEFAULT_BOT "normal"

/* Indexed by `sp_bot_kind`, and ended by NULL. */
extern const char *const SP_BOT_NAMES[];

/* What every screen calls a bot's team, such as "Hard bot 2". */
void sp_bot_name_team(sp_bot_kind kind, int team, char *name, size_t capacity);

typedef struct {
    sp_bot_kind kind;
    int team;
    sp_point hand; /* where it holds its cursor, in subcells */
    sp_skill skill;
    sp_bot_state mind;
    uint32_t next_thought; /* a tick */
} sp_bot;

sp_bot sp_bot_take_seat(sp_bot_kind kind, const sp_world *world, int team);

/* The bot's input for the coming tick. */
sp_point sp_bot_steer(sp_bot *bot, const sp_world *world, sp_perception *sight);

/* What the bot throws in the coming tick, or SP_AURA_NONE. Ask after `sp_bot_steer`.
 * The chaser never throws. */
sp_aura sp_bot_fire(const sp_bot *bot, const sp_world *world);
