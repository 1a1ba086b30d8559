#include "server/room/pause.h"

#include "server/room/phase.h"
#include "server/room/seats.h"

#define MAX_PAUSE (3600 * SP_SECOND)

static bool holds_others_up(const sp_room *room, uint32_t member) {
    return sp_seats_others_fight(room, member) || sp_seats_keep_others_out(room);
}

static sp_time time_left(const sp_room *room) {
    return sp_room_limits(room)->pause_time - room->match.pause.used;
}

bool sp_pause_begin(const sp_member *host, sp_error *error) {
    sp_room *room = host->room;
    sp_time now = sp_room_now(room);
    if (room->phase == spate_PHASE_PAUSED && !host->is_operator) return true;
    bool limited = !host->is_operator && holds_others_up(room, host->number);
    if (limited && time_left(room) <= 0)
        return sp_fail(error, "This match has had its %g seconds of pause.",
                       (double)sp_room_limits(room)->pause_time / SP_SECOND);
    room->match.pause = (sp_pause){host->number, sp_seats_teams_of(host), host->is_operator, now,
                                   room->match.pause.used};
    sp_phase_enter(room, spate_PHASE_PAUSED, limited ? now + time_left(room) : SP_NEVER);
    return true;
}

/* Play goes on after a countdown, unless only `member`, who asked for it, has to be ready. That
 * counts as paused time, or many short pauses could hold a match up for ever. */
static void resume(sp_room *room, uint32_t member) {
    if (room->phase_ends != SP_NEVER)
        room->match.pause.used +=
            time_left(room) - (room->phase_ends - sp_room_now(room)) + SP_COUNTDOWN_TIME;
    if (!sp_seats_others_fight(room, member) && (room->match.play_began || !sp_room_players(room)))
        sp_phase_enter(room, spate_PHASE_PLAYING, SP_NEVER);
    else
        sp_phase_count_down(room);
}

bool sp_pause_end(const sp_member *host, sp_error *error) {
    sp_room *room = host->room;
    if (room->phase != spate_PHASE_PAUSED) return true;
    if (room->match.pause.by_operator && !host->is_operator)
        return sp_fail(error, "The server's operator has paused this match.");
    resume(room, host->number);
    return true;
}

void sp_pause_update(sp_room *room) {
    if (room->phase != spate_PHASE_PAUSED) return;
    sp_pause *pause = &room->match.pause;
    bool can_resume = room->owner;
    bool pauser_is_here = false;
    const sp_member *member;
    if (pause->by_operator || !can_resume)
        SP_EACH_MEMBER(member, room) {
            can_resume |= member->is_operator;
            pauser_is_here |= member->number == pause->member;
        }
    pause->by_operator &= pauser_is_here;
    sp_time now = sp_room_now(room);
    if (room->phase_ends == SP_NEVER && !pause->by_operator && holds_others_up(room, pause->member))
        sp_phase_enter(room, spate_PHASE_PAUSED, now + time_left(room));
    sp_time end = room->phase_ends == SP_NEVER ? pause->began + MAX_PAUSE : room->phase_ends;
    if (now >= end || !can_resume) resume(room, 0);
}
