/* One client of the load, from its arrival to its last goodbye. It belongs to its squad's thread.
 */
#pragma once

#include "client/connection/transport.h"
#include "client/load/clients/frame_tracker.h"
#include "client/load/clients/input_tracker.h"
#include "client/load/clients/run_state.h"

/* A visitor that a message gives something to do is attended to within this time. */
#define SP_BEAT (10 * SP_MILLISECOND)

/* What the visitors of one thread share. */
typedef struct {
    sp_commons *commons;
    uv_loop_t loop;
    sp_route route;
    sp_books books;
    sp_time leave_from; /* this thread's copy */
    int unfinished;
} sp_quarters;

typedef enum {
    SP_VISITOR_AWAY,
    SP_VISITOR_JOINING,
    SP_VISITOR_PRESENT,
    SP_VISITOR_LEAVING,
    SP_VISITOR_FINISHED,
} sp_visitor_state;

typedef struct {
    sp_quarters *quarters;
    sp_time *due; /* when it must next be attended to */
    sp_role role;
    sp_visitor_state state;
    uint64_t chance;
    sp_time since;      /* when it was due to dial, or began to leave */
    sp_time next_habit; /* when it next leaves, stalls or reads */
    sp_time next_request;
    spate_Phase phase;
    uint32_t match;
    bool arrived, settled; /* the conductor has been told so */
    bool joined_once, seated_once;
    bool turned_away; /* it found no seat, so it joins to watch */
    bool stalled;
    bool failed, timed_out, starved;
    sp_gaze gaze;
    sp_ledger ledger;
    uint64_t bytes_counted;
    int64_t measured_bytes;
    sp_time dialled, measured_time;
    char token[sizeof((spate_Join){0}.token)];
    sp_dial dial;
    sp_link link;
} sp_visitor;

/* `visitor` must be zeroed. */
void sp_visitor_init(sp_visitor *visitor, sp_quarters *quarters, int client, sp_time *due);

/* Does what is due, and sets when to come back. Call it early whenever the conductor's times move.
 */
void sp_visitor_attend(sp_visitor *visitor, sp_time now);
