/* Which part of which stream a viewer should get: what it asks for, less what its link and the
 * server cannot give. This is only arithmetic; frame_sender.h decides when to step up or down. */
#pragma once

#include "proto/spate.pb.h"
#include "server/stream/demand.h"

/* What the server has no time for. */
typedef struct {
    int level;      /* the finest that `auto` may be. Above 0, nobody passes the limit on blocks. */
    bool slow_only; /* nobody gets the fast rate */
    bool strict;    /* `level` holds for a chosen detail too */
} sp_quality_limit;

/* What a link has no room for. Zeroed, that is nothing. */
typedef struct {
    int level; /* the finest that `auto` may be */
    bool slow_only;
} sp_quality_step;

/* Starts zeroed, which asks for the whole map at DETAIL_AUTO and 30 frames a second. Callers set
 * `frame_rate`, `limit`, `step` and `own` themselves. */
typedef struct {
    spate_Detail detail;
    spate_FrameRate frame_rate;
    spate_View view;
    sp_point map_size;
    sp_box cells; /* the view, clipped to the map */
    int finest;   /* level that the screen can show, within the limit on blocks */
    int capped;   /* the finest within that limit alone */
    sp_quality_limit limit;
    sp_quality_step step;
    int own; /* as in `sp_focus` */
} sp_quality;

/* Returns false if there is no such detail. */
bool sp_quality_set_detail(sp_quality *quality, spate_Detail detail);
void sp_quality_set_view(sp_quality *quality, const spate_View *view);
void sp_quality_set_map(sp_quality *quality, sp_point map_size);

sp_selection sp_quality_select(const sp_quality *quality, sp_quality_step step);

/* The next cheaper or dearer step. Each returns false if there is none. */
bool sp_quality_step_down(const sp_quality *quality, sp_quality_step *step);
bool sp_quality_step_up(const sp_quality *quality, sp_quality_step *step);

/* The next step whose frames are smaller, and not only fewer. */
bool sp_quality_step_coarser(const sp_quality *quality, sp_quality_step *step);
