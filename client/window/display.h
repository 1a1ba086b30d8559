/* The window: it shows pixels that are drawn in memory, so it needs no graphics card. */
#pragma once

#include "common/base/error.h"

#include <SDL.h>

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int width, height; /* of the picture */
    float density;     /* its pixels to one of the window's units, in which the mouse moves */
    int refresh_rate;
} sp_display;

bool sp_display_open(sp_display *display, int width, int height, sp_error *error);
void sp_display_close(sp_display *display);

/* Follows the window's size. Returns false while there is nothing to draw on. */
bool sp_display_measure(sp_display *display);
void sp_display_show(sp_display *display, const uint8_t *pixels);

bool sp_display_is_full(const sp_display *display);
void sp_display_toggle_full(sp_display *display);
