/* The seats of a room that has too many to send to everybody, and which of them one viewer knows.
 * They belong to the network thread. */
#pragma once

#include "common/base/team_set.h"
#include "common/wire/packet.h"

typedef struct {
    int count;
    uint64_t hashes[SP_MAX_TEAMS];
    spate_Seat seats[];
} sp_seat_table;

/* The caller frees it. Returns NULL when memory runs out. */
sp_seat_table *sp_seat_table_create(const spate_Room *state);

/* Those of `teams` whose seats are the same in both. */
sp_team_set sp_seat_table_unchanged(const sp_seat_table *old, const sp_seat_table *new,
                                    sp_team_set teams);

/* A `Seats` message with these. Returns NULL when memory runs out. */
sp_packet *sp_seat_table_encode(const sp_seat_table *table, sp_team_set teams);
