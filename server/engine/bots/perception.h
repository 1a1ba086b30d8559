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

/* An army at a glance. One that lives has a scout, though in a crowd perhaps not at once. */
typedef struct {
    int scout_count, contact_count;
    sp_point scouts[SP_MAX_SCOUTS];       /* an even sample of its particles */
    sp_contact contacts[SP_MAX_CONTACTS]; /* an even sample of its fronts */
    sp_point core;                        /* the scout with the most others near it */
    int front;                            /* about how many cells long its fronts are */
} sp_glimpse;

/* The scout that is nearest to a place. */
sp_point sp_glimpse_nearest(const sp_glimpse *army, sp_point to);

/* Of so many particles, if they were packed into a disc. At least 1. */
static inline int sp_disc_radius(int particles) {
    return (int)sp_square_root((uint64_t)particles * 7 / 22) + 1;
}

/* Takes an even sample of a stream of unknown length: when it is full, every second item goes, and
 * from then on it takes half as many. */
typedef struct {
    int gap, to_skip;
} sp_sampler;

/* A glimpse that is being taken. */
typedef struct {
    sp_glimpse army;
    sp_sampler scouts, contacts;
} sp_draft;

/* The three lists have an entry for each team. Zeroed, it serves only for the census. */
typedef struct {
    sp_census census;
    uint32_t next_look; /* the tick at which the census is next brought up to date */
    sp_glimpse *glimpses;
    uint32_t next_glance; /* and the same for the glimpses */
    sp_draft *drafts;
    int pitch, next_row, next_part; /* of the glance that is under way */
    sp_glimpse *unfolded;           /* see `sp_unfold_glimpses` */
    sp_trial_fields trials;
} sp_perception;

/* Returns false when memory runs out; destroy it even then. */
bool sp_perception_create(sp_perception *perception, const sp_world *world);
void sp_perception_destroy(sp_perception *perception);

/* For a world that has jumped to another tick. */
void sp_perception_forget(sp_perception *perception, const sp_world *world);

/* Takes the census again if the last one is old. */
void sp_perception_refresh(sp_perception *perception, const sp_world *world);

/* Takes the glimpses again if the last ones are old. In a crowd it does nothing. */
void sp_perception_glance(sp_perception *perception, const sp_world *world);

/* With more than SP_MAX_LISTED_TEAMS, a glance is too long for one tick. Call this in every tick,
 * and it takes the next part of one. In any other match it does nothing. */
void sp_perception_watch_crowd(sp_perception *perception, const sp_world *world);
