/* A join changes the intents only of particles on the edge. Those decide the fates of the cells
 * within two of them, on both sides. So the cells within three of an edge are stepped again, a
 * block at a time, wherever such a change is near. */
#include "server/engine/step/joins.h"

enum { DEPTH = 3, REACH = 2, BLOCK = 16 };

/* Whether the particle at a place in the plane, if any, would act otherwise with no joins. */
static bool is_diverted(const sp_step *step, sp_point place) {
    const sp_board *board = step->before;
    sp_point cell = sp_wrap_fold(board->wrap, place);
    if (!sp_box_holds(board->wrap.tile, cell.x, cell.y) ||
        sp_board_owner(board, cell.x, cell.y) == SP_EMPTY)
        return false;
    const sp_terrain *terrain = step->terrain;
    uint8_t all = sp_terrain_exits(terrain, cell.x, cell.y);
    uint8_t inner = terrain->exits[cell.y * terrain->stride + cell.x];
    if (all == inner) return false;
    sp_intent with = sp_step_intent(step, cell.x, cell.y, all);
    if (with.action != SP_REST) return !(inner >> with.direction & 1);
    return sp_step_intent(step, cell.x, cell.y, inner).action != SP_REST;
}

/* One edge of the map. */
typedef struct {
    bool upright;
    int at; /* the column or row just after the join */
} edge;

static sp_point place_on(edge join, int along, int across) {
    return join.upright ? (sp_point){join.at + across, along} : (sp_point){along, join.at + across};
}

static bool has_change(const sp_step *step, edge join, int along) {
    return is_diverted(step, place_on(join, along, -1)) ||
           is_diverted(step, place_on(join, along, 0));
}

/* Whether a row or column of the plane is empty from one place to another. It says no for one that
 * runs past a corner of the map. */
static bool is_empty(const sp_board *board, sp_point from, sp_point to) {
    sp_point first = sp_wrap_copy_at(board->wrap, from);
    sp_point last = sp_wrap_copy_at(board->wrap, to);
    if (first.x != last.x || first.y != last.y) return false;
    from = sp_wrap_fold(board->wrap, from);
    to = sp_wrap_fold(board->wrap, to);
    sp_box line = sp_box_overlap(board->wrap.tile,
                                 (sp_box){sp_min(from.x, to.x), sp_min(from.y, to.y),
                                          sp_max(from.x, to.x) + 1, sp_max(from.y, to.y) + 1});
    uint64_t spans = UINT64_C(1) << line.left / SP_SPAN | UINT64_C(1) << (line.right - 1) / SP_SPAN;
    uint8_t owners = SP_EMPTY;
    for (int y = line.top; y < line.bottom; y++)
        for (int x = line.left; board->occupied[y] & spans && x < line.right; x++)
            owners |= sp_board_owner(board, x, y);
    return owners == SP_EMPTY;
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

/* The cells of `band` that are near a join, from `first` to `last` along it. */
static sp_box block_of(edge join, int first, int last, sp_box band) {
    sp_point corner = place_on(join, first, -DEPTH);
    sp_point end = place_on(join, last + 1, DEPTH);
    return sp_box_overlap(band, (sp_box){corner.x, corner.y, end.x, end.y});
}

static void redo_block(const sp_step *step, sp_box band, edge join, int start, int *gains) {
    sp_box block = block_of(join, start, start + BLOCK - 1, band);
    int first = start - REACH;
    int last = (join.upright ? block.bottom : block.right) - 1 + REACH;
    if (sp_box_is_empty(block) ||
        (is_empty(step->before, place_on(join, first, -1), place_on(join, last, -1)) &&
         is_empty(step->before, place_on(join, first, 0), place_on(join, last, 0))) ||
        is_idle(step, block))
        return;
    while (first <= last && !has_change(step, join, first))
        first++;
    if (first > last) return;
    while (!has_change(step, join, last))
        last--;
    block = block_of(join, first - REACH, last + REACH, block);
    take_back_gains(step, block, gains);
    sp_step_box(step, block, gains);
}

void sp_step_joins(const sp_step *step, int top, int bottom, int *gains) {
    sp_wrap wrap = step->before->wrap;
    sp_box band = {wrap.tile.left, top, wrap.tile.right, bottom};
    for (int far = 0; far < 2; far++) {
        edge join = {true, far ? wrap.tile.right : wrap.tile.left};
        for (int y = top; wrap.joins.joined & SP_AXIS_X && y < bottom; y += BLOCK)
            redo_block(step, band, join, y, gains);
        join = (edge){false, far ? wrap.tile.bottom : wrap.tile.top};
        for (int x = band.left; wrap.joins.joined & SP_AXIS_Y && x < band.right; x += BLOCK)
            redo_block(step, band, join, x, gains);
    }
}
