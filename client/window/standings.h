/* Turns the teams of a room, a result or a replay into what the HUD draws. */
#pragma once

#include "client/render/text/hud.h"
#include "client/window/client.h"

/* A seat's trait and handicap, as "tough, –20%"; empty if it has neither. */
void sp_standings_note(const sp_client *client, int team, char *text, size_t size);

/* The teams of `standings` if there are any, or else those of the room, which must not be crowded.
 */
sp_hud sp_standings_hud(const sp_client *client, const spate_Standing *standings, int count);

/* A replay's course, for its graph. */
sp_hud sp_standings_of_timeline(const sp_client *client);

typedef struct {
    sp_hud hud; /* it points into `controllers` and the client */
    char headline[320];
    char controllers[SP_MAX_LISTED_TEAMS][768]; /* who steered and for how long, if several did */
} sp_standings;

void sp_standings_of_result(sp_standings *standings, const sp_client *client);
