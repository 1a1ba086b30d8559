/* Plays projectiles and ground effects, which the server lists anew in
 * every frame. Each starts when its id first comes, and stops when it is no longer listed. */
#pragma once

#include "client/particles/engine.h"
#include "client/particles/game_effects.h"
#include "common/base/limits.h"

/* What lies over a join is played once for each copy of the map that it touches. */
enum { SP_FX_IMAGES = 4 };

typedef struct {
    uint32_t id;
    int images;
    sp_xyz at[SP_FX_IMAGES];
    float radius;
    int aura;
    char effect[SP_EFFECT_WORD_BYTES], aura_effect[SP_EFFECT_WORD_BYTES];
    sp_fx_id playing[SP_FX_IMAGES];
    float until_pulse;
} sp_fx_ground;

/* All zeros is empty, here and below. */
typedef struct {
    int count;
    sp_fx_ground items[SP_GAME_EFFECTS_MAX_GROUNDS];
} sp_fx_grounds;

typedef struct {
    int count;
    uint32_t ids[SP_GAME_EFFECTS_MAX_PROJECTILES];
    sp_fx_id playing[SP_GAME_EFFECTS_MAX_PROJECTILES][SP_FX_IMAGES];
} sp_fx_flights;

/* What effects are played on. Nothing plays while `share` is 0. */
typedef struct {
    sp_fx *fx;
    const sp_effect_set *set;
    float share; /* of the particles */
    sp_wrap wrap;
} sp_fx_context;

void sp_fx_grounds_list(sp_fx_grounds *grounds, sp_fx_context context,
                        const sp_game_effects_ground *listed, int count);
void sp_fx_grounds_play(sp_fx_grounds *grounds, sp_fx_context context, float seconds);

void sp_fx_grounds_outline(const sp_fx_grounds *grounds, const sp_canvas *canvas);

void sp_fx_flights_list(sp_fx_flights *flights, sp_fx_context context,
                        const sp_game_effects_frame *frame);

/* The settings for an effect in a team's colour, which is 0xRRGGBB. */
sp_fx_settings sp_fx_coloured(sp_fx_context context, uint32_t colour);

/* Copies as much as fits. NULL is an empty name. */
void sp_fx_copy_name(char to[SP_EFFECT_WORD_BYTES], const char *name);
