/* Line segments in a quadtree, to find the first that a particle's path meets. In cells. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Seen on the screen from its start, a segment is solid on its right. It stops only what comes
 * from its left, so a particle that is born inside a wall can leave. */
typedef struct {
    float x, y, end_x, end_y;
} sp_fx_line;

typedef struct {
    float share; /* of the path, before the hit; set it past 1 before a search */
    float normal_x, normal_y;
} sp_fx_contact;

/* Takes the place of `first` if the path meets the segment sooner. */
void sp_fx_line_test(sp_fx_line segment, sp_fx_line path, sp_fx_contact *first);

typedef struct {
    int first; /* the first of four children, or of a leaf's segments */
    int count; /* -1 unless it is a leaf */
} sp_fx_node;

/* All zeros is an empty tree. */
typedef struct {
    float left, top, side;
    sp_fx_node *nodes;
    sp_fx_line *segments; /* by leaf; one that crosses several is in each */
    int node_count, node_capacity, segment_count, segment_capacity;
} sp_fx_tree;

/* Reorders `segments`. Returns false, leaving an empty tree, when memory runs out. */
bool sp_fx_tree_build(sp_fx_tree *tree, sp_fx_line *segments, int count);
void sp_fx_tree_destroy(sp_fx_tree *tree);

/* The same as testing every segment. Returns how many it tested. */
int sp_fx_tree_search(const sp_fx_tree *tree, sp_fx_line path, sp_fx_contact *first);
