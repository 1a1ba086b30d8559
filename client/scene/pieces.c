#include "client/scene/pieces.h"

#include "client/scene/palette.h"

#include <string.h>

void sp_grounds_add(sp_grounds *grounds, sp_show_ground ground) {
    if (grounds->count == SP_MOST_GROUNDS) return;
    char(*names)[SP_EFFECT_NAME_SIZE] = grounds->names[grounds->count];
    strncpy(names[0], ground.effect ? ground.effect : "", SP_EFFECT_NAME_SIZE - 1);
    strncpy(names[1], ground.aura_effect ? ground.aura_effect : "", SP_EFFECT_NAME_SIZE - 1);
    grounds->each[grounds->count++] = ground;
}

const sp_show_ground *sp_grounds_named(sp_grounds *grounds) {
    for (int i = 0; i < grounds->count; i++) {
        grounds->each[i].effect = grounds->names[i][0];
        grounds->each[i].aura_effect = grounds->names[i][1];
    }
    return grounds->each;
}

static float between(float from, int to_cell, float progress) {
    return from + ((float)to_cell + 0.5F - from) * progress;
}

void sp_pieces_take(sp_pieces *pieces, const sp_cast *next, float progress, bool cut) {
    for (int team = 0; team < next->team_count; team++) {
        sp_shown_cursor *cursor = &pieces->cursors[team];
        const sp_show_team *goal = cut ? &next->teams[team] : &pieces->cast.teams[team];
        cursor->from_x = between(cursor->from_x, goal->cursor_x, cut ? 1 : progress);
        cursor->from_y = between(cursor->from_y, goal->cursor_y, cut ? 1 : progress);
    }
    pieces->cast = *next;
}

/* Marks keep their size as the map is zoomed. */
static float mark_size(const sp_view *view) {
    return sp_limit((float)(view->width + view->height) / 230, 5, 24);
}

/* Dark, white and the team's colour together show on any army and any floor. */
static void draw_cursor(sp_painter *painter, float x, float y, float size, uint32_t rgb, bool own) {
    sp_pixel dark = sp_ink(SP_VOID_RGB, 0.8F);
    sp_pixel white = sp_ink(0xffffff, 1);
    for (int i = 0; own && i < 8; i++) {
        float run = i % 2 ? 0 : (float)(i % 4 - 1) * size;
        float rise = i % 2 ? (float)(i % 4 - 2) * size : 0;
        sp_paint_line(painter, x + run, y + rise, x + 1.65F * run, y + 1.65F * rise,
                      (i < 4 ? 0.5F : 0.22F) * size, i < 4 ? dark : white);
    }
    sp_paint_ring(painter, x, y, 0, 1.1F * size, dark);
    sp_paint_ring(painter, x, y, 0.72F * size, 0.94F * size, own ? white : sp_ink(rgb, 1));
    sp_paint_ring(painter, x, y, 0, (own ? 0.5F : 0.3F) * size, own ? sp_ink(rgb, 1) : white);
}

void sp_pieces_draw_cursors(const sp_pieces *pieces, sp_painter *painter, const sp_view *view,
                            float progress) {
    float size = mark_size(view);
    for (int team = 0; team < pieces->cast.team_count; team++) {
        const sp_shown_cursor *cursor = &pieces->cursors[team];
        if (!pieces->cast.teams[team].army) continue;
        float x =
            sp_view_x(view, between(cursor->from_x, pieces->cast.teams[team].cursor_x, progress));
        float y =
            sp_view_y(view, between(cursor->from_y, pieces->cast.teams[team].cursor_y, progress));
        /* Of one's own, this is where the server has it, on its way to the aim. */
        draw_cursor(painter, x, y, cursor->own ? 0.45F * size : 0.85F * size, sp_team_rgb(team),
                    false);
    }
    for (int team = 0; team < pieces->cast.team_count; team++) {
        const sp_shown_cursor *cursor = &pieces->cursors[team];
        if (cursor->own && pieces->cast.teams[team].army)
            draw_cursor(painter, sp_view_x(view, cursor->aim_x), sp_view_y(view, cursor->aim_y),
                        size, sp_team_rgb(team), true);
    }
}
