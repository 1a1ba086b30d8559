/* Serves a public room as HTTP segments. It is one more spectator, who comes with the first request
 * and leaves five minutes after the last, so a room that nobody asks for costs nothing.
 * Viewers are seconds behind, so a broadcast that has ended outlives its room. */
#pragma once

#include "server/lobby/state.h"

/* Writes where a room's index is served, or nothing if the room is not public or its name
 * would not make a safe path. */
void sp_segment_publisher_path(const sp_room *room, char *path, size_t capacity);

/* `path` is ROOM/FILE. */
void sp_segment_publisher_page(sp_lobby *lobby, const char *path, sp_page *page);

/* These do nothing for a room that has no publisher. */
void sp_segment_publisher_show(sp_room *room, sp_packet *packet);
void sp_segment_publisher_restart(sp_room *room);
void sp_segment_publisher_offer(sp_room *room, const sp_frame_info *label, sp_packet *frame);
void sp_segment_publisher_add_demand(sp_room *room, sp_demand *demand);
void sp_segment_publisher_expire(sp_room *room);

/* Ends the room's broadcast, if it has one, and hands it to the lobby. */
void sp_segment_publisher_destroy(sp_room *room);

/* Whether somebody has asked for the room's broadcast in the last minute. */
bool sp_segment_publisher_is_watched(const sp_room *room);

/* Whether the room's broadcast has had a result for too short a time to be read. */
bool sp_segment_publisher_shows_result(const sp_room *room);

/* Frees the ended broadcasts whose time is up. Returns whether any still waits on the clock. */
bool sp_segment_publisher_update_ended(sp_lobby *lobby);
void sp_segment_publisher_free_ended(sp_lobby *lobby);

/* Whether a server that stopped now would keep the end of a broadcast from a viewer. This holds for
 * at most six seconds after the broadcasts have ended. */
bool sp_segment_publisher_has_viewers_behind(const sp_lobby *lobby);
