#include "server/lobby/pause.h"

#include "server/lobby/phase.h"
#include "server/lobby/room.h"
#include "server/lobby/seats.h"

#define LONGEST_PAUSE (3600 * SP_SECOND)

static bool holds_others_up(const sp_room *room, uint32_t member) {
    return sp_seats_others_fight(room, member) || sp_seats_keep_others_out(room);
}

static sp_time time_left(const sp_room *room) {
    return room->lobby->config.limits.pause_time - room->pause.used;
}

bool sp_pause_begin(const sp_connection *host, sp_error *error) {
    sp_room *room = host->room;
    sp_time now = room->lobby->now;
    if (room->phase == spate_PHASE_PAUSED && !host->is_operator) return true;
    bool limited = !host->is_operator && holds_others_up(room, host->member.number);
    if (limited && time_left(room) <= 0)
        return sp_fail(error, "This match has had its %g seconds of pause.",
                       (double)room->lobby->config.limits.pause_time / SP_SECOND);
    room->pause.member = host->member.number;
    room->pause.by_operator = host->is_operator;
    room->pause.teams = sp_seats_teams_of(host);
    room->pause.began = now;
    sp_phase_enter(room, spate_PHASE_PAUSED, limited ? now + time_left(room) : SP_NEVER);
    return true;
}

/* The countdown counts as paused time, or many short pauses could hold a match up for ever. */
void sp_pause_end(sp_room *room, const sp_connection *host) {
    if (room->phase != spate_PHASE_PAUSED) return;
    if (room->phase_ends != SP_NEVER)
        room->pause.used +=
            time_left(room) - (room->phase_ends - room->lobby->now) + SP_COUNTDOWN_TIME;
    bool alone = !sp_seats_others_fight(room, host ? host->member.number : 0);
    if (alone && (room->play_began || !sp_room_players(room)))
        sp_phase_enter(room, spate_PHASE_PLAYING, SP_NEVER);
    else
        sp_phase_count_down(room);
}

static bool somebody_can_resume(const sp_room *room) {
    if (room->owner) return true;
    const sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->is_operator) return true;
    return false;
}

void sp_pause_update(sp_room *room) {
    if (room->phase != spate_PHASE_PAUSED) return;
    sp_time now = room->lobby->now;
    if (room->pause.by_operator)
        room->pause.by_operator = sp_room_find_member(room, room->pause.member);
    if (room->phase_ends == SP_NEVER && !room->pause.by_operator &&
        holds_others_up(room, room->pause.member))
        sp_phase_enter(room, spate_PHASE_PAUSED, now + time_left(room));
    sp_time end =
        room->phase_ends == SP_NEVER ? room->pause.began + LONGEST_PAUSE : room->phase_ends;
    if (now >= end || !somebody_can_resume(room)) sp_pause_end(room, NULL);
}
