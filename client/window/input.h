/* Hands SDL's events to whatever they are meant for: a widget, a screen or a player. */
#pragma once

#include "client/window/connect_screen.h"
#include "client/window/room_screen.h"

typedef struct {
    sp_display *display;
    sp_ui *ui;
    sp_client *client;
    sp_connect_screen *connect;
    sp_room_screen *room;
} sp_input_targets;

/* Takes one turn's events, and then steers for `seconds` by what is held down. */
sp_navigation sp_input_update(const sp_input_targets *to, float seconds);
