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
    sp_run_state *commons;
    uv_loop_t loop;
    sp_resolved_address route;
    sp_windowed_stats books;
    sp_time leave_from; /* this thread's copy */
    int unfinished;
} sp_load_thread_state;

typedef enum {
    SP_SIM_CLIENT_AWAY,
    SP_SIM_CLIENT_JOINING,
    SP_SIM_CLIENT_PRESENT,
    SP_SIM_CLIENT_LEAVING,
    SP_SIM_CLIENT_FINISHED,
} sp_sim_client_state;

typedef struct {
    sp_load_thread_state *quarters;
    sp_time *due; /* when it must next be attended to */
    sp_role role;
    sp_sim_client_state state;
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
    sp_frame_tracker gaze;
    sp_input_tracker ledger;
    uint64_t bytes_counted;
    int64_t measured_bytes;
    sp_time dialled, measured_time;
    char token[sizeof((spate_Join){0}.token)];
    sp_transport dial;
    sp_link link;
} sp_sim_client;

/* `visitor` must be zeroed. */
void sp_sim_client_init(sp_sim_client *visitor, sp_load_thread_state *quarters, int client,
                        sp_time *due);

/* Does what is due, and sets when to come back. Call it early whenever the conductor's times move.
 */
void sp_sim_client_update(sp_sim_client *visitor, sp_time now);
