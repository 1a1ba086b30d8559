/* A sample of the board, which the bots of one match share because it is costly to take.
 * It holds nothing that a player cannot see, and its size does not depend on the map's. */
#pragma once

#include "server/engine/bots/trial_fields.h"

enum { SP_MAX_SCOUTS = 32, SP_MAX_CONTACTS = 48 };

/* A particle that touches an enemy. */
typedef struct {
    sp_point place;
    sp_heading facing; /* across the front, toward the enemy */
    uint8_t enemy;     /* a team */
} sp_contact;

/* An army at a glance. One that lives has at least one scout. */
typedef struct {
    int scout_count, contact_count;
    sp_point scouts[SP_MAX_SCOUTS];       /* an even sample of its particles */
    sp_contact contacts[SP_MAX_CONTACTS]; /* an even sample of its fronts */
    sp_point core;                        /* the scout with the most others near it */
    int front;                            /* about how many cells long its fronts are */
} sp_glimpse;

/* The scout that is nearest to a place. */
sp_point sp_glimpse_nearest(const sp_glimpse *army, sp_point to);

/* It starts zeroed. */
typedef struct {
    sp_census census;
    uint32_t next_look; /* the tick at which the census is next brought up to date */
    sp_glimpse glimpses[SP_MAX_TEAMS];
    uint32_t next_glance;              /* and the same for the glimpses */
    sp_glimpse unfolded[SP_MAX_TEAMS]; /* see `sp_unfold_glimpses` */
    sp_trial_fields trials;            /* the match creates these */
} sp_perception;

/* Takes the census again if the last one is old. */
void sp_perception_refresh(sp_perception *perception, const sp_world *world);

/* Takes the glimpses again if the last ones are old. */
void sp_perception_glance(sp_perception *perception, const sp_world *world);
