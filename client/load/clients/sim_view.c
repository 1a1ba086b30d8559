#include "client/load/clients/sim_view.h"

#include "common/snapshot/layer.h"

static spate_View message_of(sp_box cells) {
    return (spate_View){.x = (uint32_t)cells.left,
                        .y = (uint32_t)cells.top,
                        .width = (uint32_t)(cells.right - cells.left),
                        .height = (uint32_t)(cells.bottom - cells.top)};
}

void sp_sim_view_join(sp_sim_view *view, spate_Join *join) {
    sp_box cells = {0, 0, view->width, view->height};
    view->regions = sp_regions_of(cells, view->detail);
    join->has_view = view->width;
    join->view = message_of(cells);
}

/* Where a side of the view starts. */
static int start_round(uint32_t cursor, int side, int map_side) {
    return sp_clamp((int)sp_min64(cursor, map_side) - side / 2, 0, map_side - side);
}

void sp_sim_view_follow(sp_sim_view *view, sp_link *link, sp_time now) {
    if (!view->width || now < view->next_change || !link->frame.teams_count) return;
    int team = link->team >= 0 ? link->team : view->favourite;
    const spate_Team *followed = sp_frame_team(&link->frame, team);
    if (!followed) followed = &link->frame.teams[team % link->frame.teams_count];
    int width = sp_min(view->width, link->view.map_width);
    int height = sp_min(view->height, link->view.map_height);
    int left = start_round(followed->cursor_x, width, link->view.map_width);
    int top = start_round(followed->cursor_y, height, link->view.map_height);
    sp_box cells = {left, top, left + width, top + height};
    sp_box regions = sp_regions_of(cells, view->detail);
    if (sp_box_equals(regions, view->regions) ||
        !sp_link_send(link, &(spate_ClientMessage){.which_kind = spate_ClientMessage_set_view_tag,
                                                   .kind.set_view = message_of(cells)}))
        return;
    view->regions = regions;
    view->next_change = now + SP_SIM_VIEW_GAP;
}
