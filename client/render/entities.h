/* What a frame holds besides its picture. Cursors are drawn here, and the rest by the effects. */
#pragma once

#include "client/particles/game_effects.h"
#include "client/render/paint.h"
#include "common/base/limits.h"
#include "common/effect/effect.h"

typedef struct {
    int count;
    sp_game_effects_ground each[SP_GAME_EFFECTS_MAX_GROUNDS];
    char names[SP_GAME_EFFECTS_MAX_GROUNDS][2][SP_EFFECT_WORD_BYTES];
} sp_grounds;

typedef struct {
    sp_position from; /* where it was drawn when the frame came */
    sp_position aim;  /* if it is one's own */
} sp_shown_cursor;

typedef struct {
    int team_count, projectile_count;
    sp_game_effects_team teams[SP_MAX_TEAMS];
    sp_game_effects_projectile projectiles[SP_GAME_EFFECTS_MAX_PROJECTILES];
    sp_grounds grounds;
    sp_team_set returning; /* beaten teams that will come back */
    bool crowded;
} sp_frame_entities;

typedef struct {
    sp_frame_entities frame;
    sp_shown_cursor cursors[SP_MAX_TEAMS];
    sp_team_set own; /* steered from this screen */
} sp_entities;

/* Copies the names. One too many is left out. */
void sp_grounds_add(sp_grounds *grounds, sp_game_effects_ground ground);

/* Points each at its names, which holds until they are moved. */
const sp_game_effects_ground *sp_grounds_named(sp_grounds *grounds);

/* `progress` is how far the scene has come towards its newest frame, from 0 to 1. */
void sp_entities_take(sp_entities *entities, const sp_frame_entities *next, sp_wrap wrap,
                      float progress, bool cut);

/* Where the server's cursor is drawn, on its way from the frame before. It may be just beyond a
 * join. */
sp_position sp_entities_cursor(const sp_entities *entities, int team, float progress);
void sp_entities_draw_cursors(const sp_entities *entities, sp_painter *painter, const sp_view *view,
                              float progress);
