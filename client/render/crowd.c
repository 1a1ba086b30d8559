#include "client/render/crowd.h"

#include <stdlib.h>
#include <string.h>

#define LAG 0.2F             /* seconds */
#define JUMP 48.0F           /* cells, beyond an army's own size */
#define MIN_LABELLED 0.7F    /* an army's side, in the shorter sides of a label */
#define LABELLED_WEIGHT 2.0F /* so that labels do not flicker between armies of one size */

void sp_crowd_clear(sp_crowd *crowd) {
    memset(crowd->census.armies, 0, sizeof crowd->census.armies);
    memset(crowd->shown, 0, sizeof crowd->shown);
    crowd->director = (sp_director){0};
    crowd->named = crowd->labelled = SP_NO_TEAMS;
}

void sp_crowd_place_armies(sp_crowd *crowd) {
    for (int team = 0; team < SP_MAX_TEAMS; team++) {
        const sp_census_army *found = &crowd->census.armies[team];
        sp_census_army *shown = &crowd->shown[team];
        float apart = hypotf(found->centre.x - shown->centre.x, found->centre.y - shown->centre.y);
        if (found->cells > 0 && shown->cells > 0 && apart < JUMP + sqrtf(found->cells)) continue;
        *shown = *found;
        sp_team_set_remove(&crowd->named, team);
    }
}

void sp_crowd_note_teams(sp_crowd *crowd, const sp_frame_entities *frame) {
    for (int team = 0; team < frame->team_count; team++) {
        const sp_game_effects_team *listed = &frame->teams[team];
        if (!listed->army) continue;
        sp_team_set_add(&crowd->named, team);
        if (crowd->census.armies[team].cells == 0)
            crowd->shown[team].centre = crowd->census.armies[team].centre =
                sp_position_of_cell(listed->cursor_x, listed->cursor_y);
    }
}

void sp_crowd_advance(sp_crowd *crowd, float seconds) {
    float share = 1 - expf(-seconds / LAG);
    for (int team = 0; team < SP_MAX_TEAMS; team++) {
        const sp_census_army *found = &crowd->census.armies[team];
        sp_census_army *shown = &crowd->shown[team];
        shown->cells += (found->cells - shown->cells) * share;
        shown->centre.x += (found->centre.x - shown->centre.x) * share;
        shown->centre.y += (found->centre.y - shown->centre.y) * share;
    }
}

void sp_crowd_draw_shields(const sp_crowd *crowd, sp_painter *painter, const sp_view *view,
                           const sp_frame_entities *frame) {
    uint32_t rgb = sp_power_rgb(SP_GAME_EFFECTS_SHIELD);
    for (int team = 0; team < frame->team_count; team++) {
        const sp_census_army *army = &crowd->shown[team];
        if (frame->teams[team].power != SP_GAME_EFFECTS_SHIELD || army->cells == 0) continue;
        float x = sp_view_x(view, army->centre.x);
        float y = sp_view_y(view, army->centre.y);
        float radius = (0.7F * sqrtf(army->cells) + 6) * view->scale;
        float rim = sp_limit(radius / 20, 1, 0.35F * sp_view_mark_size(view));
        sp_paint_ring(painter, x, y, 0, radius, sp_ink(rgb, 0.14F));
        sp_paint_ring(painter, x, y, radius - rim, radius, sp_ink(rgb, 0.9F));
    }
}

typedef struct {
    int team;
    float weight;
    sp_position pixel;
} candidate;

static int by_weight(const void *one, const void *other) {
    const candidate *a = one;
    const candidate *b = other;
    if (a->weight == b->weight) return a->team - b->team;
    return a->weight < b->weight ? 1 : -1;
}

static bool lies_in(sp_position pixel, sp_area area, sp_position slack) {
    return pixel.x > (float)area.left - slack.x && pixel.x < (float)area.right + slack.x &&
           pixel.y > (float)area.top - slack.y && pixel.y < (float)area.bottom + slack.y;
}

static int list_candidates(const sp_crowd *crowd, const sp_label_source *source,
                           candidate found[SP_MAX_TEAMS]) {
    const sp_view *view = source->view;
    sp_area screen = {view->margins.left, view->margins.top, view->width - view->margins.right,
                      view->height - view->margins.bottom};
    sp_position half = {source->size.x / 2, source->size.y / 2};
    float min_side = MIN_LABELLED * fminf(source->size.x, source->size.y) / view->scale;
    int count = 0;
    SP_EACH_TEAM(team, crowd->named) {
        const sp_census_army *army = &crowd->shown[team];
        candidate each = {
            team, army->cells, {sp_view_x(view, army->centre.x), sp_view_y(view, army->centre.y)}};
        if (sp_team_set_has(crowd->labelled, team)) each.weight *= LABELLED_WEIGHT;
        if (sp_team_set_has(source->own, team)) each.weight = INFINITY;
        bool covered = source->covered.right && lies_in(each.pixel, source->covered, half);
        if (each.weight >= min_side * min_side && lies_in(each.pixel, screen, (sp_position){0}) &&
            !covered)
            found[count++] = each;
    }
    return count;
}

int sp_crowd_choose_labels(sp_crowd *crowd, const sp_label_source *source, uint8_t *teams,
                           int capacity) {
    candidate found[SP_MAX_TEAMS];
    int count = list_candidates(crowd, source, found);
    qsort(found, (size_t)count, sizeof found[0], by_weight);
    crowd->labelled = SP_NO_TEAMS;
    int chosen = 0;
    for (int i = 0; i < count && chosen < capacity; i++) {
        bool overlaps = false;
        for (int j = 0; j < chosen; j++)
            overlaps |= fabsf(found[i].pixel.x - found[j].pixel.x) < source->size.x &&
                        fabsf(found[i].pixel.y - found[j].pixel.y) < source->size.y;
        if (overlaps) continue;
        sp_team_set_add(&crowd->labelled, found[i].team);
        teams[chosen] = (uint8_t)found[i].team;
        found[chosen++] = found[i];
    }
    return chosen;
}
