#include "server/stream/focus.h"

enum { GRID = 32 }; /* cells; the army of a cursor this near a view may be in it */

sp_focus sp_focus_on(sp_box view, sp_point map_size) {
    sp_box cells = {sp_max(view.left / GRID - 1, 0) * GRID, sp_max(view.top / GRID - 1, 0) * GRID,
                    sp_min((sp_divide_up(view.right, GRID) + 1) * GRID, map_size.x),
                    sp_min((sp_divide_up(view.bottom, GRID) + 1) * GRID, map_size.y)};
    return (sp_focus){cells, sp_box_size(cells) < map_size.x * map_size.y};
}

static bool is_listed(const spate_Frame *frame, int number, sp_focus focus) {
    const spate_Team *team = &frame->teams[number];
    return !frame->team_count || number + 1 == focus.own ||
           (team->army && sp_box_holds(focus.cells, (int)team->cursor_x, (int)team->cursor_y));
}

int sp_focus_count(const spate_Frame *frame, sp_focus focus) {
    int count = 0;
    for (int number = 0; number < frame->teams_count; number++)
        count += is_listed(frame, number, focus);
    return count;
}

static void name_standings(const spate_Standings *standings, sp_team_set *named) {
    for (int i = 0; i < standings->leaders_count; i++)
        sp_team_set_add(named, (int)standings->leaders[i].team);
    for (int i = 0; i < standings->takeovers_count; i++) {
        sp_team_set_add(named, (int)standings->takeovers[i].winner);
        sp_team_set_add(named, (int)standings->takeovers[i].loser);
    }
}

sp_team_set sp_focus_apply(spate_Frame *frame, sp_focus focus) {
    sp_team_set named = SP_NO_TEAMS;
    pb_size_t listed = 0;
    for (int number = 0; number < frame->teams_count; number++) {
        if (!is_listed(frame, number, focus)) continue;
        spate_Team *team = &frame->teams[listed++];
        *team = frame->teams[number];
        if (frame->team_count) team->team = (uint32_t)number;
        if (number + 1 != focus.own) {
            team->rank = team->taken_by = 0;
            if (frame->team_count) team->sequence = 0;
        }
        if (team->taken_by) sp_team_set_add(&named, (int)team->taken_by - 1);
        sp_team_set_add(&named, number);
    }
    frame->teams_count = listed;
    if (frame->has_standings) name_standings(&frame->standings, &named);
    return named;
}
