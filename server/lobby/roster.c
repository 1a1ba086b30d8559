#include "server/lobby/roster.h"

#include "common/text/text.h"
#include "server/lobby/parts.h"
#include "server/lobby/room.h"

enum { MEMBERS_A_SECOND = 256 };

static void list_member(spate_ServerMessage *message, sp_packet **parts,
                        const sp_connection *member) {
    spate_Roster *roster = &message->kind.roster;
    spate_Member *out = &roster->members[roster->members_count++];
    *out =
        (spate_Member){.member = member->member.number,
                       .team = member->team,
                       .lag_ms = (uint32_t)(sp_flow_control_lag(&member->pace, member->lobby->now) /
                                            SP_MILLISECOND),
                       .muted = member->member.muted};
    SP_TEXT_SET(out->name, member->member.name);
    if (roster->members_count < SP_COUNT(roster->members) &&
        roster->skip + roster->members_count < roster->total)
        return;
    sp_parts_append(parts, message);
    roster->skip += roster->members_count;
    roster->members_count = 0;
}

static sp_packet *encode(const sp_room *room) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_roster_tag,
                                   .kind.roster.total = (uint32_t)room->member_count};
    sp_packet *parts = sp_packet_create(0);
    for (int team = 0; team < room->settings.teams; team++)
        if (room->seats[team].connection)
            list_member(&message, &parts, room->seats[team].connection);
    const sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->team == SP_NO_TEAM) list_member(&message, &parts, member);
    return parts;
}

void sp_roster_send_if_due(sp_room *room) {
    if (room->lobby->now < room->next_roster) return;
    room->next_roster = room->lobby->now +
                        sp_max(sp_divide_up(room->member_count, MEMBERS_A_SECOND), 1) * SP_SECOND;
    sp_packet *roster = NULL;
    sp_connection *member;
    SP_EACH_MEMBER(member, room) {
        if (!sp_room_is_host(room, member)) continue;
        if (!roster) roster = encode(room);
        sp_connection_send(member, roster, SP_SEND_DROPPABLE);
    }
    sp_packet_release(roster);
}
