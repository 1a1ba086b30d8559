/* Spectators who are delayed. All that happens in the room waits here in line, and the match is
 * played a second time for them, so nothing that they can ask for is newer than the delay allows.
 */
#pragma once

#include "server/live/delayed_source.h"
#include "server/lobby/state.h"

/* Between matches. Returns false when memory runs out. */
bool sp_spectator_delay_set_delay(sp_room *room, int seconds);
void sp_spectator_delay_destroy(sp_room *room);

/* Once the last match is over: gives spectators the results that they wait for, and the present. */
void sp_spectator_delay_end_delay(sp_room *room);

sp_channel *sp_spectator_delay_screen(sp_spectator_delay *gallery);
sp_live_match *sp_spectator_delay_live(const sp_spectator_delay *gallery);

/* How many matches spectators have yet to see the end of. It accepts NULL. */
int sp_spectator_delay_backlog(const sp_spectator_delay *gallery);

/* The seconds until what happens now is shown. Just after the delay was cut, that is more. */
int sp_spectator_delay_longest_wait(const sp_room *room);

/* Lines a packet up for the gallery's screen, if there is one. */
void sp_spectator_delay_show(sp_room *room, sp_packet *packet);

/* The room's match starts, and writes to this feed. */
void sp_spectator_delay_begin(sp_room *room, sp_delayed_source *feed);

/* The room's match is over. Takes over its recording, which is listed once it has been seen. */
void sp_spectator_delay_end(sp_room *room);

/* Notes how far the match has come, and shows what is due. */
void sp_spectator_delay_advance(sp_room *room);
