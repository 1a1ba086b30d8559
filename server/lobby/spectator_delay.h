/* Spectators who are delayed. All that happens in the room waits here in line, and the match is
 * played a second time for them, so nothing that they can ask for is newer than the delay allows.
 */
#pragma once

#include "server/live/delayed_source.h"
#include "server/lobby/state.h"

/* Between matches. Returns false when memory runs out. */
bool sp_gallery_set_delay(sp_room *room, int seconds);
void sp_gallery_destroy(sp_room *room);

/* Once the last match is over: gives spectators the results that they wait for, and the present. */
void sp_gallery_end_delay(sp_room *room);

sp_screen *sp_gallery_screen(sp_gallery *gallery);
sp_live *sp_gallery_live(const sp_gallery *gallery);

/* How many matches spectators have yet to see the end of. It accepts NULL. */
int sp_gallery_backlog(const sp_gallery *gallery);

/* The seconds until what happens now is shown. Just after the delay was cut, that is more. */
int sp_gallery_longest_wait(const sp_room *room);

/* Lines a packet up for the gallery's screen, if there is one. */
void sp_gallery_show(sp_room *room, sp_packet *packet);

/* The room's match starts, and writes to this feed. */
void sp_gallery_begin(sp_room *room, sp_feed *feed);

/* The room's match is over. Takes over its recording, which is listed once it has been seen. */
void sp_gallery_end(sp_room *room);

/* Notes how far the match has come, and shows what is due. */
void sp_gallery_advance(sp_room *room);
