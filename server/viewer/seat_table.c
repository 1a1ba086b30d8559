#include "server/viewer/seat_table.h"

#include "common/base/hash.h"

#include <stdlib.h>

_Static_assert(SP_MAX_TEAMS <= SP_COUNT((spate_Seats){0}.seats), "see proto/spate.options");

sp_seat_table *sp_seat_table_create(const spate_Room *state) {
    sp_seat_table *table = malloc(sizeof *table + state->seats_count * sizeof(spate_Seat));
    if (!table) return NULL;
    table->count = state->seats_count;
    for (int team = 0; team < table->count; team++) {
        table->seats[team] = state->seats[team];
        table->seats[team].team = (uint32_t)team;
        uint8_t bytes[SP_PREFIX_BYTES + spate_Seat_size];
        size_t size =
            sp_message_encode(spate_Seat_fields, &state->seats[team], bytes, sizeof bytes);
        table->hashes[team] = sp_hash(bytes, size, 0);
    }
    return table;
}

sp_team_set sp_seat_table_unchanged(const sp_seat_table *old, const sp_seat_table *new,
                                    sp_team_set teams) {
    sp_team_set unchanged = SP_NO_TEAMS;
    SP_EACH_TEAM(team, teams)
        if (team < sp_min(old->count, new->count) && old->hashes[team] == new->hashes[team])
            sp_team_set_add(&unchanged, team);
    return unchanged;
}

sp_packet *sp_seat_table_encode(const sp_seat_table *table, sp_team_set teams) {
    spate_ServerMessage message; /* too large to zero for each viewer */
    message.which_kind = spate_ServerMessage_seats_tag;
    spate_Seats *out = &message.kind.seats;
    out->seats_count = 0;
    SP_EACH_TEAM(team, teams)
        if (team < table->count) out->seats[out->seats_count++] = table->seats[team];
    return sp_packet_of(&message);
}
