/* Moves the players' cursors, and the view, by mouse, keys and gamepads. */
#pragma once

#include "client/render/scene.h"
#include "client/window/players.h"

#include <SDL.h>

/* Starts zeroed. The caller fills in the members above the line. */
typedef struct {
    sp_players *players;
    sp_scene *scene;
    /* ---------- */
    SDL_GameController *pads[SP_MAX_PLAYERS];
    bool mouse_steers;
} sp_steering;

/* The window's state in one turn of its loop. Sizes and places are in pixels. */
typedef struct {
    float seconds, width, height;
    float edge; /* the mouse pans the view when it is this near the window's edge */
    float mouse_x, mouse_y;
    bool mouse_moved;   /* in this turn */
    bool mouse_held;    /* its left button */
    bool mouse_covered; /* it is over a widget */
    bool enabled;       /* in a room, with no panel or result in the way */
    bool typing;        /* the keys belong to a text field */
} sp_steering_input;

void sp_steering_update(sp_steering *steering, const sp_steering_input *input);
void sp_steering_plug(sp_steering *steering, const SDL_ControllerDeviceEvent *event);

/* Whose a gamepad is, and whose a set of keys: 1 for the arrows, 2 for WASD, 3 for IJKL. */
sp_local_player *sp_steering_pad_owner(sp_steering *steering, SDL_JoystickID pad);
sp_local_player *sp_steering_key_owner(sp_steering *steering, int set);
