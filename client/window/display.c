#include "client/window/display.h"

#include "client/render/scene.h"
#include "common/base/numbers.h"

#include <math.h>
#include <string.h>

/* A larger window gets a picture of this many pixels, stretched. */
enum { MAX_PIXELS = 2560 * 1440 };

bool sp_display_open(sp_display *display, int width, int height, sp_error *error) {
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return sp_fail(error, "no window can be opened: %s. A browser can play without one.",
                       SDL_GetError());
    /* With no screen, SDL falls back on one that nobody can see. */
    const char *driver = SDL_GetCurrentVideoDriver();
    if (!SDL_getenv("SDL_VIDEODRIVER") &&
        (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0))
        return sp_fail(error, "there is no screen to open a window on: is DISPLAY set? A browser "
                              "on another machine can play too.");
    display->window =
        SDL_CreateWindow("Spate", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (display->window)
        display->renderer = SDL_CreateRenderer(display->window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (display->window && !display->renderer)
        display->renderer = SDL_CreateRenderer(display->window, -1, SDL_RENDERER_SOFTWARE);
    if (!display->renderer) return sp_fail(error, "no window can be opened: %s.", SDL_GetError());
    SDL_SetWindowMinimumSize(display->window, 480, 360);
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* the game goes on without */
    SDL_StopTextInput();
    display->density = 1;
    display->refresh_rate = 60;
    return true;
}

void sp_display_close(sp_display *display) {
    if (display->renderer) SDL_DestroyRenderer(display->renderer);
    if (display->window) SDL_DestroyWindow(display->window);
    SDL_Quit();
}

bool sp_display_measure(sp_display *display) {
    int width = 0;
    int height = 0;
    int units = 0;
    SDL_GetRendererOutputSize(display->renderer, &width, &height);
    SDL_GetWindowSize(display->window, &units, NULL);
    if (width < 1 || height < 1 || units < 1 ||
        SDL_GetWindowFlags(display->window) & SDL_WINDOW_MINIMIZED)
        return false;
    float shrink = fminf(sqrtf(MAX_PIXELS / ((float)width * (float)height)), 1);
    width = sp_clamp((int)((float)width * shrink), 1, SP_SCENE_MAX_SIDE);
    height = sp_clamp((int)((float)height * shrink), 1, SP_SCENE_MAX_SIDE);
    display->density = (float)width / (float)units;
    if (display->texture && width == display->width && height == display->height) return true;
    if (display->texture) SDL_DestroyTexture(display->texture);
    display->texture = SDL_CreateTexture(display->renderer, SDL_PIXELFORMAT_RGBA32,
                                         SDL_TEXTUREACCESS_STREAMING, width, height);
    display->width = width;
    display->height = height;
    SDL_DisplayMode mode;
    if (SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(display->window), &mode) == 0)
        display->refresh_rate = sp_clamp(mode.refresh_rate, 60, 144);
    return display->texture;
}

void sp_display_show(sp_display *display, const uint8_t *pixels) {
    SDL_UpdateTexture(display->texture, NULL, pixels, 4 * display->width);
    SDL_RenderCopy(display->renderer, display->texture, NULL, NULL);
    SDL_RenderPresent(display->renderer);
}

bool sp_display_is_full(const sp_display *display) {
    return SDL_GetWindowFlags(display->window) & SDL_WINDOW_FULLSCREEN;
}

void sp_display_toggle_full(sp_display *display) {
    SDL_SetWindowFullscreen(display->window,
                            sp_display_is_full(display) ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}
