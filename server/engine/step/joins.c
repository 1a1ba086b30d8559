/* A join changes the intents only of particles on the edge. Those decide the fates of the cells
 * within two of them, on both sides. So the cells within three of an edge are stepped again, a
 * block at a time, wherever such a particle is near. */
#include "server/engine/step/joins.h"

enum { DEPTH = 3, REACH = 2, BLOCK = 16 };

static bool holds_particle(const sp_board *board, int x, int y) {
    sp_point cell = sp_wrap_fold(board->wrap, (sp_point){x, y});
    return sp_box_holds(board->wrap.tile, cell.x, cell.y) &&
           board->occupied[cell.y] >> cell.x / SP_SPAN & 1 &&
           sp_board_owner(board, cell.x, cell.y) != SP_EMPTY;
}

static bool any_particle(const sp_board *board, sp_box box) {
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            if (holds_particle(board, x, y)) return true;
    return false;
}

/* Whether one healthy team fills the floor of a box and all round it. Nothing happens there. */
static bool is_idle(const sp_step *step, sp_box box) {
    const sp_board *board = step->before;
    uint8_t owner = sp_board_owner(board, box.left, box.top);
    for (int y = box.top - 1; y <= box.bottom; y++) {
        for (int x = box.left - 1; x <= box.right; x++) {
            sp_point cell = {x, y};
            if (!sp_box_holds(board->wrap.tile, x, y)) cell = sp_wrap_fold(board->wrap, cell);
            if (step->terrain->map->floor[cell.y * board->width + cell.x] &&
                (sp_board_owner(board, cell.x, cell.y) != owner ||
                 sp_board_health(board, cell.x, cell.y) != SP_FULL_HEALTH))
                return false;
        }
    }
    return true;
}

/* Nobody enters a cell in the tick in which it is left, so a new owner there is a conversion. */
static void take_back_gains(const sp_step *step, sp_box box, int *gains) {
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            uint8_t loser = sp_board_owner(step->before, x, y);
            uint8_t victor = sp_board_owner(step->after, x, y);
            if (loser == SP_EMPTY || victor == SP_EMPTY) continue;
            gains[loser - 1]++;
            gains[victor - 1]--;
        }
    }
}

/* `join` has the cells on both sides of the join that are near `block`. */
static void redo(const sp_step *step, sp_box band, sp_box block, sp_box join, int *gains) {
    block = sp_box_overlap(block, band);
    if (sp_box_is_empty(block) || !any_particle(step->before, join) || is_idle(step, block)) return;
    take_back_gains(step, block, gains);
    sp_step_box(step, block, gains);
}

void sp_step_joins(const sp_step *step, int top, int bottom, int *gains) {
    sp_wrap wrap = step->before->wrap;
    sp_box band = {wrap.tile.left, top, wrap.tile.right, bottom};
    for (int far = 0; far < 2; far++) {
        int edge = far ? wrap.tile.right : wrap.tile.left;
        for (int y = top; wrap.joins.joined & SP_AXIS_X && y < bottom; y += BLOCK)
            redo(step, band, (sp_box){edge - DEPTH, y, edge + DEPTH, y + BLOCK},
                 (sp_box){edge - 1, y - REACH, edge + 1, y + BLOCK + REACH}, gains);
        edge = far ? wrap.tile.bottom : wrap.tile.top;
        for (int x = band.left; wrap.joins.joined & SP_AXIS_Y && x < band.right; x += BLOCK)
            redo(step, band, (sp_box){x, edge - DEPTH, x + BLOCK, edge + DEPTH},
                 (sp_box){x - REACH, edge - 1, x + BLOCK + REACH, edge + 1}, gains);
    }
}
