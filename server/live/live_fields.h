/* The fields of a match in play: what its ticker asks of the workers, and takes from them.
 * They are whole or partial as the layout has it. Nobody waits for anybody. */
#pragma once

#include "server/engine/match/match.h"
#include "server/live/field_cache.h"

typedef struct sp_live_fields sp_live_fields;

/* For the builder. The world must outlive them. Returns NULL when memory runs out. */
sp_live_fields *sp_live_fields_create(const sp_world *world);
void sp_live_fields_destroy(sp_live_fields *fields); /* accepts NULL */

/* For the ticker, before a step: gives the world the newest fields. */
void sp_live_fields_take(sp_live_fields *fields, sp_world *world);

/* For the ticker, after a step. Returns whether the workers have something new to do. */
bool sp_live_fields_ask(sp_live_fields *fields, const sp_match *match);

/* For the ticker: for how many ticks the oldest field of an army has been out of date. */
uint32_t sp_live_fields_oldest(const sp_live_fields *fields, const sp_world *world);

/* For the ticker, at every tick: fills `shown` with each team's whole field, for viewers to see.
 * Beside partial fields, only SP_MAX_LISTED_TEAMS of the watched teams get one, as often as it is
 * shown, and the rest NULL. Returns whether the workers have something new to do. */
bool sp_live_fields_show(sp_live_fields *fields, const sp_world *world, sp_team_set watched,
                         const sp_field **shown);

/* For any worker. After true there may be more to do, for any team. */
bool sp_live_fields_solve(sp_live_fields *fields, int team, sp_field_cache *cache);
