/* The chunk that says what match this is: its label, rules, teams and map. */
#pragma once

#include "server/replay/byte_buffer.h"
#include "server/replay/replay.h"

void sp_setup_write(sp_byte_buffer *body, const sp_replay_label *label, const sp_setup *setup);

/* Fills the replay's label, map, teams and setup. Destroy the map even after a failure.
 * The map gets the starts that the match had, so no later way of choosing them can matter. */
bool sp_setup_read(sp_bytes body, sp_replay *replay, sp_error *error);

/* Checks that the floor is one area. That is slow, so reading leaves it to those who play. */
bool sp_setup_check_floor(const sp_map *map, sp_error *error);
