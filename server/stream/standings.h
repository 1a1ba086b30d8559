/* The ranks, leaders and takeovers of an arena, or of a match with too many teams to list.
 * Nothing here allocates. */
#pragma once

#include "common/wire/message.h"
#include "server/engine/world/world.h"

/* Lists the teams of `ranked`, best first: by score, then by army, then by number. Returns how many
 * there are. */
int sp_rank_teams(sp_team_set ranked, const uint32_t *scores, const int *armies,
                  uint8_t order[SP_MAX_TEAMS]);

/* All teams but an arena's vacant ones. */
sp_team_set sp_ranked_teams(const sp_world *world);

/* Gives a result's or a timeline's standings their teams: each team in turn or, in a crowd, the
 * best of `ranked`. Returns how many that are. */
pb_size_t sp_list_standings(spate_Standing *standings, bool crowd, sp_team_set ranked,
                            const uint32_t *scores, const int *armies);

/* Adds the ranks and the standings to a frame that lists every team, if the match has them. */
void sp_describe_standings(spate_Frame *frame, const sp_world *world);
