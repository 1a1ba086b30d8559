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
    return sp_position_of_cell(team->cursor_x, team->cursor_y);
}

sp_position sp_entities_cursor(const sp_entities *entities, int team, float progress) {
    sp_position from = entities->cursors[team].from;
    sp_position to = cell_of_cursor(&entities->frame.teams[team]);
    return (sp_position){from.x + (to.x - from.x) * progress, from.y + (to.y - from.y) * progress};
}

void sp_entities_take(sp_entities *entities, const sp_frame_entities *next, sp_wrap wrap,
                      float progress, bool cut) {
    for (int team = 0; team < next->team_count; team++) {
        sp_position to = cell_of_cursor(&next->teams[team]);
        bool jumps =
            cut || sp_game_effects_team_jumped(&entities->frame.teams[team], &next->teams[team]);
        entities->cursors[team].from =
            jumps ? to : sp_position_near(wrap, sp_entities_cursor(entities, team, progress), to);
    }
    entities->frame = *next;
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

/* A ring round it tells of a power that is acting on its army, even with the effects off. */
static void draw_images(sp_painter *painter, const sp_view *view, sp_position place, float size,
                        const sp_game_effects_team *team, bool own) {
    sp_position images[SP_VIEW_MAX_IMAGES];
    for (int i = sp_view_images(view, place, 0, images); i--;) {
        float x = sp_view_x(view, images[i].x);
        float y = sp_view_y(view, images[i].y);
        if (team->power) {
            sp_paint_ring(painter, x, y, 1.8F * size, 2.5F * size, sp_ink(SP_VOID_RGB, 0.7F));
            sp_paint_ring(painter, x, y, 2 * size, 2.3F * size,
                          sp_ink(sp_power_rgb(team->power), 1));
        }
        draw_cursor(painter, x, y, size, team->colour, own);
    }
}

/* A crowd's cursors would hide its armies, so they shrink with the map, and then are left out. */
static float others_size(const sp_entities *entities, const sp_view *view) {
    float size = sp_view_mark_size(view);
    if (!entities->frame.crowded) return 0.85F * size;
    return view->scale < 1 ? 0 : fminf(0.6F * size, 3 * view->scale);
}

void sp_entities_draw_cursors(const sp_entities *entities, sp_painter *painter, const sp_view *view,
                              float progress) {
    float size = sp_view_mark_size(view);
    const sp_game_effects_team *teams = entities->frame.teams;
    float others = others_size(entities, view);
    for (int team = 0; team < entities->frame.team_count; team++) {
        /* Of one's own, this is where the server has it, on its way to the aim. */
        float drawn = sp_team_set_has(entities->own, team) ? 0.45F * size : others;
        if (teams[team].army && drawn > 0)
            draw_images(painter, view, sp_entities_cursor(entities, team, progress), drawn,
                        &teams[team], false);
    }
    SP_EACH_TEAM(team, entities->own)
        if (teams[team].army)
            draw_images(painter, view, entities->cursors[team].aim, size, &teams[team], true);
}
