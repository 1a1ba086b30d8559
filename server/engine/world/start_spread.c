#include "server/engine/world/start_spread.h"

#include <stdlib.h>

enum { SAMPLES_EACH = 64 };

typedef struct {
    sp_point cell;
    int toll; /* for standing by a wall, or on a current */
} sample;

/* No two samples are at one cell, so these orders are the same with any `qsort`. */
static int by_column(const void *first, const void *second) {
    sp_point a = ((const sample *)first)->cell;
    sp_point b = ((const sample *)second)->cell;
    return a.x != b.x ? a.x - b.x : a.y - b.y;
}

static int by_row(const void *first, const void *second) {
    sp_point a = ((const sample *)first)->cell;
    sp_point b = ((const sample *)second)->cell;
    return a.y != b.y ? a.y - b.y : a.x - b.x;
}

/* One falls at random in each equal stretch of the floor, taken leaf by leaf. */
static void take_samples(const sp_quadtree *tree, sample *samples, int count) {
    int cells = tree->map->floor_cells;
    const sp_leaf *leaf = tree->leaves;
    int passed = 0;
    uint64_t chance = 0;
    for (int i = 0; i < count; i++) {
        int index =
            (int)((int64_t)i * cells / count + sp_random(&chance, (uint32_t)(cells / count)));
        for (; index >= passed + leaf->side * leaf->side; leaf++)
            passed += leaf->side * leaf->side;
        index -= passed;
        sp_point cell = {leaf->x + index % leaf->side, leaf->y + index / leaf->side};
        bool calm = sp_map_current(tree->map, cell.x, cell.y) == SP_NO_CURRENT;
        samples[i] = (sample){cell, (calm ? 0 : 1 << 26) + 256 / leaf->side};
    }
}

static sp_point middle_of(const sample *samples) {
    sp_point sum = {0, 0};
    for (int i = 0; i < SAMPLES_EACH; i++)
        sum = (sp_point){sum.x + samples[i].cell.x, sum.y + samples[i].cell.y};
    sp_point best = {0, 0};
    int least = INT32_MAX;
    for (int i = 0; i < SAMPLES_EACH; i++) {
        int dx = samples[i].cell.x - sum.x / SAMPLES_EACH;
        int dy = samples[i].cell.y - sum.y / SAMPLES_EACH;
        int cost = dx * dx + dy * dy + samples[i].toll;
        if (cost >= least) continue;
        least = cost;
        best = samples[i].cell;
    }
    return best;
}

static void sort_along_longer_side(sample *samples, int count) {
    sp_box box = {INT32_MAX, INT32_MAX, 0, 0};
    for (const sample *at = samples; at < samples + count; at++)
        box = (sp_box){sp_min(box.left, at->cell.x), sp_min(box.top, at->cell.y),
                       sp_max(box.right, at->cell.x), sp_max(box.bottom, at->cell.y)};
    qsort(samples, (size_t)count, sizeof *samples,
          box.right - box.left >= box.bottom - box.top ? by_column : by_row);
}

bool sp_starts_spread(const sp_quadtree *tree, int teams, sp_point *starts, sp_error *error) {
    sample *samples = calloc((size_t)teams * SAMPLES_EACH, sizeof *samples);
    if (!samples) return sp_fail(error, "out of memory.");
    take_samples(tree, samples, teams * SAMPLES_EACH);
    int sharing[SP_MAX_TEAMS] = {teams}; /* by a part's first team: how many teams share it */
    for (int team = 0; team < teams; team++) {
        sample *part = samples + (ptrdiff_t)team * SAMPLES_EACH;
        for (int count = sharing[team]; count > 1; count /= 2) {
            sort_along_longer_side(part, count * SAMPLES_EACH);
            sharing[team + count / 2] = count - count / 2;
        }
        starts[team] = middle_of(part);
    }
    free(samples);
    return true;
}
