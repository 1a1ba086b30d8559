#include "server/bench/particle_list.h"

#include <stdlib.h>

bool sp_particle_list_create(sp_particle_list *list, const sp_world *world) {
    const sp_board *board = &world->board;
    size_t cells = (size_t)board->stride * board->height;
    *list = (sp_particle_list){.terrain = &world->setup.layout->terrain,
                               .rules = world->setup.rules,
                               .particles = malloc(cells * sizeof *list->particles),
                               .grid = calloc(cells, sizeof *list->grid)};
    if (!list->particles || !list->grid) return false;
    for (uint32_t cell = 0; cell < cells; cell++) {
        if (board->owners[cell] == SP_EMPTY) continue;
        list->particles[list->count++] =
            (sp_particle){cell, board->owners[cell] - 1, SP_FULL_HEALTH - board->wounds[cell]};
        list->grid[cell] = (uint32_t)list->count;
    }
    return true;
}

void sp_particle_list_destroy(sp_particle_list *list) {
    free(list->particles);
    free(list->grid);
}

static void hit(sp_particle *victim, const sp_particle *attacker, int force,
                const sp_rules *rules) {
    if (victim->health > force) {
        victim->health -= force;
    } else {
        victim->team = attacker->team;
        victim->health = (uint8_t)rules->converted_health;
    }
}

static void step_particle(sp_particle_list *list, sp_particle *self, int sector) {
    sp_particle *victim = NULL;
    sp_particle *front = NULL;
    for (int rank = 0; rank < SP_PREFERENCES; rank++) {
        int d = sp_preferred_direction(sector, rank);
        if (!(list->terrain->exits[self->cell] >> d & 1)) continue;
        uint32_t next = self->cell + (uint32_t)(SP_DY[d] * list->terrain->stride + SP_DX[d]);
        if (!list->grid[next]) {
            list->grid[next] = list->grid[self->cell];
            list->grid[self->cell] = 0;
            self->cell = next;
            return;
        }
        sp_particle *other = &list->particles[list->grid[next] - 1];
        if (rank == 0) front = other;
        if (!victim && other->team != self->team) victim = other;
    }
    if (victim)
        hit(victim, self, victim == front ? list->rules.attack : list->rules.glancing_attack,
            &list->rules);
    else if (front)
        front->health = (uint8_t)sp_min(front->health + list->rules.healing, SP_FULL_HEALTH);
}

void sp_particle_list_step(sp_particle_list *list, sp_heading *const *headings) {
    for (sp_particle *self = list->particles; self < list->particles + list->count; self++) {
        list->chance = list->chance * 1664525 + 1013904223;
        int jitter = (int)(list->chance >> 27) - SP_JITTER / 2;
        step_particle(list, self, (sp_heading)(headings[self->team][self->cell] + jitter) / 16);
    }
}
