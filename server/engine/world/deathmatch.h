/* Deathmatch, under the rule `respawn`: beaten teams come back, and score decides the match. */
#pragma once

#include "common/base/limits.h"

#include <stdint.h>

/* A team scores this for each army that it finishes off, and as much for holding an army of average
 * size for the whole match. */
enum { SP_POINTS = 1000 };

typedef struct {
    int countdowns[SP_MAX_TEAMS];    /* ticks until a beaten team comes back, or 0 */
    uint32_t finishes[SP_MAX_TEAMS]; /* the points for armies finished off */
    /* The sum of the army's size over the ticks played. In an arena each tick counts as many times
     * as there were slots taken. */
    uint64_t held[SP_MAX_TEAMS];
} sp_deathmatch;

struct sp_world;

/* What decides at the time limit, summed over a side. Without `respawn` it is the army's size. */
uint32_t sp_score(const struct sp_world *world, int team);

/* The world's part, straight after the step: scores the tick, and brings back the teams that are
 * due. */
void sp_deathmatch_tick(struct sp_world *world);

/* Mixes the state into a hash. */
uint64_t sp_deathmatch_hash(const sp_deathmatch *deathmatch, int teams, uint64_t hash);
