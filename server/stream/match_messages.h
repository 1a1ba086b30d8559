/* Fills the protocol's messages from a map or a match. */
#pragma once

#include "common/wire/packet.h"
#include "server/engine/match/match.h"

/* Returns NULL when memory runs out. */
sp_packet *sp_describe_map(const char *name, const sp_map *map);

/* Fills the teams, projectiles and ground effects of a frame. */
void sp_describe_frame(spate_Frame *frame, sp_match *match, bool with_centres);

/* Fills the ticks, armies, scores and history of a result, and its ending if the world has one. The
 * names and controllers are left empty. */
void sp_describe_result(spate_Result *result, const sp_match *match);

void sp_describe_ending(spate_Result *result, spate_Ending ending, sp_team_set winners);

void sp_describe_seat_count(spate_Room *room, int teams);

/* Fills the rules of a room. */
void sp_describe_rules(spate_Room *room, const sp_rules *rules);
