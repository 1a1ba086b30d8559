/* One simulated player or spectator: it connects, measures what the server sends, and leaves.
 * It belongs to one load thread. */
#pragma once

#include "client/connection/transport.h"
#include "client/load/clients/frame_tracker.h"
#include "client/load/clients/input_tracker.h"
#include "client/load/clients/run_state.h"
#include "client/load/clients/sim_behaviour.h"
#include "client/load/clients/sim_view.h"

/* A load thread wakes at least this often, to update the clients that are due. */
#define SP_LOAD_POLL (10 * SP_MILLISECOND)

/* What the clients of one thread share. */
typedef struct {
    sp_run_state *shared;
    uv_loop_t loop;
    sp_resolved_address address;
    sp_windowed_stats stats;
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
    sp_load_thread_state *owner;
    sp_time *due; /* when it must next be updated */
    sp_role role;
    sp_sim_client_state state;
    uint64_t random;
    sp_time since;           /* when it was due to connect, or began to leave */
    sp_time next_impairment; /* when it next leaves, stalls or reads */
    sp_time next_request;
    spate_Phase phase;
    uint32_t match;
    bool arrived, settled; /* the main thread has been told so */
    bool joined_once, seated_once;
    bool seatless; /* it found no seat, so it joins to watch */
    bool stalled;
    bool failed, timed_out, starved;
    sp_frame_tracker frames;
    sp_input_tracker inputs;
    sp_sim_view view;
    sp_sim_place place;
    uint64_t bytes_counted;
    int64_t measured_bytes;
    sp_time connected_at, measured_time;
    char token[sizeof((spate_Join){0}.token)];
    sp_transport transport;
    sp_link link;
} sp_sim_client;

/* `client` must be zeroed. */
void sp_sim_client_init(sp_sim_client *client, sp_load_thread_state *owner, int index,
                        sp_time *due);

/* Does what is due, and sets when to come back. Call it early whenever the main thread's times
 * move. */
void sp_sim_client_update(sp_sim_client *client, sp_time now);
