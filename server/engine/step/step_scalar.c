/* The rules of movement and combat, one cell at a time. This file is their definition.
 *
 * Beyond a join the plane goes on with a copy of the map, so passes 2 and 3 see no edge there. */
#include "server/engine/step/step.h"

enum { NOBODY = -1, KEPT_ROWS = 8, MARGIN = 2, MAX_COLUMNS = 256 };

/* A cell after pass 1. In a mirrored copy, the intent's direction is mirrored too. */
typedef struct {
    uint8_t owner, health, noise;
    uint8_t flips; /* the axes that run backward there */
    sp_intent intent;
} site;

/* The rows near the one being written. */
typedef struct {
    const sp_step *step;
    int left;
    site sites[KEPT_ROWS][MAX_COLUMNS + 2 * MARGIN];
} band;

/* For the other kernels, fields give currents their headings and keep them out of the goal box. */
static sp_heading heading_at(const sp_step *step, const sp_team_params *params, int x, int y) {
    const sp_terrain *terrain = step->terrain;
    int current = sp_map_current(terrain->map, x, y);
    if (current != SP_NO_CURRENT) return sp_direction_heading(current);
    if (sp_box_holds(params->goal_box, x, y))
        return *sp_terrain_homing(terrain, x, y, params->target);
    int cell = y * terrain->stride + x;
    return params->headings[terrain->first_run[cell / SP_CELL_GROUP] + terrain->slots[cell]];
}

static bool acts(const sp_step *step, const sp_team_params *params, int x, int y) {
    const sp_ground *ground = step->ground;
    uint8_t aura = ground->auras ? ground->auras[y * ground->stride + x] : SP_AURA_NONE;
    int act_chance = sp_step_scale(step->act_chance[aura], params->speed, SP_UNSCALED / 2);
    return act_chance >= SP_FULL_ACT_CHANCE ||
           sp_step_act_noise(step, y)[x] % SP_FULL_ACT_CHANCE < act_chance;
}

/* Pass 1. A particle that acts moves to the free neighbour nearest to its heading. If there is none
 * it hits the nearest enemy, at full force only if that is straight ahead. Failing that, it heals
 * the friend ahead. */
sp_intent sp_step_intent(const sp_step *step, int x, int y) {
    uint8_t owner = sp_board_owner(step->before, x, y);
    if (owner == SP_EMPTY) return (sp_intent){SP_REST, 0, 0};
    const sp_team_params *params = &step->params[owner - 1];
    if (!acts(step, params, x, y)) return (sp_intent){SP_REST, 0, 0};
    int jitter = sp_step_noise(step, y)[x] % SP_JITTER - SP_JITTER / 2;
    int sector = (sp_heading)(heading_at(step, params, x, y) + jitter) / 16;
    uint8_t exits = sp_terrain_exits(step->terrain, x, y);

    sp_intent intent = {SP_REST, 0, 0};
    for (int rank = 0; rank < SP_PREFERENCES; rank++) {
        uint8_t d = (uint8_t)sp_preferred_direction(sector, rank);
        if (!(exits >> d & 1)) continue;
        sp_point next = sp_map_neighbour(step->terrain->map, (sp_point){x, y}, d);
        uint8_t other = sp_board_owner(step->before, next.x, next.y);
        if (other == SP_EMPTY) return (sp_intent){SP_MOVE, d, 0};
        bool enemy = step->sides[other - 1] != step->sides[owner - 1];
        if (enemy && intent.action != SP_HIT)
            intent = (sp_intent){SP_HIT, d, rank ? params->glancing_hit : params->frontal_hit};
        if (!enemy && rank == 0) intent = (sp_intent){SP_HEAL, d, 0};
    }
    if (intent.action == SP_HIT && intent.force == 0) intent.action = SP_REST;
    return intent;
}

static site intend(const sp_step *step, sp_point place) {
    const sp_board *board = step->before;
    int flips = 0;
    if (!sp_box_holds(board->wrap.tile, place.x, place.y)) {
        flips = sp_wrap_flips(board->wrap, sp_wrap_copy_at(board->wrap, place));
        place = sp_wrap_fold(board->wrap, place);
        if (!sp_box_holds(board->wrap.tile, place.x, place.y)) return (site){0};
    }
    sp_intent intent = sp_step_intent(step, place.x, place.y);
    intent.direction = (uint8_t)sp_direction_flipped(intent.direction, flips);
    return (site){.owner = sp_board_owner(board, place.x, place.y),
                  .health = sp_board_health(board, place.x, place.y),
                  .noise = sp_step_noise(step, place.y)[place.x],
                  .flips = (uint8_t)flips,
                  .intent = intent};
}

static const site *site_at(const band *rows, int x, int y) {
    return &rows->sites[(y + MARGIN) % KEPT_ROWS][x - rows->left + MARGIN];
}

/* The neighbour that would reach (x, y) by going in direction d. */
static const site *behind(const band *rows, int x, int y, int d) {
    return site_at(rows, x - SP_DX[d], y - SP_DY[d]);
}

/* What that neighbour means to do to the cell. */
static sp_intent arriving(const band *rows, int x, int y, int d) {
    sp_intent intent = behind(rows, x, y, d)->intent;
    intent.action = intent.direction == d ? intent.action : SP_REST;
    return intent;
}

/* Pass 2. Of the neighbours that do `action` to a cell, chance picks one. Returns its direction. */
static int chosen_direction(const band *rows, int x, int y, int action) {
    const site *own = site_at(rows, x, y);
    unsigned rivals = 0;
#pragma GCC unroll 8
    for (int d = 0; d < SP_DIRECTIONS; d++)
        rivals |= (unsigned)(arriving(rows, x, y, d).action == action) << d;
    if (!(rivals & (rivals - 1))) return rivals ? sp_lowest_bit(rivals) : NOBODY;
    for (int rank = 0;; rank++) {
        int d = sp_direction_flipped(sp_tied_direction(own->noise / 16, rank), own->flips);
        if (rivals >> d & 1) return d;
    }
}

/* A particle that stays takes every hit aimed at it, scaled by its team's vulnerability, and one
 * dose of healing at most. When its health runs out it joins an attacker's team. */
static void stand(const band *rows, int x, int y, int *gains) {
    const sp_step *step = rows->step;
    const site *own = site_at(rows, x, y);
    int force = 0;
    int healing = 0;
#pragma GCC unroll 8
    for (int d = 0; d < SP_DIRECTIONS; d++) {
        sp_intent intent = arriving(rows, x, y, d);
        if (intent.action == SP_HIT) force += intent.force;
        if (intent.action == SP_HEAL) healing = step->healing;
    }
    int health = own->health - sp_step_scale(sp_min(force, UINT8_MAX),
                                             step->params[own->owner - 1].vulnerability,
                                             own->noise % SP_UNSCALED);
    if (health > 0) {
        sp_board_put(step->after, x, y, own->owner,
                     (uint8_t)sp_min(health + healing, SP_FULL_HEALTH));
        return;
    }
    uint8_t victor = behind(rows, x, y, chosen_direction(rows, x, y, SP_HIT))->owner;
    sp_board_put(step->after, x, y, victor, step->converted_health);
    gains[own->owner - 1]--;
    gains[victor - 1]++;
}

/* Pass 3. A particle that moves keeps its health: it has dodged what was aimed at its old cell. */
static void commit(const band *rows, int x, int y, int *gains) {
    const site *own = site_at(rows, x, y);
    sp_board *after = rows->step->after;
    sp_board_put(after, x, y, SP_EMPTY, 0);
    if (own->owner == SP_EMPTY) {
        int d = chosen_direction(rows, x, y, SP_MOVE);
        if (d == NOBODY) return;
        const site *mover = behind(rows, x, y, d);
        sp_board_put(after, x, y, mover->owner, mover->health);
        return;
    }
    int d = own->intent.direction;
    bool leaves = own->intent.action == SP_MOVE &&
                  chosen_direction(rows, x + SP_DX[d], y + SP_DY[d], SP_MOVE) == d;
    if (!leaves) stand(rows, x, y, gains);
}

/* The box is at most MAX_COLUMNS wide. */
static void step_columns(const sp_step *step, sp_box box, int *gains) {
    band rows;
    rows.step = step;
    rows.left = box.left;
    for (int ahead = box.top - MARGIN; ahead < box.bottom + MARGIN; ahead++) {
        site *next = rows.sites[(ahead + MARGIN) % KEPT_ROWS];
        for (int x = box.left - MARGIN; x < box.right + MARGIN; x++)
            *next++ = intend(step, (sp_point){x, ahead});
        for (int x = box.left; ahead - MARGIN >= box.top && x < box.right; x++)
            commit(&rows, x, ahead - MARGIN, gains);
    }
}

void sp_step_box(const sp_step *step, sp_box box, int *gains) {
    for (int left = box.left; left < box.right; left += MAX_COLUMNS)
        step_columns(step,
                     (sp_box){left, box.top, sp_min(left + MAX_COLUMNS, box.right), box.bottom},
                     gains);
}

void sp_step_scalar(const sp_step *step, int top, int bottom, int *gains) {
    for (int y = top; y < bottom; y++)
        step->after->occupied[y] = step->after->wounded[y] = 0;
    sp_step_box(step, (sp_box){1, top, step->before->width - 1, bottom}, gains);
}
