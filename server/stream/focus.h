/* Which teams one viewer is told of, in an arena or in a match with too many teams to list: those
 * in its view, the leaders, and its own. */
#pragma once

#include "common/base/box.h"
#include "common/base/team_set.h"
#include "common/wire/message.h"

typedef struct {
    sp_box cells; /* in and near the view */
    bool partial; /* that is not the whole map */
    int own;      /* 1 more than the viewer's team, or 0 */
} sp_focus;

/* Views that are alike get the same cells, and so can share packets. */
sp_focus sp_focus_on(sp_box view, sp_point map_size);

/* Takes a frame that lists every team, with its rank, and leaves only what this viewer gets.
 * Returns the teams that it then names. */
sp_team_set sp_focus_apply(spate_Frame *frame, sp_focus focus);

/* How many of a frame's teams the viewer gets. */
int sp_focus_count(const spate_Frame *frame, sp_focus focus);
