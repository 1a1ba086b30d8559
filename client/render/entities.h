/* What a frame holds besides its picture. Cursors are drawn here, and the rest by the show. */
#pragma once

#include "client/particles/game_effects.h"
#include "client/render/paint.h"
#include "common/base/limits.h"
#include "common/effect/effect.h"

typedef struct {
    int count;
    sp_show_ground each[SP_SHOW_MOST_GROUNDS];
    char names[SP_SHOW_MOST_GROUNDS][2][SP_EFFECT_WORD_BYTES];
} sp_grounds;

typedef struct {
    float x, y;
} sp_place;

typedef struct {
    sp_place from; /* where it was drawn when the frame came */
    bool own;
    sp_place aim;
} sp_shown_cursor;

typedef struct {
    int team_count, projectile_count;
    sp_show_team teams[SP_MAX_TEAMS];
    sp_show_projectile projectiles[SP_SHOW_MOST_PROJECTILES];
    sp_grounds grounds;
} sp_cast;

typedef struct {
    sp_cast cast;
    sp_shown_cursor cursors[SP_MAX_TEAMS];
} sp_pieces;

/* Copies the names. One too many is left out. */
void sp_grounds_add(sp_grounds *grounds, sp_show_ground ground);

/* Points each at its names, which holds until they are moved. */
const sp_show_ground *sp_grounds_named(sp_grounds *grounds);

/* `progress` is how far the scene has come towards its present cast, from 0 to 1. */
void sp_pieces_take(sp_pieces *pieces, const sp_cast *next, float progress, bool cut);

/* Where the server's cursor is drawn, on its way from the frame before. */
sp_place sp_pieces_cursor(const sp_pieces *pieces, int team, float progress);
void sp_pieces_draw_cursors(const sp_pieces *pieces, sp_painter *painter, const sp_view *view,
                            float progress);
