#include "client/render/targets.h"

#include "client/render/palette.h"

/* The disc is probed on a grid of so many steps from its middle to its rim. Every so many probes
 * across and down can have a cross. */
enum { PROBES = 9, PROBES_TO_A_CROSS = 3, DASHES = 24 };

typedef struct {
    sp_position centre; /* which may be beyond a join */
    float radius;
    uint32_t hurts;
    uint32_t rgb; /* of the rim while nobody is inside; 0 for no rim then */
} target;

static void draw_cross(sp_painter *painter, float x, float y, float size) {
    for (int i = 0; i < 4; i++) {
        float rise = i % 2 ? size : -size;
        sp_paint_line(painter, x - size, y - rise, x + size, y + rise,
                      (i < 2 ? 1.1F : 0.45F) * size,
                      i < 2 ? sp_ink(SP_VOID_RGB, 0.75F) : sp_ink(0xffffff, 1));
    }
}

/* The protocol has bits only for the first teams. A disc that hurts any of them hurts the rest. */
static bool hurts(target disc, int team) {
    return team < 32 ? disc.hurts >> team & 1 : disc.hurts;
}

/* Returns the teams that are inside and will be hurt. */
static sp_team_set mark_victims(sp_painter *painter, const sp_view *view,
                                const sp_pictures *pictures, target disc) {
    float step = disc.radius / PROBES;
    float size = fminf(0.35F * sp_view_mark_size(view), 0.6F * step * view->scale);
    sp_team_set victims = SP_NO_TEAMS;
    for (int row = -PROBES; row <= PROBES; row++) {
        for (int column = -PROBES; column <= PROBES; column++) {
            if (row * row + column * column >= PROBES * PROBES) continue;
            sp_position place = {disc.centre.x + (float)column * step,
                                 disc.centre.y + (float)row * step};
            sp_point cell = sp_wrap_fold(view->wrap, sp_position_cell(place));
            uint16_t block = sp_pictures_block(pictures, cell.x, cell.y);
            int team = sp_block_team(block) % SP_MAX_TEAMS;
            if (!block || !hurts(disc, team)) continue;
            sp_team_set_add(&victims, team);
            if (row % PROBES_TO_A_CROSS == 0 && column % PROBES_TO_A_CROSS == 0)
                draw_cross(painter, sp_view_x(view, place.x), sp_view_y(view, place.y), size);
        }
    }
    return victims;
}

static void draw_target(sp_painter *painter, const sp_view *view, const sp_frame_entities *frame,
                        const sp_pictures *pictures, target disc) {
    sp_team_set victims = mark_victims(painter, view, pictures, disc);
    if (!sp_team_set_any(victims) && !disc.rgb) return;
    float width = 0.36F * sp_view_mark_size(view);
    float radius = disc.radius * view->scale + width;
    float x = sp_view_x(view, disc.centre.x);
    float y = sp_view_y(view, disc.centre.y);
    sp_paint_ring(painter, x, y, radius - width, radius + width, sp_ink(SP_VOID_RGB, 0.7F));
    for (int dash = 0, team = -1; dash < DASHES; dash++) {
        team = sp_team_set_next(victims, team + 1);
        if (team < 0) team = sp_team_set_next(victims, 0);
        uint32_t rgb = team < 0 ? disc.rgb : frame->teams[team].colour;
        float from = 6.2831853F * (float)dash / DASHES;
        float to = from + 3.6F / DASHES;
        sp_paint_line(painter, x + radius * cosf(from), y + radius * sinf(from),
                      x + radius * cosf(to), y + radius * sinf(to), width, sp_ink(rgb, 1));
    }
}

static void draw_images(sp_painter *painter, const sp_view *view, const sp_frame_entities *frame,
                        const sp_pictures *pictures, target disc) {
    sp_position images[SP_VIEW_MAX_IMAGES];
    for (int i = sp_view_images(view, disc.centre, disc.radius, images); i--;) {
        disc.centre = images[i];
        draw_target(painter, view, frame, pictures, disc);
    }
}

void sp_targets_draw(sp_painter *painter, const sp_view *view, const sp_frame_entities *frame,
                     const sp_pictures *pictures) {
    for (int i = 0; i < frame->grounds.count; i++) {
        const sp_game_effects_ground *ground = &frame->grounds.each[i];
        if (ground->hurts)
            draw_images(painter, view, frame, pictures,
                        (target){sp_position_of_cell(ground->x, ground->y),
                                 (float)ground->radius + 0.5F, ground->hurts, 0});
    }
    for (int i = 0; i < frame->projectile_count; i++) {
        const sp_game_effects_projectile *shot = &frame->projectiles[i];
        if (shot->radius)
            draw_images(painter, view, frame, pictures,
                        (target){sp_position_of_cell(shot->to_x, shot->to_y),
                                 (float)shot->radius + 0.5F, shot->hurts,
                                 sp_power_rgb(shot->aura)});
    }
}
