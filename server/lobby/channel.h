/* Shows a room to one of its audiences, and brings those who join that audience up to date. */
#pragma once

#include "server/lobby/state.h"

/* The screen that spectators see, unless they are hosts. */
sp_channel *sp_channel_of_public(sp_room *room);

/* The match that a screen shows, or NULL. */
sp_live_match *sp_channel_live(const sp_room *room, const sp_channel *screen);

/* Takes a Map, Timeline, Room, Result or ChatLine. A NULL packet means that memory ran out. */
void sp_channel_show(sp_room *room, sp_channel *screen, sp_packet *packet);

/* The screen's streams start again, for another match. */
void sp_channel_restart(sp_room *room, sp_channel *screen);

/* Puts a member before the screen that it should see, and briefs it if that is a change. */
void sp_channel_seat(sp_connection *member);

/* Makes a blank screen show what another does. */
void sp_channel_copy(sp_channel *to, const sp_channel *from);
void sp_channel_clear(sp_channel *screen);
