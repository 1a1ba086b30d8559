/* Decides what part of the map a client asks the server for, and when it says so.
 *
 * It asks for what is on the screen and for what a pan is about to bring there, rounded out to the
 * regions that pictures are cut into. So most moves need no message. */
#pragma once

#include "client/session/room_model.h"

enum { SP_VIEW_GRID = 64 }; /* cells: the side of the finest regions */

/* The members of the protocol's `View`, in its order. */
typedef struct {
    int32_t x, y, width, height, pixels_across;
} sp_requested_view;

/* Starts zeroed but for `room`. */
typedef struct {
    const sp_room_model *room;
    /* ---------- */
    sp_requested_view sent;
    sp_time sent_at, updated_at;
    sp_time differs_since; /* since when another view has been wanted */
    float middle_x, middle_y;
    float speed_x, speed_y; /* cells a second */
} sp_view_request;

/* For the page. Returns NULL or memory to `free`. */
sp_view_request *sp_view_request_create(const sp_room_model *room);

/* Call it for each picture, with the screen's edges in cells and its pixels to a cell. Returns the
 * view to send now, or NULL. It gives at most 20 a second, and in the end always the newest. A
 * new connection's `Join` should have the last that was given. */
const sp_requested_view *sp_view_request_update(sp_view_request *request, float left, float top,
                                                float right, float bottom, float scale,
                                                sp_time now);
