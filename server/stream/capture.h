/* A copy of as much of a match as one frame needs, so that the match can play on while another
 * thread encodes it. Its memory is touched only where something is copied. */
#pragma once

#include "common/wire/message.h"
#include "server/engine/match/match.h"
#include "server/stream/demand.h"

enum {
    SP_MAX_SHOWN_LEAVES = 200000, /* larger fields are not sent */
    SP_FIELD_GAP = 10,            /* slow frames from one showing of a team's field to the next */
    SP_FIELDS_IN_A_FRAME = 4,
};

typedef struct {
    /* The caller sets these before taking the capture. A rate with no levels has no frame. */
    sp_demand demand;
    bool still[SP_RATES]; /* nothing has moved since that rate's last frame */

    int tick_rate;
    sp_board board;    /* only the spans that are both occupied and wanted */
    spate_Frame frame; /* all but the picture; with centres if some viewer has no picture */
    size_t field_bytes;
    uint8_t *ways; /* `Field.ways` of each team in `demand.fields`, in turn */
} sp_capture;

/* Starts zeroed. Returns false when memory runs out; destroy it even then. */
bool sp_capture_create(sp_capture *capture, const sp_layout *layout);
void sp_capture_destroy(sp_capture *capture);

/* `fields` has each team's, and may be NULL if none is wanted. Of every SP_FIELD_GAP teams only one
 * may be, and SP_FIELDS_IN_A_FRAME in all. Allocates nothing. */
void sp_capture_take(sp_capture *capture, sp_match *match, const sp_field *const *fields);
