#include "server/engine/bots/trial_fields.h"

#include <stdlib.h>

enum {
    LEAVES_A_TICK = 1024,
    MIN_TICKS_APART = 4, /* between the solves of one team */
    MAX_TICKS_APART = 32,
};

static int ticks_for_a_solve(const sp_quadtree *tree) {
    return sp_divide_up((int)tree->leaf_count, LEAVES_A_TICK);
}

static int ticks_apart(const sp_trial_fields *fields) {
    return sp_max(ticks_for_a_solve(fields->tree) * sp_team_set_count(fields->users),
                  MIN_TICKS_APART);
}

bool sp_trial_fields_create(sp_trial_fields *fields, const sp_world *world) {
    const sp_layout *layout = world->setup.layout;
    const sp_quadtree *tree = &layout->tree;
    *fields = (sp_trial_fields){.tree = tree};
    if (ticks_for_a_solve(tree) > MAX_TICKS_APART) return true;
    fields->solver = world->solver;
    fields->headings = malloc((size_t)layout->teams * SP_TRIALS * tree->leaf_count);
    fields->teams = calloc((size_t)layout->teams, sizeof *fields->teams);
    return fields->headings && fields->teams && sp_lookahead_create(&fields->lookahead, world);
}

void sp_trial_fields_destroy(sp_trial_fields *fields) {
    free(fields->headings);
    free(fields->teams);
    sp_lookahead_destroy(&fields->lookahead);
    *fields = (sp_trial_fields){0};
}

void sp_trial_fields_enrol(sp_trial_fields *fields, int team, bool user) {
    (user ? sp_team_set_add : sp_team_set_remove)(&fields->users, team);
}

bool sp_trial_fields_suffice(const sp_trial_fields *fields) {
    return fields->solver && ticks_apart(fields) <= MAX_TICKS_APART;
}

bool sp_trial_fields_ready(const sp_trial_fields *fields, int team, uint32_t tick) {
    return tick >= fields->next_solve && sp_trial_fields_suffice(fields) &&
           tick >= fields->teams[team].next_solve;
}

static sp_trial solve(const sp_trial_fields *fields, sp_point place, sp_heading *headings) {
    const sp_quadtree *tree = fields->tree;
    sp_field field = *sp_solver_field(fields->solver, sp_quadtree_leaf_at(tree, place));
    for (sp_leaf_id leaf = 0, count = tree->leaf_count; leaf < count; leaf++)
        headings[leaf] = sp_field_heading(&field, leaf);
    sp_point goal = sp_box_nearest(sp_leaf_box(tree->leaves[field.goal]), place);
    return (sp_trial){
        .place = place, .goal = goal, .goal_box = field.goal_box, .headings = headings};
}

void sp_trial_fields_add(sp_trial_fields *fields, int team, uint32_t tick, sp_point place,
                         sp_point kept) {
    sp_team_trials *own = &fields->teams[team];
    sp_point old = own->trials[own->oldest].place;
    bool keep = own->count == SP_TRIALS && old.x == kept.x && old.y == kept.y;
    int slot = (own->oldest + keep) % SP_TRIALS;
    size_t first = ((size_t)team * SP_TRIALS + (size_t)slot) * fields->tree->leaf_count;
    own->trials[slot] = solve(fields, place, fields->headings + first);
    own->oldest = (slot + 1) % SP_TRIALS;
    own->count = sp_min(own->count + 1, SP_TRIALS);
    own->next_solve = tick + (uint32_t)ticks_apart(fields);
    fields->next_solve = tick + (uint32_t)ticks_for_a_solve(fields->tree);
}
