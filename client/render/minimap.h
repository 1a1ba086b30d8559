/* The whole map, small, in a corner of the screen while part of the map is off it. */
#pragma once

#include "client/render/entities.h"
#include "client/render/palette.h"
#include "common/snapshot/picture.h"

enum { SP_MINIMAP_MAX_SIDE = 512 };

/* Starts zeroed. */
typedef struct {
    int side;     /* the longer one, in pixels; 0 for no minimap */
    bool at_left; /* and otherwise at the right; always at the top */
    bool hidden;  /* for now */
    bool stale;   /* the armies are to be drawn anew */
    /* ---------- */
    int width, height;        /* of the two images */
    sp_pixel *walls, *pixels; /* without the armies, and with them */
} sp_minimap;

/* Frees the images, as for a new map. */
void sp_minimap_reset(sp_minimap *minimap);

/* Where it is on the screen. It is empty while it is not shown. */
sp_area sp_minimap_area(const sp_minimap *minimap, const sp_view *view);

typedef struct {
    const sp_view *view;
    const uint8_t *floor;
    const sp_picture *picture;   /* of the whole map; may be without blocks */
    const sp_entities *entities; /* NULL for no cursors */
    const sp_palette *palette;
} sp_minimap_source;

void sp_minimap_draw(sp_minimap *minimap, sp_painter *painter, const sp_minimap_source *source);
