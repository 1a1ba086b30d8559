#include "server/stream/focus.h"

enum { GRID = 32 };  /* cells */
enum { MARGIN = 3 }; /* squares of that; the army of a cursor this near a view may be in it */

sp_focus sp_focus_on(sp_box view, sp_point map_size) {
    sp_box cells = {sp_max(view.left / GRID - MARGIN, 0) * GRID,
                    sp_max(view.top / GRID - MARGIN, 0) * GRID,
                    sp_min((sp_divide_up(view.right, GRID) + MARGIN) * GRID, map_size.x),
                    sp_min((sp_divide_up(view.bottom, GRID) + MARGIN) * GRID, map_size.y)};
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

static bool is_near(sp_box cells, uint32_t x, uint32_t y, uint32_t radius) {
    int reach = (int)radius;
    sp_box disc = {(int)x - reach, (int)y - reach, (int)x + reach + 1, (int)y + reach + 1};
    return sp_box_size(sp_box_overlap(cells, disc)) > 0;
}

static void drop_distant_powers(spate_Frame *frame, sp_box cells) {
    pb_size_t kept = 0;
    for (int i = 0; i < frame->projectiles_count; i++) {
        const spate_Projectile *flying = &frame->projectiles[i];
        if (is_near(cells, flying->from_x, flying->from_y, 0) ||
            is_near(cells, flying->to_x, flying->to_y, flying->radius))
            frame->projectiles[kept++] = *flying;
    }
    frame->projectiles_count = kept;
    kept = 0;
    for (int i = 0; i < frame->ground_effects_count; i++) {
        const spate_GroundEffect *effect = &frame->ground_effects[i];
        if (is_near(cells, effect->x, effect->y, effect->radius))
            frame->ground_effects[kept++] = *effect;
    }
    frame->ground_effects_count = kept;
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
    if (frame->team_count) drop_distant_powers(frame, focus.cells);
    if (frame->has_standings) name_standings(&frame->standings, &named);
    return named;
}
