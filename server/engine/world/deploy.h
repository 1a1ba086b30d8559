/* Puts armies on the free cells round their starts. A deployer belongs to one thread. */
#pragma once

#include "server/engine/step/board.h"

typedef struct sp_deployer sp_deployer;

/* Returns NULL when memory runs out. The terrain must outlive it. Nothing else here allocates. */
sp_deployer *sp_deployer_create(const sp_terrain *terrain);
void sp_deployer_destroy(sp_deployer *deployer);

/* Places `sizes[team]` particles for each team on an empty board, all at one pace and in full
 * health. */
void sp_deploy_all(sp_deployer *deployer, sp_board *board, const sp_point *starts, const int *sizes,
                   int teams);

/* How many particles there are of each health. */
typedef struct {
    int counts[SP_FULL_HEALTH + 1];
} sp_healths;

/* Places more of one team's particles, with the weakest in the middle. */
void sp_deploy_one(sp_deployer *deployer, sp_board *board, int team, sp_point start,
                   sp_healths healths);
