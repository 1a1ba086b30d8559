/* One step of every particle. `step_scalar.c` defines it, and `step_vector.c` gives the same bits
 * faster. A step reads one board and writes another, and a cell's fate depends only on the cells
 * within three of it. So bands of rows can run in any order, on any threads. */
#pragma once

#include "server/engine/step/ground.h"

enum {
    SP_NOISE_PERIOD = 1 << 14,
    SP_NOISE_BYTES = SP_NOISE_PERIOD + SP_MAX_MAP_SIDE,
    SP_JITTER = 32, /* exactly the angle between two directions, so the mean step is the heading */
    SP_PREFERENCES = 4,
    SP_UNSCALED = 64, /* the factor that changes nothing */
};

/* What one team's particles follow in this step. */
typedef struct {
    sp_heading *headings; /* one for each run of the terrain, and SP_CELL_GROUP spare */
    sp_box goal_box;      /* see `sp_field` */
    sp_point target;      /* inside the goal box */
    uint8_t frontal_hit, glancing_hit;
    uint8_t vulnerability, speed; /* factors, on the hits that it takes and on its chance to act */
} sp_team_params;

typedef struct {
    const sp_terrain *terrain;
    const sp_board *before;
    sp_board *after;
    int teams;
    const sp_team_params *params;    /* one for each team */
    const uint8_t *sides;            /* as many; particles of one side never hit each other */
    bool alliances;                  /* whether any side has two teams */
    bool scales_hits, scales_speeds; /* whether any team has such a factor but SP_UNSCALED */
    uint8_t healing, converted_health;
    const sp_ground *ground;
    uint8_t act_chance[16]; /* by aura */
    const uint8_t *noise;   /* SP_NOISE_BYTES random bytes */
    uint64_t tick_seed;     /* a hash of the seed and the tick */
} sp_step;

/* Writes rows `top` up to `bottom`, which exclude the map's first and last. Adds to `gains` the
 * particles that each team won, less those that it lost. */
typedef void sp_step_kernel(const sp_step *step, int top, int bottom, int *gains);

/* A random byte for each cell of a row. The low five bits are jitter; the high four break ties. */
static inline const uint8_t *sp_step_noise(const sp_step *step, int y) {
    return step->noise + sp_mix(step->tick_seed + (uint64_t)y) % SP_NOISE_PERIOD;
}

/* Another, whose low seven bits must be below a particle's act chance for it to act. */
static inline const uint8_t *sp_step_act_noise(const sp_step *step, int y) {
    return step->noise + sp_mix(~step->tick_seed + (uint64_t)y) % SP_NOISE_PERIOD;
}

/* The directions within a right angle of a heading, nearest first. `sector` is the heading / 16. */
static inline int sp_preferred_direction(int sector, int rank) {
    static const int TURNS[SP_PREFERENCES] = {0, 1, -1, 2};
    int lean = sector % 2 ? -1 : 1;
    return ((sector + 1) / 2 + lean * TURNS[rank]) & 7;
}

/* The order in which directions win a tie. The 16 orders are all rotations and reflections of
 * one, so none is favoured. It goes round by threes to give neighbouring directions even odds. */
static inline int sp_tied_direction(int tie, int rank) {
    return (tie + (tie < 8 ? 3 : -3) * rank) & 7;
}

/* `rounding` is below SP_UNSCALED. If it is random, the mean is exact. */
static inline int sp_step_scale(int value, uint8_t factor, int rounding) {
    return sp_min((value * factor + rounding) / SP_UNSCALED, UINT8_MAX);
}

/* What a particle means to do. */
enum { SP_REST, SP_MOVE, SP_HIT, SP_HEAL };
typedef struct {
    uint8_t action;
    uint8_t direction;
    uint8_t force; /* of a hit */
} sp_intent;

/* `exits` has a bit for each direction in which it may go. */
sp_intent sp_step_intent(const sp_step *step, int x, int y, uint8_t exits);

sp_step_kernel sp_step_scalar;

/* The same for a box of cells inside the ring. It only adds to the new board's bits for spans. */
void sp_step_box(const sp_step *step, sp_box box, int *gains);
