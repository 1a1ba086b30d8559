/* Plays one effect as a client would, with no match: to measure it, or to draw it. */
#pragma once

#include "client/particles/draw.h"
#include "server/maps/catalog.h"

/* Starts zeroed. */
typedef struct {
    /* The caller fills these. */
    const char *path, *map_name;
    sp_time at; /* -1 if not given */
    int radius, speed;
    int64_t seed;

    size_t compiled_size;
    sp_effect_set set;
    sp_catalog catalog; /* the map, and every file that was read */
    sp_fx_walls walls;
    sp_xyz centre; /* where every label is */
    sp_fx *fx;
    sp_fx_id id;
    sp_fx_soft_layer soft_layer;
    double length; /* seconds until its last particle dies, or a few if that does not happen */
    bool ends;
    int peak; /* the most particles alive at once, within that time */
} sp_preview;

/* With no map, the scene is `width` by `height` cells. It fails if `output`, which may be NULL, is
 * the effect, a sprite or a file of the map. Close it either way. */
bool sp_preview_open(sp_preview *preview, float width, float height, const char *output,
                     sp_error *error);
void sp_preview_close(sp_preview *preview);

/* The time that was asked for, or else `preset`. */
double sp_preview_time(const sp_preview *preview, double preset);

/* The seconds to draw from `at`: `length`, or if that is 0, up to the effect's end. */
double sp_preview_duration(const sp_preview *preview, double at, sp_time length);

/* Plays the effect from its start to a time. */
void sp_preview_seek(sp_preview *preview, double seconds);

/* Draws with the labels at the canvas's centre; its `left` and `top` are ignored. */
void sp_preview_draw(sp_preview *preview, sp_canvas canvas);
