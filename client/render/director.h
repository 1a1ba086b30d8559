/* Chooses what a camera shows when there is no player to follow: the biggest fight. */
#pragma once

#include "client/render/census.h"

/* Starts zeroed. */
typedef struct {
    bool has_place;
    sp_position place;
    float stay; /* seconds until it may leave for another fight */
} sp_director;

/* Makes it stay at a place for a while, as where a player has just been beaten. */
void sp_director_hold(sp_director *director, sp_position place);

/* Call it after each census, with the cells that the screen shows. It moves along with its fight,
 * and leaves only for one that is clearly bigger. */
void sp_director_update(sp_director *director, const sp_census *census, sp_position screen,
                        float seconds);
