/* The screen outside any room: which server, which room, and what went wrong. */
#pragma once

#include "client/window/client.h"
#include "client/window/ui.h"

/* Starts zeroed. `room` holds more than a server allows, so that the server can name its limit. */
typedef struct {
    char address[SP_ADDRESS_BYTES], name[SP_NAME_BYTES], room[128], password[128];
    bool watch; /* Enter, or making a room, takes no seat */
    sp_error error;
    sp_list_view list;
} sp_connect_screen;

sp_navigation sp_connect_screen_draw(sp_connect_screen *screen, sp_ui *ui, const sp_client *client);
sp_navigation sp_connect_screen_enter(sp_connect_screen *screen, sp_ui *ui);
