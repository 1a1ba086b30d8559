#include "server/live/field_cache.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

typedef struct {
    ground place;
    const sp_quadtree *tree;
    sp_solver *solver;
    sp_field_cache *cache;
    sp_field field;
} fixture;

static void open_fixture(fixture *self) {
    open_ground(&self->place, MAP_PILLARS, 96, 64, 2);
    self->tree = &self->place.setup.layout->tree;
    self->solver = sp_solver_create(self->tree);
    self->cache = sp_field_cache_create(self->tree);
    require(self->solver && self->cache && sp_field_create(&self->field, self->tree));
}

static void close_fixture(fixture *self) {
    sp_field_destroy(&self->field);
    sp_field_cache_destroy(self->cache);
    sp_solver_destroy(self->solver);
    close_ground(&self->place);
}

/* Half a field more leaves room for what is kept beside the entries. */
static void make_room_for(fixture *self, size_t fields) {
    sp_field_cache_set_limit(self->cache, (4 * fields + 2) * self->tree->leaf_count);
}

/* Checks the field against the solver's, and returns whether it had been kept. */
static bool get(fixture *self, sp_leaf_id goal) {
    bool was_kept = sp_field_cache_get(self->cache, goal, &self->field);
    const sp_field *solved = sp_solver_field(self->solver, goal);
    assert_int_equal(self->field.goal, goal);
    assert_true(sp_box_equals(self->field.goal_box, solved->goal_box));
    for (sp_leaf_id leaf = 0; leaf < self->tree->leaf_count; leaf++)
        require(sp_field_entry(&self->field, leaf) == sp_field_entry(solved, leaf));
    return was_kept;
}

TEST(a_field_is_the_solvers_whatever_was_kept_or_dropped) {
    fixture self;
    open_fixture(&self);
    uint64_t random = 1;
    int kept = 0;
    for (int i = 0; i < 2000; i++) {
        if (i % 100 == 0) make_room_for(&self, sp_random(&random, 40));
        kept += get(&self, self.tree->leaf_count - 1 - sp_random(&random, 40));
    }
    assert_in_range(kept, 200, 1800);
    close_fixture(&self);
}

TEST(it_keeps_as_many_fields_as_its_limit_allows) {
    fixture self;
    open_fixture(&self);
    assert_false(get(&self, 0));
    assert_false(get(&self, 0));
    make_room_for(&self, 8);
    for (sp_leaf_id i = 0; i < 16; i++)
        assert_int_equal(get(&self, i % 8), i >= 8);

    make_room_for(&self, 3);
    make_room_for(&self, 8);
    int kept = 0;
    for (sp_leaf_id goal = 0; goal < 8; goal++)
        kept += get(&self, goal);
    assert_int_equal(kept, 3);
    close_fixture(&self);
}

TEST(a_goal_in_steady_use_outlasts_those_that_come_once) {
    fixture self;
    open_fixture(&self);
    make_room_for(&self, 4);
    get(&self, 50);
    for (sp_leaf_id goal = 0; goal < 100; goal++) {
        assert_true(get(&self, 50));
        assert_int_equal(get(&self, goal), goal == 50);
    }
    close_fixture(&self);
}

RUN_TESTS(CASE(a_field_is_the_solvers_whatever_was_kept_or_dropped),
          CASE(it_keeps_as_many_fields_as_its_limit_allows),
          CASE(a_goal_in_steady_use_outlasts_those_that_come_once))
