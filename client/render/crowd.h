/* What makes a match of very many armies readable: their colours, their shields, where their names
 * go, and what there is to see. It follows from a census, several times a second. */
#pragma once

#include "client/render/colouring.h"
#include "client/render/director.h"
#include "client/render/entities.h"

/* Starts zeroed. */
typedef struct {
    bool on;
    sp_census census;
    sp_colouring colouring;
    sp_director director;
    float since_census;                 /* seconds of play */
    sp_census_army shown[SP_MAX_TEAMS]; /* on their way to what the census found */
    /* Those that a frame has listed since their army last came to be. The seat of any other may
     * have changed hands without this client being told. */
    sp_team_set named;
    sp_team_set labelled;
} sp_crowd;

/* Forgets the armies, as for a new match. The colours stay. */
void sp_crowd_clear(sp_crowd *crowd);

/* Call it after each census. An army that is new or far from where it was shown goes there at once.
 */
void sp_crowd_place_armies(sp_crowd *crowd);

/* Call it for each frame, after any census. An army too small for that is put at its cursor. */
void sp_crowd_note_teams(sp_crowd *crowd, const sp_frame_entities *frame);
void sp_crowd_advance(sp_crowd *crowd, float seconds);

/* Draws a bubble round each shielded army. */
void sp_crowd_draw_shields(const sp_crowd *crowd, sp_painter *painter, const sp_view *view,
                           const sp_frame_entities *frame);

typedef struct {
    const sp_view *view;
    sp_team_set own;
    sp_position size; /* of a label, in pixels */
    sp_area covered;  /* where none may go */
} sp_label_source;

/* Chooses the armies to name, so that no labels overlap: the players' own, and then the larger.
 * Those that were named before are preferred. Returns how many there are. */
int sp_crowd_choose_labels(sp_crowd *crowd, const sp_label_source *source, uint8_t *teams,
                           int capacity);
