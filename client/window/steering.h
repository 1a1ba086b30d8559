/* Moves the players' cursors, and the view, by mouse, keys and gamepads. */
#pragma once

#include "client/render/scene.h"
#include "client/window/players.h"
#include "client/window/ui.h"

#include <SDL.h>

/* Starts zeroed. The caller fills in the members above the line. */
typedef struct {
    sp_players *players;
    sp_scene *scene;
    const sp_ui *ui; /* it knows the mouse, and the picture's size */
    /* ---------- */
    SDL_GameController *pads[SP_MAX_PLAYERS];
    bool mouse_steers;
    bool drags_minimap; /* the left button went down on it, and still is */
} sp_steering;

/* Steers for `seconds` by what is held down. It is not `enabled` while a panel is in the way. */
void sp_steering_update(sp_steering *steering, float seconds, bool enabled);

/* The left button has gone down, and not on a widget. */
void sp_steering_click(sp_steering *steering);
void sp_steering_plug(sp_steering *steering, const SDL_ControllerDeviceEvent *event);

/* Whose a gamepad is, and whose a set of keys: 1 for the arrows, 2 for WASD, 3 for IJKL. */
sp_local_player *sp_steering_pad_owner(sp_steering *steering, SDL_JoystickID pad);
sp_local_player *sp_steering_key_owner(sp_steering *steering, int set);
