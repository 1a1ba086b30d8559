/* The aura of every cell: the map's own, under the discs that projectiles have left. */
#pragma once

#include "server/engine/step/board.h"

enum {
    SP_FULL_ACT_CHANCE = 128, /* a particle with this act chance acts in every tick */
    SP_GROUND_HEALING = 4,
    SP_GROUND_HURT = 5,
};

/* A disc whose aura holds for every particle inside it, of any team. */
typedef struct {
    uint32_t id;
    sp_point centre;
    int radius;
    sp_aura aura;
    int ticks_left;
} sp_ground_effect;

/* Zeroed, it stands for ground that can never have an aura. */
typedef struct {
    const sp_map *map;
    int stride;
    uint8_t *auras;  /* a plane of `sp_aura` */
    uint64_t *spans; /* for each row, a bit for each span that holds one */
} sp_ground;

/* Starts with the map's auras. Returns false when memory runs out; destroy it even then. */
bool sp_ground_create(sp_ground *ground, const sp_map *map, const sp_terrain *terrain);
void sp_ground_destroy(sp_ground *ground);

/* Paints a box anew. Where discs overlap, the later one holds. They continue over joins. */
void sp_ground_paint(sp_ground *ground, sp_box box, const sp_ground_effect *effects, int count);

/* The same for the cells that a disc covers, or did. */
void sp_ground_repaint(sp_ground *ground, const sp_ground_effect *changed,
                       const sp_ground_effect *effects, int count);

/* Heals and hurts the particles of rows `top` up to `bottom`. Hurt has no attacker for its victim
 * to join, so it stops at the last point of health. It spares the teams whose bits are in `immune`.
 */
void sp_ground_apply_auras(const sp_ground *ground, sp_board *board, sp_team_set immune, int top,
                           int bottom);

/* Fills `act_chance`, by aura, for particles that usually act `pace` percent of the time. */
void sp_ground_act_chance(int pace, uint8_t act_chance[SP_AURA_KINDS]);
