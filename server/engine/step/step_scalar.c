/* The rules of movement and combat, one cell at a time. This file is their definition. */
#include "server/engine/step/step.h"

enum { NOBODY = -1, KEPT_ROWS = 8 };

/* The intents of the rows near the one being written. */
typedef struct {
    const sp_step *step;
    sp_intent intents[KEPT_ROWS][SP_MAX_MAP_SIDE];
} band;

static sp_heading heading_at(const sp_step *step, const sp_team_params *params, int x, int y) {
    const sp_terrain *terrain = step->terrain;
    if (sp_box_holds(params->goal_box, x, y))
        return *sp_terrain_homing(terrain, x, y, params->target);
    int cell = y * terrain->stride + x;
    return params->headings[terrain->first_run[cell / SP_CELL_GROUP] + terrain->slots[cell]];
}

static bool acts(const sp_step *step, int x, int y) {
    const sp_ground *ground = step->ground;
    int act_chance =
        step->act_chance[ground->auras ? ground->auras[y * ground->stride + x] : SP_AURA_NONE];
    return act_chance == SP_FULL_ACT_CHANCE ||
           sp_step_act_noise(step, y)[x] % SP_FULL_ACT_CHANCE < act_chance;
}

/* Pass 1. A particle that acts moves to the free neighbour nearest to its heading. If there is none
 * it hits the nearest enemy, at full force only if that is straight ahead. Failing that, it heals
 * the friend ahead. */
sp_intent sp_step_intent(const sp_step *step, int x, int y) {
    uint8_t owner = sp_board_owner(step->before, x, y);
    if (owner == SP_EMPTY || !acts(step, x, y)) return (sp_intent){SP_REST, 0, 0};
    const sp_team_params *params = &step->params[owner - 1];
    int jitter = sp_step_noise(step, y)[x] % SP_JITTER - SP_JITTER / 2;
    int sector = (sp_heading)(heading_at(step, params, x, y) + jitter) / 16;
    uint8_t exits = step->terrain->exits[y * step->terrain->stride + x];

    sp_intent intent = {SP_REST, 0, 0};
    for (int rank = 0; rank < SP_PREFERENCES; rank++) {
        uint8_t d = (uint8_t)sp_preferred_direction(sector, rank);
        if (!(exits >> d & 1)) continue;
        uint8_t other = sp_board_owner(step->before, x + SP_DX[d], y + SP_DY[d]);
        if (other == SP_EMPTY) return (sp_intent){SP_MOVE, d, 0};
        bool enemy = step->sides[other - 1] != step->sides[owner - 1];
        if (enemy && intent.action != SP_HIT)
            intent = (sp_intent){SP_HIT, d, rank ? params->glancing_hit : params->frontal_hit};
        if (!enemy && rank == 0) intent = (sp_intent){SP_HEAL, d, 0};
    }
    if (intent.action == SP_HIT && intent.force == 0) intent.action = SP_REST;
    return intent;
}

static sp_intent intent_at(const band *rows, int x, int y) {
    return rows->intents[y % KEPT_ROWS][x];
}

/* What the neighbour behind (x, y) in direction d means to do to that cell. */
static sp_intent arriving(const band *rows, int x, int y, int d) {
    sp_intent intent = intent_at(rows, x - SP_DX[d], y - SP_DY[d]);
    return intent.direction == d ? intent : (sp_intent){SP_REST, 0, 0};
}

/* Pass 2. Of the neighbours that do `action` to a cell, chance picks one. Returns its direction. */
static int chosen_direction(const band *rows, int x, int y, int action) {
    int tie = sp_step_noise(rows->step, y)[x] / 16;
    for (int rank = 0; rank < SP_DIRECTIONS; rank++) {
        int d = sp_tied_direction(tie, rank);
        if (arriving(rows, x, y, d).action == action) return d;
    }
    return NOBODY;
}

/* A particle that stays takes every hit aimed at it, and one dose of healing at most. When its
 * health runs out it joins an attacker's team. */
static void stand(const band *rows, int x, int y, int *gains) {
    const sp_step *step = rows->step;
    uint8_t owner = sp_board_owner(step->before, x, y);
    int health = sp_board_health(step->before, x, y);
    int healing = 0;
    for (int d = 0; d < SP_DIRECTIONS; d++) {
        sp_intent intent = arriving(rows, x, y, d);
        if (intent.action == SP_HIT) health -= intent.force;
        if (intent.action == SP_HEAL) healing = step->healing;
    }
    if (health > 0) {
        sp_board_put(step->after, x, y, owner, (uint8_t)sp_min(health + healing, SP_FULL_HEALTH));
        return;
    }
    int d = chosen_direction(rows, x, y, SP_HIT);
    uint8_t victor = sp_board_owner(step->before, x - SP_DX[d], y - SP_DY[d]);
    sp_board_put(step->after, x, y, victor, step->converted_health);
    gains[owner - 1]--;
    gains[victor - 1]++;
}

/* Pass 3. A particle that moves keeps its health: it has dodged what was aimed at its old cell. */
static void commit(const band *rows, int x, int y, int *gains) {
    const sp_board *before = rows->step->before;
    sp_board *after = rows->step->after;
    sp_board_put(after, x, y, SP_EMPTY, 0);
    if (sp_board_owner(before, x, y) == SP_EMPTY) {
        int d = chosen_direction(rows, x, y, SP_MOVE);
        if (d == NOBODY) return;
        sp_point from = {x - SP_DX[d], y - SP_DY[d]};
        sp_board_put(after, x, y, sp_board_owner(before, from.x, from.y),
                     sp_board_health(before, from.x, from.y));
        return;
    }
    sp_intent intent = intent_at(rows, x, y);
    int d = intent.direction;
    bool leaves = intent.action == SP_MOVE &&
                  chosen_direction(rows, x + SP_DX[d], y + SP_DY[d], SP_MOVE) == d;
    if (!leaves) stand(rows, x, y, gains);
}

static void intend_row(band *rows, int y) {
    const sp_board *before = rows->step->before;
    if (y < 0 || y >= before->height) return;
    for (int x = 0; x < before->width; x++)
        rows->intents[y % KEPT_ROWS][x] = sp_step_intent(rows->step, x, y);
}

void sp_step_scalar(const sp_step *step, int top, int bottom, int *gains) {
    band rows = {.step = step};
    for (int y = top - 2; y < top + 2; y++)
        intend_row(&rows, y);
    for (int y = top; y < bottom; y++) {
        intend_row(&rows, y + 2);
        step->after->occupied[y] = step->after->wounded[y] = 0;
        for (int x = 1; x < step->before->width - 1; x++)
            commit(&rows, x, y, gains);
    }
}
