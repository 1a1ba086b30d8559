/* The baseline for the step: the usual way to write this game. Particles are structs in a list, a
 * grid says who stands where, and each particle in turn moves, hits or heals. */
#pragma once

#include "server/engine/world/world.h"

typedef struct {
    uint32_t cell;
    uint8_t team, health;
} sp_particle;

typedef struct {
    const sp_terrain *terrain;
    sp_rules rules;
    int count;
    sp_particle *particles;
    uint32_t *grid; /* each cell's particle, plus one */
    uint32_t chance;
} sp_particle_list;

/* Copies a world's particles, in reading order. Destroy the list even if memory runs out. */
bool sp_particle_list_create(sp_particle_list *list, const sp_world *world);
void sp_particle_list_destroy(sp_particle_list *list);

/* `headings` has a plane for each team. */
void sp_particle_list_step(sp_particle_list *list, sp_heading *const *headings);
