/* The streams of a match, and which parts of them its viewers want.
 *
 * A stream has one level of detail and one rate. Level i is detail 2^i, and the last level has no
 * picture. The slow rate is 30 frames a second, and the fast one 60; neither exceeds the ticks. */
#pragma once

#include "common/snapshot/layer.h"
#include "server/stream/focus.h"

enum {
    SP_PICTURE_LEVELS = 4,
    SP_OVERVIEW_LEVEL = 3,
    SP_NO_PICTURE = 4,
    SP_FAST_FRAMES_PER_SECOND = 60,
};

typedef enum { SP_SLOW, SP_FAST, SP_RATES } sp_rate;

static inline int sp_frames_per_second(sp_rate rate, int tick_rate) {
    return sp_min(rate == SP_FAST ? SP_FAST_FRAMES_PER_SECOND : SP_FRAMES_PER_SECOND, tick_rate);
}

/* A word for each row of regions, with a bit for each column. */
typedef struct {
    uint64_t rows[SP_MAX_REGIONS_ACROSS];
} sp_region_set;

/* The bits of a box's columns. */
static inline uint64_t sp_region_columns(sp_box area) {
    return area.right > area.left ? UINT64_MAX >> (64 - (area.right - area.left)) << area.left : 0;
}

/* Those of them that lie in this row. */
static inline uint64_t sp_regions_in_row(sp_box area, int row) {
    return row >= area.top && row < area.bottom ? sp_region_columns(area) : 0;
}

/* The part of a stream that a viewer gets. */
typedef struct {
    sp_rate rate;
    int level;
    sp_box area;  /* in regions; empty if there is no picture */
    bool partial; /* that is not the whole map, so the overview comes too */
    sp_focus focus;
} sp_selection;

/* The regions that cover these cells, which must lie on the map. At the overview's own level that
 * is always the whole map. The focus is on the cells, and on no team. */
sp_selection sp_select(sp_rate rate, int level, sp_box cells, sp_point map_size);

static inline bool sp_same_stream(const sp_selection *a, const sp_selection *b) {
    return a->rate == b->rate && a->level == b->level;
}

static inline bool sp_same_selection(const sp_selection *a, const sp_selection *b) {
    return sp_same_stream(a, b) && sp_box_equals(a->area, b->area);
}

typedef struct {
    sp_region_set seen; /* by somebody */
    /* Somebody who sees these lacks them, and needs their keys. */
    sp_region_set entered; /* the smaller part of a view, which a pan has brought in */
    sp_region_set lacked;  /* most or all of a view */
} sp_stream_demand;

/* It is large, so only the streams that `levels` names are ever written, copied or read. */
typedef struct {
    uint32_t levels[SP_RATES]; /* a bit for each that is wanted */
    bool coarsest[SP_RATES];   /* for somebody the overview is the only picture */
    bool urgent[SP_RATES];     /* somebody needs a frame even if nothing has moved */
    sp_team_set fields;
    sp_stream_demand streams[SP_RATES][SP_PICTURE_LEVELS];
} sp_demand;

void sp_demand_clear(sp_demand *demand);
void sp_demand_copy(sp_demand *to, const sp_demand *from);

/* For a viewer who wants one selection, and has the last frame of `held`, which may be NULL. */
void sp_demand_add(sp_demand *demand, const sp_selection *wanted, const sp_selection *held);
