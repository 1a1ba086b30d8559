#include "client/render/minimap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WALL_SAMPLES = 4 }; /* a side, for each pixel */

void sp_minimap_reset(sp_minimap *minimap) {
    free(minimap->walls);
    minimap->walls = minimap->pixels = NULL;
    minimap->width = minimap->height = 0;
}

sp_area sp_minimap_area(const sp_minimap *minimap, const sp_view *view) {
    /* However it was asked for, it leaves most of the screen to the match. */
    int longer = sp_max(sp_max(view->map_width, view->map_height), 1);
    float scale =
        fminf((float)sp_min(minimap->side, SP_MINIMAP_MAX_SIDE) / (float)longer, 0.4F * view->fit);
    int width = (int)((float)view->map_width * scale + 0.5F);
    int height = (int)((float)view->map_height * scale + 0.5F);
    if (minimap->hidden || view->zoom < 1.01F || width < 1 || height < 1) return (sp_area){0};
    int inset = 1 + sp_max(width, height) / 20;
    int left = minimap->at_left ? view->margins.left + inset
                                : view->width - view->margins.right - inset - width;
    int top = view->margins.top + inset;
    if (left < 0 || left + width > view->width || top + height > view->height) return (sp_area){0};
    return (sp_area){left, top, left + width, top + height};
}

/* The cell in the middle of one of so many equal parts of a side. */
static int cell_of(int part, int parts, int cells) {
    return (2 * part + 1) * cells / (2 * parts);
}

static bool draw_walls(sp_minimap *self, const sp_minimap_source *source, int width, int height) {
    const sp_view *view = source->view;
    sp_minimap_reset(self);
    self->walls = malloc(2 * (size_t)width * height * sizeof *self->walls);
    if (!self->walls) return false;
    self->pixels = self->walls + width * height;
    self->width = width;
    self->height = height;
    self->stale = true;
    for (int i = 0; i < width * height; i++) {
        int open = 0;
        for (int j = 0; j < WALL_SAMPLES * WALL_SAMPLES; j++) {
            int x = cell_of(i % width * WALL_SAMPLES + j % WALL_SAMPLES, width * WALL_SAMPLES,
                            view->map_width);
            int y = cell_of(i / width * WALL_SAMPLES + j / WALL_SAMPLES, height * WALL_SAMPLES,
                            view->map_height);
            open += source->floor[y * view->map_width + x] != 0;
        }
        self->walls[i] = sp_blend(sp_opaque(SP_WALL_RGB), sp_opaque(SP_PANEL_RGB),
                                  256 * open / (WALL_SAMPLES * WALL_SAMPLES));
    }
    return true;
}

static void draw_armies(sp_minimap *self, const sp_minimap_source *source) {
    static const int STRENGTHS[SP_DENSITIES] = {0, 140, 190, 220, 230};
    const sp_picture *picture = source->picture;
    memcpy(self->pixels, self->walls, (size_t)self->width * self->height * sizeof *self->pixels);
    self->stale = false;
    if (!picture->blocks) return;
    int columns[SP_MINIMAP_MAX_SIDE];
    for (int x = 0; x < self->width; x++)
        columns[x] = cell_of(x, self->width, source->view->map_width) / picture->detail;
    for (int y = 0; y < self->height; y++) {
        int row = cell_of(y, self->height, source->view->map_height) / picture->detail;
        sp_pixel *pixels = self->pixels + y * self->width;
        for (int x = 0; x < self->width; x++) {
            uint16_t block = picture->blocks[row * picture->stride + columns[x]];
            if (!block) continue;
            pixels[x] = sp_blend(pixels[x],
                                 sp_opaque(sp_palette_rgb(source->palette, sp_block_team(block))),
                                 STRENGTHS[sp_block_density(block)]);
        }
    }
}

/* The line lies just outside the rectangle. */
static void draw_outline(sp_painter *painter, sp_rect rect, float line, sp_pixel ink) {
    const sp_rect sides[] = {{rect.x - line, rect.y - line, rect.width + 2 * line, line},
                             {rect.x - line, rect.y + rect.height, rect.width + 2 * line, line},
                             {rect.x - line, rect.y, line, rect.height},
                             {rect.x + rect.width, rect.y, line, rect.height}};
    for (int i = 0; i < SP_COUNT(sides); i++)
        sp_paint_rect(painter, sides[i], 0, ink);
}

static void draw_cursors(sp_painter *painter, const sp_minimap_source *source, sp_rect place,
                         float scale, float line) {
    const sp_entities *entities = source->entities;
    for (int own = entities->frame.crowded; own < 2; own++) {
        for (int team = 0; team < entities->frame.team_count; team++) {
            const sp_shown_cursor *cursor = &entities->cursors[team];
            if (sp_team_set_has(entities->own, team) != own || !entities->frame.teams[team].army)
                continue;
            sp_position cell = sp_position_fold(
                source->view->wrap, own ? cursor->aim : sp_entities_cursor(entities, team, 1));
            float x = place.x + cell.x * scale;
            float y = place.y + cell.y * scale;
            sp_paint_ring(painter, x, y, 0, (own ? 5 : 3) * line, sp_ink(SP_VOID_RGB, 0.9F));
            if (own) sp_paint_ring(painter, x, y, 0, 3.8F * line, sp_ink(0xffffff, 1));
            sp_paint_ring(painter, x, y, 0, 2 * line,
                          sp_ink(entities->frame.teams[team].colour, 1));
        }
    }
}

void sp_minimap_draw(sp_minimap *minimap, sp_painter *painter, const sp_minimap_source *source) {
    const sp_view *view = source->view;
    sp_area area = sp_minimap_area(minimap, view);
    int width = area.right - area.left;
    int height = area.bottom - area.top;
    if (!width) return;
    if ((width != minimap->width || height != minimap->height) &&
        !draw_walls(minimap, source, width, height))
        return;
    if (minimap->stale) draw_armies(minimap, source);
    for (int y = 0; y < height; y++)
        memcpy(painter->pixels + (area.top + y) * painter->width + area.left,
               minimap->pixels + y * width, (size_t)width * sizeof(sp_pixel));

    float line = fmaxf(roundf((float)sp_max(width, height) / 190), 1);
    sp_rect place = {(float)area.left, (float)area.top, (float)width, (float)height};
    draw_outline(painter, place, 3 * line, sp_ink(SP_VOID_RGB, 0.8F));
    draw_outline(painter, place, line, sp_ink(SP_FAINT_RGB, 0.8F));
    float scale = (float)sp_max(width, height) / (float)sp_max(view->map_width, view->map_height);
    sp_box shown = sp_view_cells(view);
    draw_outline(painter,
                 (sp_rect){place.x + (float)shown.left * scale, place.y + (float)shown.top * scale,
                           (float)(shown.right - shown.left) * scale,
                           (float)(shown.bottom - shown.top) * scale},
                 line, sp_ink(0xffffff, 0.9F));
    if (source->entities) draw_cursors(painter, source, place, scale, line);
}
