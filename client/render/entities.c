#include "client/render/entities.h"

#include "client/render/palette.h"

#include <string.h>

void sp_grounds_add(sp_grounds *grounds, sp_game_effects_ground ground) {
    if (grounds->count == SP_GAME_EFFECTS_MAX_GROUNDS) return;
    char(*names)[SP_EFFECT_WORD_BYTES] = grounds->names[grounds->count];
    strncpy(names[0], ground.effect ? ground.effect : "", SP_EFFECT_WORD_BYTES - 1);
    strncpy(names[1], ground.aura_effect ? ground.aura_effect : "", SP_EFFECT_WORD_BYTES - 1);
    grounds->each[grounds->count++] = ground;
}

const sp_game_effects_ground *sp_grounds_named(sp_grounds *grounds) {
    for (int i = 0; i < grounds->count; i++) {
        grounds->each[i].effect = grounds->names[i][0];
        grounds->each[i].aura_effect = grounds->names[i][1];
    }
    return grounds->each;
}

static sp_position cell_of_cursor(const sp_game_effects_team *team) {
    return (sp_position){(float)team->cursor_x + 0.5F, (float)team->cursor_y + 0.5F};
}

sp_position sp_entities_cursor(const sp_entities *entities, int team, float progress) {
    sp_position from = entities->cursors[team].from;
    sp_position to = cell_of_cursor(&entities->frame.teams[team]);
    return (sp_position){from.x + (to.x - from.x) * progress, from.y + (to.y - from.y) * progress};
}

void sp_entities_take(sp_entities *entities, const sp_frame_entities *next, float progress,
                      bool cut) {
    for (int team = 0; team < next->team_count; team++)
        entities->cursors[team].from =
            cut ? cell_of_cursor(&next->teams[team]) : sp_entities_cursor(entities, team, progress);
    entities->frame = *next;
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

void sp_entities_draw_cursors(const sp_entities *entities, sp_painter *painter, const sp_view *view,
                              float progress) {
    float size = mark_size(view);
    for (int team = 0; team < entities->frame.team_count; team++) {
        const sp_shown_cursor *cursor = &entities->cursors[team];
        if (!entities->frame.teams[team].army) continue;
        sp_position place = sp_entities_cursor(entities, team, progress);
        /* Of one's own, this is where the server has it, on its way to the aim. */
        draw_cursor(painter, sp_view_x(view, place.x), sp_view_y(view, place.y),
                    cursor->own ? 0.45F * size : 0.85F * size, sp_team_rgb(team), false);
    }
    for (int team = 0; team < entities->frame.team_count; team++) {
        const sp_shown_cursor *cursor = &entities->cursors[team];
        if (cursor->own && entities->frame.teams[team].army)
            draw_cursor(painter, sp_view_x(view, cursor->aim.x), sp_view_y(view, cursor->aim.y),
                        size, sp_team_rgb(team), true);
    }
}
