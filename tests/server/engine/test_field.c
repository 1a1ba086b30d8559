#include "tests/support/maps.h"
#include "tests/support/test.h"

enum { WIDTH = 101, HEIGHT = 75 };

#define EACH_KIND for (map_kind kind = 0; kind < MAP_KINDS; kind++)
#define EACH_CELL(box)                             \
    for (int y = (box).top; y < (box).bottom; y++) \
        for (int x = (box).left; x < (box).right; x++)
#define EACH_EDGE(leaf)                                              \
    for (const sp_edge *edge = tree->edges + tree->first_edge[leaf]; \
         edge < tree->edges + tree->first_edge[(leaf) + 1]; edge++)

static const sp_box WHOLE = {0, 0, WIDTH, HEIGHT};

static const sp_quadtree *open_tree(ground *place, map_kind kind) {
    open_ground(place, kind, WIDTH, HEIGHT, 2);
    return &place->setup.layout->tree;
}

static bool is_floor(const sp_map *map, sp_box box) {
    EACH_CELL(box) {
        if (!sp_box_holds(WHOLE, x, y) || !map->floor[y * WIDTH + x]) return false;
    }
    return true;
}

static sp_box padded(int x, int y, int side) {
    return (sp_box){x - 1, y - 1, x + side + 1, y + side + 1};
}

TEST(leaves_cover_the_floor_once_and_are_as_large_as_the_walls_allow) {
    EACH_KIND {
        ground place;
        const sp_quadtree *tree = open_tree(&place, kind);
        int covered = 0;
        for (sp_leaf_id id = 0; id < tree->leaf_count; id++) {
            sp_leaf leaf = tree->leaves[id];
            assert_true(SP_LEAF_SIDE % leaf.side == 0 && (leaf.x | leaf.y) % leaf.side == 0);
            assert_true(is_floor(&place.map, leaf.side == 1 ? sp_leaf_box(leaf)
                                                            : padded(leaf.x, leaf.y, leaf.side)));
            int twice = 2 * leaf.side;
            assert_true(twice > SP_LEAF_SIDE ||
                        !is_floor(&place.map, padded(leaf.x & -twice, leaf.y & -twice, twice)));
            EACH_CELL(sp_leaf_box(leaf)) {
                assert_int_equal(sp_quadtree_leaf_at(tree, (sp_point){x, y}), id);
                covered++;
            }
        }
        assert_int_equal(covered, place.map.floor_cells);
        close_ground(&place);
    }
}

static uint32_t edge_length(const sp_quadtree *tree, sp_leaf_id from, sp_leaf_id to) {
    EACH_EDGE(from) {
        if (edge->to == to) return edge->weight >> 8;
    }
    return 0;
}

TEST(leaves_are_joined_both_ways_exactly_where_a_particle_can_step) {
    EACH_KIND {
        ground place;
        const sp_quadtree *tree = open_tree(&place, kind);
        bool *joined = malloc(tree->leaf_count);
        require(joined);
        for (sp_leaf_id id = 0; id < tree->leaf_count; id++) {
            memset(joined, 0, tree->leaf_count);
            uint32_t count = 0;
            EACH_CELL(sp_leaf_box(tree->leaves[id])) {
                for (int d = 0; d < SP_DIRECTIONS; d++) {
                    if (!(sp_map_exits(&place.map, x, y) >> d & 1)) continue;
                    sp_leaf_id next =
                        sp_quadtree_leaf_at(tree, (sp_point){x + SP_DX[d], y + SP_DY[d]});
                    if (next == id || joined[next]) continue;
                    joined[next] = true;
                    count++;
                    assert_true(edge_length(tree, id, next) >= SP_CELL_LENGTH);
                    assert_int_equal(edge_length(tree, id, next), edge_length(tree, next, id));
                }
            }
            assert_int_equal(tree->first_edge[id + 1] - tree->first_edge[id], count);
        }
        free(joined);
        close_ground(&place);
    }
}

static int squared_gap(sp_point a, int x, int y) {
    return (a.x - x) * (a.x - x) + (a.y - y) * (a.y - y);
}

TEST(over_a_wall_the_goal_is_the_nearest_floor) {
    ground place;
    const sp_quadtree *tree = open_tree(&place, MAP_CORRIDOR);
    EACH_CELL(WHOLE) {
        if (place.map.floor[y * WIDTH + x]) continue;
        sp_point wall = {x, y};
        int nearest = INT32_MAX;
        for (int cell = 0; cell < WIDTH * HEIGHT; cell++)
            if (place.map.floor[cell])
                nearest = sp_min(nearest, squared_gap(wall, cell % WIDTH, cell / WIDTH));
        sp_leaf goal = tree->leaves[sp_quadtree_leaf_at(tree, wall)];
        assert_int_equal(squared_gap(wall, goal.x, goal.y), nearest);
    }
    close_ground(&place);
}

TEST(walls_that_need_too_many_leaves_are_refused) {
    ground place;
    uint32_t leaves = open_tree(&place, MAP_RUBBLE)->leaf_count;
    sp_error error;
    assert_null(sp_layout_create(&place.map, 4, 4 * (int)leaves - 1, &error));
    assert_contains(error.text, "--max-leaves");
    sp_layout *layout = sp_layout_create(&place.map, 4, 4 * (int)leaves, &error);
    assert_non_null(layout);
    sp_layout_release(layout);
    close_ground(&place);
}

/* Distances are the shortest if the goal's is 0, and each other is the least that an edge offers.
 */
static void assert_shortest(const sp_quadtree *tree, const sp_field *field) {
    for (sp_leaf_id id = 0; id < tree->leaf_count; id++) {
        uint32_t best = id == field->goal ? 0 : UINT32_MAX;
        EACH_EDGE(id) {
            uint32_t offer = sp_field_distance(field, edge->to) + (edge->weight >> 8);
            if (offer < best) best = offer;
        }
        assert_int_equal(sp_field_distance(field, id), best);
    }
}

TEST(a_field_has_the_shortest_distances_and_depends_on_its_goal_alone) {
    uint64_t chance = 1;
    EACH_KIND {
        ground place;
        const sp_quadtree *tree = open_tree(&place, kind);
        sp_solver *used = sp_solver_create(tree);
        sp_field fields[2];
        require(used && sp_field_create(&fields[0], tree));
        for (int round = 0; round < 12; round++) {
            sp_point cursor = random_floor(&place.map, &chance);
            sp_solver *fresh = sp_solver_create(tree);
            require(fresh && sp_field_create(&fields[1], tree));
            sp_solver_run(used, sp_quadtree_leaf_at(tree, cursor), &fields[0]);
            sp_solver_run(fresh, sp_quadtree_leaf_at(tree, cursor), &fields[1]);
            assert_shortest(tree, &fields[0]);
            for (sp_leaf_id id = 0; id < tree->leaf_count; id++)
                assert_int_equal(sp_field_entry(&fields[0], id), sp_field_entry(&fields[1], id));
            assert_true(sp_box_holds(fields[0].goal_box, cursor.x, cursor.y));
            assert_true(is_floor(&place.map, fields[0].goal_box));
            sp_field_destroy(&fields[1]);
            sp_solver_destroy(fresh);
        }
        sp_field_destroy(&fields[0]);
        sp_solver_destroy(used);
        close_ground(&place);
    }
}

RUN_TESTS(CASE(leaves_cover_the_floor_once_and_are_as_large_as_the_walls_allow),
          CASE(leaves_are_joined_both_ways_exactly_where_a_particle_can_step),
          CASE(over_a_wall_the_goal_is_the_nearest_floor),
          CASE(walls_that_need_too_many_leaves_are_refused),
          CASE(a_field_has_the_shortest_distances_and_depends_on_its_goal_alone))
