/* A picture that a room's host sends in parts, and the map that it becomes. It is decoded off the
 * lobby's thread. Matches hold the map, so it lives until its last holder, on any thread, lets go.
 */
#pragma once

#include "server/lobby/state.h"

/* Takes a part, whose name it may clean. */
bool sp_upload_receive(sp_connection *sender, spate_Upload *part, sp_error *error);

/* Puts a finished upload to use, and drops one that has stalled. */
void sp_upload_review(sp_room *room);
void sp_upload_cancel(sp_room *room);

const sp_named_map *sp_upload_map(const sp_upload *upload);
sp_upload *sp_upload_retain(sp_upload *upload); /* both accept NULL */
void sp_upload_release(sp_upload *upload);
