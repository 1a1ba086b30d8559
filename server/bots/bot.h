/* Bots. A bot sees what a player sees, and all it does is choose a target for its cursor.
 * Bots are as pure as the world: the same match gets the same targets. */
#pragma once

#include "server/sim/world.h"

typedef enum { SP_BOT_CHASER } sp_bot_kind;

/* Who takes an open seat, or stands in for a player, unless the host says otherwise. */
#define SP_USUAL_BOT "chaser"

/* Indexed by `sp_bot_kind`, and ended by NULL. */
extern const char *const SP_BOT_NAMES[];

/* What the bots of one match have made out of the board. They share it, as it is dear to make. */
typedef struct {
    sp_census census;
    uint32_t next_look; /* the tick at which it is next brought up to date */
} sp_sight;

/* Looks at the board again if the last look is old. A sight starts zeroed. */
void sp_sight_refresh(sp_sight *sight, const sp_world *world);

typedef struct {
    sp_bot_kind kind;
    int team;
    sp_point hand; /* where it holds its cursor, in subcells */
} sp_bot;

sp_bot sp_bot_take_seat(sp_bot_kind kind, const sp_world *world, int team);

/* The bot's input for the coming tick. */
sp_point sp_bot_steer(sp_bot *bot, const sp_world *world, sp_sight *sight);
