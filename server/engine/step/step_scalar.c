/* The rules of movement and combat, one cell at a time. This file is their definition.
 *
 * Beyond a join the plane goes on with a copy of the map, so passes 2 and 3 see no edge there. */
#include "server/engine/step/step.h"

#include <string.h>

enum { KEPT_ROWS = 8, MARGIN = 2, REACH = MARGIN + 1, MAX_COLUMNS = 256 };

/* A cell after pass 1. In a mirrored copy, the intent's direction is mirrored too. */
typedef struct {
    uint8_t owner, health;
    sp_intent intent;

    /* What its neighbours mean to do to it. */
    uint8_t movers, hitters; /* a bit for the direction in which each goes */
    bool healed;
    uint16_t force;
} site;

/* The rows near the one being written. Pass 1 covers a margin round the box, and reaches one cell
 * farther. */
typedef struct {
    const sp_step *step;
    int left;
    site sites[KEPT_ROWS][MAX_COLUMNS + 2 * REACH];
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
sp_intent sp_step_intent(const sp_step *step, int x, int y, uint8_t exits) {
    uint8_t owner = sp_board_owner(step->before, x, y);
    if (owner == SP_EMPTY) return (sp_intent){SP_REST, 0, 0};
    const sp_team_params *params = &step->params[owner - 1];
    if (!acts(step, params, x, y)) return (sp_intent){SP_REST, 0, 0};
    int jitter = sp_step_noise(step, y)[x] % SP_JITTER - SP_JITTER / 2;
    int sector = (sp_heading)(heading_at(step, params, x, y) + jitter) / 16;
    uint8_t inner = step->terrain->exits[y * step->terrain->stride + x]; /* over no join */

    sp_intent intent = {SP_REST, 0, 0};
#pragma GCC unroll 4
    for (int rank = 0; rank < SP_PREFERENCES; rank++) {
        uint8_t d = (uint8_t)sp_preferred_direction(sector, rank);
        if (!(exits >> d & 1)) continue;
        sp_point next = {x + SP_DX[d], y + SP_DY[d]};
        if (!(inner >> d & 1)) next = sp_wrap_fold(step->before->wrap, next);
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

static site *site_at(band *rows, int x, int y) {
    return &rows->sites[(unsigned)(y + REACH) % KEPT_ROWS][x - rows->left + REACH];
}

/* The neighbour that would reach (x, y) by going in direction d. */
static const site *behind(band *rows, int x, int y, int d) {
    return site_at(rows, x - SP_DX[d], y - SP_DY[d]);
}

/* The cell of the map that a place in the plane stands for. */
typedef struct {
    int x, y;
    int flips; /* the axes that run backward at that place */
} source;

static inline source source_of(const sp_board *board, int x, int y) {
    if (sp_box_holds(board->wrap.tile, x, y)) return (source){x, y, 0};
    sp_point place = {x, y};
    sp_point cell = sp_wrap_fold(board->wrap, place);
    return (source){cell.x, cell.y,
                    sp_wrap_flips(board->wrap, sp_wrap_copy_at(board->wrap, place))};
}

/* Notes a particle's intent in its own site, and in that of the cell that it is aimed at. */
static void intend(band *rows, int x, int y) {
    const sp_step *step = rows->step;
    const sp_board *board = step->before;
    source cell = source_of(board, x, y);
    if (!sp_box_holds(board->wrap.tile, cell.x, cell.y)) return;
    uint8_t owner = sp_board_owner(board, cell.x, cell.y);
    if (owner == SP_EMPTY) return;
    sp_intent intent =
        sp_step_intent(step, cell.x, cell.y, sp_terrain_exits(step->terrain, cell.x, cell.y));
    int d = intent.direction = (uint8_t)sp_direction_flipped(intent.direction, cell.flips);
    site *own = site_at(rows, x, y);
    own->owner = owner;
    own->health = sp_board_health(board, cell.x, cell.y);
    own->intent = intent;

    site *target = site_at(rows, x + SP_DX[d], y + SP_DY[d]);
    target->movers |= (uint8_t)((intent.action == SP_MOVE) << d);
    target->hitters |= (uint8_t)((intent.action == SP_HIT) << d);
    target->healed |= intent.action == SP_HEAL;
    target->force += intent.force;
}

/* Pass 2. Of the neighbours that move to a cell, or that hit it, chance picks one. `rivals` has a
 * bit for the direction of each, and is not 0. Returns its direction. */
static int chosen_direction(const sp_step *step, int x, int y, unsigned rivals) {
    if (!(rivals & (rivals - 1))) return sp_lowest_bit(rivals);
    source cell = source_of(step->before, x, y);
    int tie = sp_step_noise(step, cell.y)[cell.x] / 16;
    for (int rank = 0;; rank++) {
        int d = sp_direction_flipped(sp_tied_direction(tie, rank), cell.flips);
        if (rivals >> d & 1) return d;
    }
}

/* A particle that stays takes every hit aimed at it, scaled by its team's vulnerability, and one
 * dose of healing at most. When its health runs out it joins an attacker's team. */
static void stand(band *rows, int x, int y, int *gains) {
    const sp_step *step = rows->step;
    const site *own = site_at(rows, x, y);
    int health = own->health;
    if (own->force)
        health -=
            sp_step_scale(sp_min(own->force, UINT8_MAX), step->params[own->owner - 1].vulnerability,
                          sp_step_noise(step, y)[x] % SP_UNSCALED);
    if (health > 0) {
        sp_board_put(step->after, x, y, own->owner,
                     (uint8_t)sp_min(health + own->healed * step->healing, SP_FULL_HEALTH));
        return;
    }
    uint8_t victor = behind(rows, x, y, chosen_direction(step, x, y, own->hitters))->owner;
    sp_board_put(step->after, x, y, victor, step->converted_health);
    gains[own->owner - 1]--;
    gains[victor - 1]++;
}

/* Pass 3. A particle that moves keeps its health: it has dodged what was aimed at its old cell. */
static void commit(band *rows, int x, int y, int *gains) {
    const sp_step *step = rows->step;
    const site *own = site_at(rows, x, y);
    sp_board_remove(step->after, x, y);
    if (own->owner == SP_EMPTY) {
        if (!own->movers) return;
        const site *mover = behind(rows, x, y, chosen_direction(step, x, y, own->movers));
        sp_board_put(step->after, x, y, mover->owner, mover->health);
        return;
    }
    int d = own->intent.direction;
    sp_point to = {x + SP_DX[d], y + SP_DY[d]};
    bool leaves = own->intent.action == SP_MOVE &&
                  chosen_direction(step, to.x, to.y, site_at(rows, to.x, to.y)->movers) == d;
    if (!leaves) stand(rows, x, y, gains);
}

static void clear_row(band *rows, sp_box box, int y) {
    int columns = box.right - box.left + 2 * REACH;
    memset(site_at(rows, box.left - REACH, y), 0, (size_t)columns * sizeof(site));
}

/* The box is at most MAX_COLUMNS wide. */
static void step_columns(const sp_step *step, sp_box box, int *gains) {
    band rows;
    rows.step = step;
    rows.left = box.left;
    clear_row(&rows, box, box.top - REACH);
    clear_row(&rows, box, box.top - MARGIN);
    for (int ahead = box.top - MARGIN; ahead < box.bottom + MARGIN; ahead++) {
        clear_row(&rows, box, ahead + 1);
        for (int x = box.left - MARGIN; x < box.right + MARGIN; x++)
            intend(&rows, x, ahead);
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
