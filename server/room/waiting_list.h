/* The members who wait for a seat in an arena, in order. One who drops out keeps the place for as
 * long as a seat would be kept. */
#pragma once

#include "server/room/internal.h"

enum { SP_MAX_KEPT_PLACES = 512 }; /* beyond these, a newcomer ends that of the first to drop out */

/* Each does nothing if that is so already. */
void sp_waiting_list_add(sp_member *member);
void sp_waiting_list_remove(sp_member *member);

/* If one address holds more than half of the seats, its members go behind all others. Adding a
 * member does this too. */
void sp_waiting_list_let_others_pass(sp_room *room);

/* The first who is not away, or NULL. */
sp_member *sp_waiting_list_next(const sp_room *room);

/* Tells newcomers their places, and the others theirs at most once a second. */
void sp_waiting_list_send_places(sp_room *room);
