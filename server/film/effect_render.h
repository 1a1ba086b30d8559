/* Draws a previewed effect to a file, from `at` seconds on. */
#pragma once

#include "server/film/effect_preview.h"

typedef struct {
    const char *output; /* a PNG, or a video */
    int width, height;
    int zoom;        /* pixels to a cell, in thousandths */
    sp_time seconds; /* of a video; 0 runs to the effect's end */
    bool light;      /* the floor */
} sp_effect_picture_config;

/* The preview must have been brought to `at`. */
bool sp_preview_save_picture(sp_preview *preview, const sp_effect_picture_config *config, double at,
                             sp_error *error);

/* A sprite sheet: square frames side by side, on a transparent ground. */
typedef struct {
    const char *output;
    int frames, size;
    sp_time seconds; /* 0 runs to the effect's end */
} sp_sheet_config;

/* `cells` is how many a frame spans. */
bool sp_preview_save_sheet(sp_preview *preview, const sp_sheet_config *config, double at,
                           double *cells, sp_error *error);
