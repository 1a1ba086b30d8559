#include "client/particles/collision_lines.h"

#include "client/particles/xyz.h"

#include <stdlib.h>

enum { LEAF_SEGMENTS = 4, MIN_SIDE = 4 };

/* Rounding must not open a gap at a corner or behind a face: a float's step at the far side of
 * the largest map is a tenth of this. */
static const float SLACK = 0.005F;

typedef struct {
    float left, top, side;
} square;

void sp_fx_line_test(sp_fx_line segment, sp_fx_line path, sp_fx_contact *first) {
    float along_x = segment.end_x - segment.x;
    float along_y = segment.end_y - segment.y;
    float before = (path.x - segment.x) * along_y - (path.y - segment.y) * along_x;
    float after = (path.end_x - segment.x) * along_y - (path.end_y - segment.y) * along_x;
    if (!(after < 0 && after < before)) return;
    float length = sqrtf(along_x * along_x + along_y * along_y);
    if (before < -SLACK * length) return;
    float share = sp_fx_max(before / (before - after), 0);
    if (share >= first->share) return;
    float reach = (sp_fx_mix(path.x, path.end_x, share) - segment.x) * along_x +
                  (sp_fx_mix(path.y, path.end_y, share) - segment.y) * along_y;
    if (reach < -SLACK * length || reach > (length + SLACK) * length) return;
    *first = (sp_fx_contact){share, along_y / length, -along_x / length};
}

static bool touches(sp_fx_line segment, square area) {
    float half = area.side / 2 + 4 * SLACK;
    float half_x = (segment.end_x - segment.x) / 2;
    float half_y = (segment.end_y - segment.y) / 2;
    float apart_x = segment.x + half_x - (area.left + area.side / 2);
    float apart_y = segment.y + half_y - (area.top + area.side / 2);
    return fabsf(apart_x) <= half + fabsf(half_x) && fabsf(apart_y) <= half + fabsf(half_y) &&
           fabsf(apart_x * half_y - apart_y * half_x) <= half * (fabsf(half_x) + fabsf(half_y));
}

static square quarter(square area, int which) {
    float half = area.side / 2;
    return (square){area.left + (which & 1 ? half : 0), area.top + (which & 2 ? half : 0), half};
}

/* Returns NULL, having freed the items, when memory runs out. */
static void *make_room(void *items, int *capacity, int wanted, size_t size) {
    if (items && wanted <= *capacity) return items;
    *capacity = 2 * wanted + 16;
    void *grown = realloc(items, (size_t)*capacity * size);
    if (!grown) free(items);
    return grown;
}

static bool fill(sp_fx_tree *tree, int node, square area, sp_fx_line *segments, int count) {
    if (count <= LEAF_SEGMENTS || area.side <= MIN_SIDE) {
        tree->segments = make_room(tree->segments, &tree->segment_capacity,
                                   tree->segment_count + count, sizeof *segments);
        if (!tree->segments) return false;
        tree->nodes[node] = (sp_fx_node){tree->segment_count, count};
        for (int i = 0; i < count; i++)
            tree->segments[tree->segment_count++] = segments[i];
        return true;
    }
    int children = tree->node_count;
    tree->node_count += 4;
    tree->nodes =
        make_room(tree->nodes, &tree->node_capacity, tree->node_count, sizeof *tree->nodes);
    if (!tree->nodes) return false;
    tree->nodes[node] = (sp_fx_node){children, -1};
    for (int which = 0; which < 4; which++) {
        int inside = 0; /* the quarter's segments are swapped to the front */
        for (int i = 0; i < count; i++) {
            sp_fx_line segment = segments[i];
            if (!touches(segment, quarter(area, which))) continue;
            segments[i] = segments[inside];
            segments[inside++] = segment;
        }
        if (!fill(tree, children + which, quarter(area, which), segments, inside)) return false;
    }
    return true;
}

bool sp_fx_tree_build(sp_fx_tree *tree, sp_fx_line *segments, int count) {
    float low = 0;
    float high = 0;
    for (int i = 0; i < count; i++) {
        const float ends[] = {segments[i].x, segments[i].y, segments[i].end_x, segments[i].end_y};
        for (int j = 0; j < SP_COUNT(ends); j++) {
            low = sp_fx_min(low, ends[j]);
            high = sp_fx_max(high, ends[j]);
        }
    }
    *tree = (sp_fx_tree){.left = low, .top = low, .side = high - low, .node_count = 1};
    tree->nodes = make_room(NULL, &tree->node_capacity, 1, sizeof *tree->nodes);
    if (tree->nodes && fill(tree, 0, (square){low, low, tree->side}, segments, count)) return true;
    sp_fx_tree_destroy(tree);
    return false;
}

void sp_fx_tree_destroy(sp_fx_tree *tree) {
    free(tree->nodes);
    free(tree->segments);
    *tree = (sp_fx_tree){0};
}

static int search(const sp_fx_tree *tree, sp_fx_node node, square area, sp_fx_line path,
                  sp_fx_contact *first) {
    /* Most paths are short, and lie in one quarter nearly all the way down. */
    while (node.count < 0) {
        float middle_x = area.left + area.side / 2;
        float middle_y = area.top + area.side / 2;
        int which = (path.x >= middle_x) + 2 * (path.y >= middle_y);
        if (which != (path.end_x >= middle_x) + 2 * (path.end_y >= middle_y)) break;
        node = tree->nodes[node.first + which];
        area = quarter(area, which);
    }
    for (int i = 0; i < node.count; i++)
        sp_fx_line_test(tree->segments[node.first + i], path, first);
    if (node.count >= 0) return node.count;
    int tested = 0;
    for (int which = 0; which < 4; which++)
        if (touches(path, quarter(area, which)))
            tested +=
                search(tree, tree->nodes[node.first + which], quarter(area, which), path, first);
    return tested;
}

int sp_fx_tree_search(const sp_fx_tree *tree, sp_fx_line path, sp_fx_contact *first) {
    if (!tree->nodes) return 0;
    return search(tree, tree->nodes[0], (square){tree->left, tree->top, tree->side}, path, first);
}
