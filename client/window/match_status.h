/* What is drawn over a match and takes no input. */
#pragma once

#include "client/window/client.h"
#include "client/window/steering.h"
#include "client/window/ui.h"

/* The clock and the armies' shares, along the top. */
void sp_match_draw_bar(sp_ui *ui, const sp_client *client);

/* Names each army, and what steers it, and counts down at (x, y). */
void sp_match_draw_countdown(sp_ui *ui, const sp_client *client, const sp_steering *steering,
                             float x, float y);

/* These share the line along the bottom. */
void sp_match_draw_powers(sp_ui *ui, const sp_client *client, sp_rect line);
void sp_match_draw_status(sp_ui *ui, const sp_client *client, sp_rect line);

/* Says at (x, y) that the server is lost, that play is paused, or that a bot steers. */
void sp_match_draw_alerts(sp_ui *ui, const sp_client *client, float x, float y);
