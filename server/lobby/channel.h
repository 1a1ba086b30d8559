/* Shows a room to one of its audiences, and brings those who join that audience up to date. */
#pragma once

#include "server/lobby/state.h"

/* The screen that spectators see, unless they are hosts. */
sp_screen *sp_screen_of_public(sp_room *room);

/* The match that a screen shows, or NULL. */
sp_live *sp_screen_live(const sp_room *room, const sp_screen *screen);

/* Takes a Map, Timeline, Room, Result or ChatLine. A NULL packet means that memory ran out. */
void sp_screen_show(sp_room *room, sp_screen *screen, sp_packet *packet);

/* The screen's streams start again, for another match. */
void sp_screen_restart(sp_room *room, sp_screen *screen);

/* Puts a member before the screen that it should see, and briefs it if that is a change. */
void sp_screen_seat(sp_connection *member);

/* Makes a blank screen show what another does. */
void sp_screen_copy(sp_screen *to, const sp_screen *from);
void sp_screen_clear(sp_screen *screen);
