/* The part of the map that a client shows under --view. It touches no clock or socket. */
#pragma once

#include "client/connection/link.h"

/* The least time between two changes of view. */
#define SP_SIM_VIEW_GAP (SP_SECOND / 20)

/* Starts zeroed but for the members above the line. */
typedef struct {
    int width, height; /* in cells; 0 for the whole map */
    int detail;        /* the finest that the client may get */
    int favourite;     /* without a seat it follows this team, counted round the room's teams */
    /* ---------- */
    sp_box regions; /* of the view that the server has */
    sp_time next_change;
} sp_sim_view;

/* Fills in the view to join with. No cursor is known yet, so it is in the map's corner. */
void sp_sim_view_join(sp_sim_view *view, spate_Join *join);

/* Centres the view on the cursor in the link's newest frame, as far as the map's edges allow.
 * The server is told only if it then needs other regions, and at most every SP_SIM_VIEW_GAP. */
void sp_sim_view_follow(sp_sim_view *view, sp_link *link, sp_time now);
