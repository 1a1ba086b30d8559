/* A match that is over keeps its result back for a moment, so that it can say whether it was
 * stored. The room keeps the match until then. */
#pragma once

#include "server/room/internal.h"

/* Declares the result if that has not been done, as `sp_result_declare` does. Returns whether it
 * should now be published. */
bool sp_result_hold_update(sp_room *room, const sp_match *match);

/* Publishes the result, and gives those who may open a private recording its signed name. */
void sp_result_hold_publish(sp_room *room);
