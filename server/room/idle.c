#include "server/room/idle.h"

#include "server/room/host.h"
#include "server/room/seats.h"

/* Time in which nobody could play, or in which a player was alone, does not count. */
static sp_time deadline_after(const sp_room *room, sp_time moment) {
    return sp_max64(moment, room->idle_from) + sp_room_limits(room)->idle_time;
}

/* A player with no army has nothing to steer, so that time does not count either. The count does
 * not start again, or somebody who is beaten often enough would never be idle. */
static void excuse_the_beaten(sp_room *room) {
    sp_time now = sp_room_now(room);
    sp_time passed = now - room->idle_checked_at;
    room->idle_checked_at = now;
    for (int team = 0; room->live && team < room->settings.teams; team++) {
        sp_member *player = sp_seat_player(&room->seats[team]);
        if (player && !sp_team_set_has(sp_live_living(room->live), team))
            player->active_at =
                sp_min64(sp_max64(player->active_at, room->idle_from) + passed, now);
    }
}

void sp_idle_note_activity(sp_member *member) {
    member->active_at = sp_room_now(member->room);
    if (member->team == SP_NO_TEAM || !member->room->seats[member->team].idle) return;
    member->room->seats[member->team].idle = false;
    sp_seats_changed(member->room, member->team);
}

void sp_idle_update(sp_room *room) {
    if (!room->plan) return;
    bool can_act = !room->live || room->phase == spate_PHASE_PLAYING;
    if (!can_act || (sp_room_players(room) < 2 && !sp_seats_keep_others_out(room)))
        room->idle_from = sp_room_now(room);
    excuse_the_beaten(room);
    for (int team = 0; team < room->settings.teams; team++) {
        sp_seat *seat = &room->seats[team];
        if (!sp_seat_player(seat) || seat->idle || (!room->live && seat->ready) ||
            sp_room_now(room) < deadline_after(room, seat->member->active_at))
            continue;
        seat->idle = true;
        if (room->live) sp_seats_changed(room, team);
    }
    if (room->host && room->host->team != SP_NO_TEAM && room->seats[room->host->team].idle)
        sp_host_replace(room, "you did nothing for a while");
}

sp_time sp_idle_start_time(const sp_room *room) {
    const sp_seat *end = room->seats + room->settings.teams;
    int players = room->member_count - sp_room_spectators(room);
    if (!room->plan || players < 2) return SP_NEVER;
    sp_time start = SP_NEVER;
    for (const sp_seat *seat = room->seats; seat < end; seat++) {
        if (!sp_seat_player(seat) || !seat->waiting_since) continue;
        int waiting = 0;
        for (const sp_seat *other = room->seats; other < end; other++)
            waiting += sp_seat_player(other) && other->waiting_since &&
                       other->waiting_since <= seat->waiting_since;
        if (2 * waiting >= players)
            start = sp_min64(start, deadline_after(room, seat->waiting_since));
    }
    return start;
}

void sp_idle_unseat(sp_room *room) {
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_seat *seat = &room->seats[team];
        if (!sp_seat_player(seat) || !seat->idle || seat->waiting_since) continue;
        sp_viewer_notify(seat->member->viewer, spate_REASON_TIMED_OUT,
                         "The others were waiting for you, so you are watching now.");
        sp_seats_vacate(seat->member, SP_SEAT_TAKEN_AWAY);
    }
}
