#include "client/session/view_request.h"

#include "common/base/box.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MIN_GAP (50 * SP_MILLISECOND)

/* A view that would only save bytes waits so long. The old one is often wanted again, and a region
 * that comes back costs a keyframe. */
#define SETTLING_TIME (400 * SP_MILLISECOND)

#define LEAD_SECONDS 0.2F /* about a round trip and a frame on a poor link */
#define SPEED_LAG 0.1F    /* seconds */
#define MARGIN 4.0F       /* cells, for a pan that has only just begun */

sp_view_request *sp_view_request_create(const sp_room_model *room) {
    sp_view_request *request = calloc(1, sizeof *request);
    if (request) request->room = room;
    return request;
}

/* Also turns NaN into `low`. */
static float within(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

/* A jump is no pan, and gives no lead. */
static float track(float *middle, float *speed, float place, float seconds) {
    float moved = place - *middle;
    *middle = place;
    if (fabsf(moved) < SP_VIEW_GRID)
        *speed += (moved - *speed * seconds) / (seconds + SPEED_LAG);
    else
        *speed = 0;
    return within(*speed * LEAD_SECONDS, -SP_VIEW_GRID, SP_VIEW_GRID);
}

static void choose_span(float from, float to, float lead, int side, int32_t *start,
                        int32_t *length) {
    int first = (int)within(from + fminf(lead, 0) - MARGIN, 0, (float)(side - 1));
    int last = (int)within(to + fmaxf(lead, 0) + MARGIN, (float)first, (float)(side - 1));
    *start = first / SP_VIEW_GRID * SP_VIEW_GRID;
    *length = sp_min((last / SP_VIEW_GRID + 1) * SP_VIEW_GRID, side) - *start;
}

static sp_box cells_of(const sp_requested_view *view, const sp_room_model *room) {
    if (!view->width) return (sp_box){0, 0, room->map_width, room->map_height};
    return (sp_box){view->x, view->y, view->x + view->width, view->y + view->height};
}

/* Whether the screen would show something coarser than it could, if the old view were kept. */
static bool is_urgent(const sp_view_request *request, const sp_requested_view *wanted,
                      float scale) {
    sp_box had = cells_of(&request->sent, request->room);
    return !sp_box_contains(had, cells_of(wanted, request->room)) ||
           scale * (float)(had.right - had.left) > 1.1F * (float)request->sent.pixels_across;
}

const sp_requested_view *sp_view_request_update(sp_view_request *request, float left, float top,
                                                float right, float bottom, float scale,
                                                sp_time now) {
    const sp_room_model *room = request->room;
    if (room->map_width < 1 || room->map_height < 1) return NULL;
    float seconds = within((float)(now - request->updated_at) / SP_SECOND, 0, 1);
    request->updated_at = now;
    float lead_x = track(&request->middle_x, &request->speed_x, (left + right) / 2, seconds);
    float lead_y = track(&request->middle_y, &request->speed_y, (top + bottom) / 2, seconds);

    sp_requested_view wanted;
    choose_span(left, right, lead_x, room->map_width, &wanted.x, &wanted.width);
    choose_span(top, bottom, lead_y, room->map_height, &wanted.y, &wanted.height);
    wanted.pixels_across = (int32_t)within((float)wanted.width * scale + 0.5F, 1, 1 << 24);
    /* A view outlasts the map, and this way it is also the whole of the next. */
    if (wanted.width == room->map_width && wanted.height == room->map_height)
        wanted.width = wanted.height = 0;

    if (memcmp(&wanted, &request->sent, sizeof wanted) == 0) {
        request->differs_since = now;
        return NULL;
    }
    if (now - request->sent_at < MIN_GAP ||
        (now - request->differs_since < SETTLING_TIME && !is_urgent(request, &wanted, scale)))
        return NULL;
    request->sent = wanted;
    request->sent_at = request->differs_since = now;
    return &request->sent;
}
