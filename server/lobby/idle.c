#include "server/lobby/idle.h"

#include "server/lobby/host.h"
#include "server/lobby/room.h"
#include "server/lobby/seats.h"

/* Time in which nobody could play, or in which a player was alone, does not count. */
static sp_time deadline_after(const sp_room *room, sp_time moment) {
    return (moment > room->idle_from ? moment : room->idle_from) +
           room->lobby->config.limits.idle_time;
}

void sp_idle_note_activity(sp_connection *member) {
    member->member.active_at = member->lobby->now;
    if (member->team == SP_NO_TEAM || !member->room->seats[member->team].idle) return;
    member->room->seats[member->team].idle = false;
    sp_seats_changed(member->room, member->team);
}

void sp_idle_update(sp_room *room) {
    if (!room->standing) return;
    bool can_act = !room->live || room->phase == spate_PHASE_PLAYING;
    if (!can_act || (sp_room_players(room) < 2 && !sp_seats_keep_others_out(room)))
        room->idle_from = room->lobby->now;
    for (int team = 0; team < room->settings.teams; team++) {
        sp_seat *seat = &room->seats[team];
        if (!seat->connection || seat->idle ||
            (room->live ? !sp_seats_is_living(room, team) : seat->ready) ||
            room->lobby->now < deadline_after(room, seat->connection->member.active_at))
            continue;
        seat->idle = true;
        if (room->live) sp_seats_changed(room, team);
    }
    if (room->host && room->host->team != SP_NO_TEAM && room->seats[room->host->team].idle)
        sp_host_replace(room, "you did nothing for a while");
}

sp_time sp_idle_start_time(const sp_room *room) {
    const sp_seat *end = room->seats + room->settings.teams;
    int players = 0;
    for (const sp_seat *seat = room->seats; seat < end; seat++)
        players += seat->connection != NULL;
    if (!room->standing || players < 2) return SP_NEVER;
    sp_time start = SP_NEVER;
    for (const sp_seat *seat = room->seats; seat < end; seat++) {
        if (!seat->connection || !seat->waiting_since) continue;
        int waiting = 0;
        for (const sp_seat *other = room->seats; other < end; other++)
            waiting += other->connection && other->waiting_since &&
                       other->waiting_since <= seat->waiting_since;
        if (2 * waiting >= players)
            start = sp_min64(start, deadline_after(room, seat->waiting_since));
    }
    return start;
}

void sp_idle_unseat(sp_room *room) {
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_seat *seat = &room->seats[team];
        if (!seat->connection || !seat->idle || seat->waiting_since) continue;
        sp_connection_reject_request(seat->connection, spate_REASON_TIMED_OUT,
                                     "The others were waiting for you, so you are watching now.");
        sp_seats_vacate(room, team, SP_SEAT_TAKEN_AWAY);
    }
}
