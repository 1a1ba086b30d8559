/* The field to a place where an expert might put its cursor. */
#pragma once

#include "server/engine/world/world.h"

typedef struct {
    sp_point place; /* of the cursor */
    sp_point goal;  /* the floor that is nearest to it */
    sp_box goal_box;
    const sp_heading *headings; /* for each leaf */
    bool played;                /* by the look-ahead */
    int shortfall;              /* by which it then did worse than the best */
} sp_trial;

/* The way that a particle in this cell and leaf would head, with the cursor at the trial's place.
 */
static inline sp_heading sp_trial_heading(const sp_trial *trial, sp_point cell, sp_leaf_id leaf) {
    if (!sp_box_holds(trial->goal_box, cell.x, cell.y)) return trial->headings[leaf];
    return sp_heading_of(trial->goal.x - cell.x, trial->goal.y - cell.y);
}
