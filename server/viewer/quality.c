#include "server/viewer/quality.h"

/* The most blocks in an `auto` frame: a full HD screen's worth, or half that for a client that has
 * not said how large its screen is. */
enum { MAX_BLOCKS = 1 << 21, MAX_BLOCKS_ON_ANY_SCREEN = 1 << 20 };
enum { COARSEST = SP_PICTURE_LEVELS - 1 };

/* From `start`, for `size` cells, within 0 to `side`. At least one cell is left. */
static void clip(uint32_t start, uint32_t size, int side, int *from, int *to) {
    *from = (int)sp_min64(start, sp_max(side - 1, 0));
    *to = (int)sp_min64((int64_t)*from + size, side);
}

static void fit_view(sp_quality *quality) {
    spate_View view = quality->view;
    sp_point size = quality->map_size;
    if (!view.width || !view.height)
        view = (spate_View){0, 0, (uint32_t)size.x, (uint32_t)size.y, view.pixels_across};
    sp_box *cells = &quality->cells;
    clip(view.x, view.width, size.x, &cells->left, &cells->right);
    clip(view.y, view.height, size.y, &cells->top, &cells->bottom);

    int max_blocks = view.pixels_across ? MAX_BLOCKS : MAX_BLOCKS_ON_ANY_SCREEN;
    int level = 0;
    while (level < COARSEST && sp_box_size(*cells) >> 2 * level > max_blocks)
        level++;
    quality->capped = level;
    /* A block of the next level would still be no larger than a pixel. */
    while (level < COARSEST && view.pixels_across &&
           view.width >> (level + 1) >= view.pixels_across)
        level++;
    quality->finest = level;
}

bool sp_quality_set_detail(sp_quality *quality, spate_Detail detail) {
    unsigned size = detail;
    if (size > spate_DETAIL_NONE || (size & (size - 1))) return false;
    quality->detail = detail;
    return true;
}

void sp_quality_set_view(sp_quality *quality, const spate_View *view) {
    quality->view = *view;
    fit_view(quality);
}

void sp_quality_set_map(sp_quality *quality, sp_point map_size) {
    quality->map_size = map_size;
    fit_view(quality);
}

static int level_at(const sp_quality *quality, sp_quality_step step) {
    if (quality->detail == spate_DETAIL_AUTO)
        return sp_max(sp_max(quality->finest, quality->limit.level), step.level);
    int finest = quality->limit.level ? quality->capped : 0;
    if (quality->limit.strict) finest = sp_max(finest, quality->limit.level);
    return sp_max(sp_lowest_bit(quality->detail), finest);
}

static bool is_fast_at(const sp_quality *quality, sp_quality_step step) {
    return quality->frame_rate != spate_FRAME_RATE_30 && !quality->limit.slow_only &&
           !step.slow_only;
}

sp_selection sp_quality_select(const sp_quality *quality, sp_quality_step step) {
    sp_selection selection = sp_select(is_fast_at(quality, step) ? SP_FAST : SP_SLOW,
                                       level_at(quality, step), quality->cells, quality->map_size);
    selection.focus.own = quality->own;
    return selection;
}

static bool keeps_rate_longest(const sp_quality *quality) {
    return quality->frame_rate == spate_FRAME_RATE_60;
}

bool sp_quality_step_coarser(const sp_quality *quality, sp_quality_step *step) {
    int level = level_at(quality, quality->step);
    if (quality->detail != spate_DETAIL_AUTO || level == COARSEST) return false;
    *step = (sp_quality_step){level + 1, quality->step.slow_only || !keeps_rate_longest(quality)};
    return true;
}

bool sp_quality_step_down(const sp_quality *quality, sp_quality_step *step) {
    if (!is_fast_at(quality, quality->step)) return sp_quality_step_coarser(quality, step);
    if (keeps_rate_longest(quality) && sp_quality_step_coarser(quality, step)) return true;
    *step = (sp_quality_step){quality->step.level, true};
    return true;
}

bool sp_quality_step_up(const sp_quality *quality, sp_quality_step *step) {
    const sp_quality_step best = {0};
    sp_quality_step now = quality->step;
    int level = level_at(quality, now);
    int best_level = level_at(quality, best);
    bool can_be_faster = now.slow_only && is_fast_at(quality, best);
    if (can_be_faster && (level == best_level || keeps_rate_longest(quality)))
        *step = (sp_quality_step){level == best_level ? 0 : level, false};
    else if (level > best_level)
        *step = (sp_quality_step){level - 1 == best_level ? 0 : level - 1, now.slow_only};
    else
        return false;
    return true;
}
