/* What is written over a match, in the window and in films. It scales with the picture.
 *
 *     sp_scene_set_margins(scene, 0, sp_hud_bar_height(width, height), 0, 0);
 *     sp_painter painter = sp_painter_on(sp_scene_draw(scene), width, height, font);
 *     sp_hud_draw_bar(&painter, &hud, seconds);
 */
#pragma once

#include "client/render/palette.h"
#include "client/render/text/paint_text.h"
#include "common/base/limits.h"

typedef struct {
    const char *name; /* UTF-8; may be NULL */
    uint32_t army;
    bool own, won;
    const uint32_t *history; /* the army's size at even steps, for graphs */
    int samples;
    const char *controllers; /* who steered it, for the result; may be NULL or empty */
    uint32_t score;
    int respawn_seconds; /* until a beaten team comes back, or 0 */
    char note[32];       /* its trait and handicap, or empty */
} sp_hud_team;

typedef struct {
    int team_count;
    sp_hud_team teams[SP_MAX_LISTED_TEAMS];
    bool scored; /* a deathmatch: scores are shown, and decide the order */
    sp_palette palette;
} sp_hud;

/* The size of ordinary text, in pixels, in a picture of this size. */
float sp_hud_unit(int width, int height);
int sp_hud_bar_height(int width, int height);

/* The empty bar along the top, with the clock at its left. Returns the width that the clock took.
 */
float sp_hud_draw_clock(sp_painter *painter, int seconds);

/* Along the top: the clock, and each army's name and share. In a deathmatch, the leaders' scores.
 */
void sp_hud_draw_bar(sp_painter *painter, const sp_hud *hud, int seconds);

/* Along the bottom, from 0 to 1. */
void sp_hud_draw_progress(sp_painter *painter, float progress);

/* The armies' shares over time, stacked. */
void sp_hud_draw_graph(sp_painter *painter, sp_rect rect, const sp_hud *hud);

/* A card in the middle of `space`, with the graph and the standings. Returns where it lies. */
sp_rect sp_hud_draw_result(sp_painter *painter, sp_rect space, const sp_hud *hud,
                           const char *headline, int seconds);

/* Words a result, such as "Ada and Bo win". `ending` is the protocol's number. */
void sp_hud_headline(char *text, size_t size, const sp_hud *hud, int ending);

/* As "3:07". */
typedef struct {
    char text[16];
} sp_hud_text;
sp_hud_text sp_hud_clock(int seconds);

/* A card of 32 by `height` units in the middle of `space`. Sets `unit` so that it fits. */
sp_rect sp_hud_place_card(const sp_painter *painter, sp_rect space, float height, float *unit);
