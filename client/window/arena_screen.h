/* What the window shows of a player's place in an arena: watching, queued, shielded or beaten. */
#pragma once

#include "client/window/client.h"
#include "client/window/ui.h"

/* In the lower part of `space`. */
void sp_arena_screen_draw(sp_ui *ui, sp_client *client, sp_rect space);
