/* Who took whom. Under the rule `respawn`, a defeat is also worth points. */
#pragma once

#include <stdint.h>

/* A team's last defeat. For the news, look for those whose tick is later than your last look.
 * Only a crowd's checkpoints keep these; any other's restore them as none. */
typedef struct {
    uint32_t tick; /* `world->tick` just after it, or 0 if there has been none */
    int taker;     /* the team that had most part in it */
} sp_defeat;

struct sp_world;

/* Straight after the step that took a team's last particles. The points go to those who converted
 * them, in proportion. */
void sp_defeat_by_conversion(struct sp_world *world, int beaten);

/* For an army that is about to be given up. It is a defeat if enemies touch it, and they share the
 * points by the lengths of their fronts. */
void sp_defeat_by_contact(struct sp_world *world, int beaten);
