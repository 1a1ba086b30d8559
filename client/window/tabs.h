/* The panel's pages about the room. What only a host may change is plain text for the others. */
#pragma once

#include "client/window/client.h"
#include "client/window/ui.h"

void sp_tab_seats(sp_ui *ui, sp_client *client, sp_list_view *list, sp_rect space);
void sp_tab_maps(sp_ui *ui, sp_client *client, sp_list_view *list, sp_rect space);
void sp_tab_rules(sp_ui *ui, sp_client *client, sp_list_view *list, sp_rect space);
void sp_tab_people(sp_ui *ui, sp_client *client, sp_list_view *list, sp_rect space);

/* Cuts the host's buttons to mute and kick off the right of `line`. */
void sp_tab_draw_moderation(sp_ui *ui, sp_client *client, sp_rect *line, uint32_t member);
