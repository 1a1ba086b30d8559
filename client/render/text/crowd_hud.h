/* What is written over an arena, or a match of too many teams for the bar, in the window and in
 * films: names on the armies, the leaders, the player's rank, the sides, and who took whom. */
#pragma once

#include "client/render/scene.h"
#include "client/render/text/hud.h"
#include "common/wire/message.h"

typedef struct {
    char name[SP_NAME_BYTES];
    int team;
    uint32_t rgb;
} sp_hud_party;

/* Its names and colours are kept as they were, since seats change hands. */
typedef struct {
    uint32_t tick;
    sp_hud_party winner, loser;
} sp_hud_takeover;

/* Starts zeroed. The caller keeps the members above the line up to date. */
typedef struct {
    sp_scene *scene;
    const spate_Room *room;     /* with all the seats that are known */
    const spate_Result *result; /* NULL until the match is over */
    sp_team_set own;            /* whose armies are named as the players' */
    /* ---------- */
    spate_Standings standings;
    int team; /* the viewer's, if `own_entry` has a rank */
    spate_Team own_entry;
    sp_hud_party taker; /* of the viewer's last army; without a name if nobody is known to be */
    int takeover_count;
    sp_hud_takeover takeovers[pb_arraysize(spate_Standings, takeovers)];
} sp_crowd_hud;

/* `team` is the viewer's, or -1. */
void sp_crowd_hud_take_frame(sp_crowd_hud *hud, const spate_Frame *frame, int team);

/* Forgets the match. */
void sp_crowd_hud_clear(sp_crowd_hud *hud);

/* Draws the bar along the top, as high as `sp_hud_bar_height`, and the rest in `space` below it.
 * Returns where the list of leaders lies. */
sp_rect sp_crowd_hud_draw(sp_painter *painter, const sp_crowd_hud *hud, sp_rect space, int seconds);

/* A card in the middle of `space`, for the result. Returns where it lies. */
sp_rect sp_crowd_hud_draw_podium(sp_painter *painter, const sp_crowd_hud *hud, sp_rect space);

/* Words the result, such as "Ada wins" or "Blue wins". */
void sp_crowd_hud_headline(char *text, size_t size, const sp_crowd_hud *hud);

/* As "21st". */
sp_hud_text sp_hud_ordinal(uint32_t rank);
