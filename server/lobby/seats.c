#include "server/lobby/seats.h"

#include "server/lobby/host.h"
#include "server/lobby/result.h"
#include "server/lobby/room.h"
#include "server/lobby/room_state.h"

#define LOCKED "While spectators are delayed, a seat can be taken only between matches."
#define BARRED "You removed a player from this match, so you cannot play in it."
#define OWN_SIDE_FIGHTS "You cannot change sides while your own side still fights."

bool sp_seats_keep_others_out(const sp_room *room) {
    return room->standing && sp_seats_are_locked(room) && sp_room_spectators(room);
}

uint32_t sp_seats_teams_of(const sp_connection *member) {
    return sp_sides_left_by(&member->room->sides,
                            &(sp_member){.name_key = member->member.name_key}) |
           (member->team == SP_NO_TEAM ? 0 : 1U << member->team);
}

bool sp_seats_others_fight(const sp_room *room, uint32_t member) {
    for (int team = 0; team < room->settings.teams; team++) {
        uint32_t player = room->seats[team].member.number;
        if (player && player != member && sp_seats_is_living(room, team)) return true;
    }
    return false;
}

/* Somebody at the address of a player who left or dropped out may be that player again. */
static bool changes_sides(const sp_room *room, const sp_member *member, int team) {
    uint32_t own = sp_sides_left_by(&room->sides, member);
    for (int other = 0; other < room->settings.teams; other++) {
        const sp_seat *seat = &room->seats[other];
        bool away_at_address =
            !seat->connection && member->origin && seat->member.origin == member->origin;
        own |= (uint32_t)(seat->member.number == member->number || away_at_address) << other;
    }
    bool fights_elsewhere = false;
    for (; room->live && own; own &= own - 1) {
        if (sp_room_are_allies(room, sp_lowest_bit(own), team)) return false;
        for (int ally = 0; ally < room->settings.teams; ally++)
            fights_elsewhere |= sp_room_are_allies(room, sp_lowest_bit(own), ally) &&
                                sp_seats_is_living(room, ally);
    }
    return fights_elsewhere;
}

static bool is_free(const sp_room *room, int team) {
    const sp_seat *seat = &room->seats[team];
    sp_time now = room->lobby->now;
    bool overdue = room->seat_wanted_since &&
                   now >= room->seat_wanted_since + room->lobby->config.limits.idle_time;
    bool host_reloads = seat->member.number && seat->member.number == room->owner &&
                        now < seat->dropped_at + SP_RELOAD_TIME;
    if (!room->live)
        return seat->connection ? (seat->idle || overdue) && !seat->ready : !host_reloads;
    return (!seat->member.number || seat->idle) && sp_seats_is_living(room, team);
}

/* Open seats go first, then bots', then those of players who are idle, and then who are away. */
static int rank_of(const sp_seat *seat) {
    if (seat->member.number) return seat->idle ? 2 : 3 + (seat->connection != NULL);
    return seat->bot != SP_NO_BOT;
}

/* Players who fill a persistent room must play, or make way. */
static void note_want_of_seat(sp_room *room) {
    if (!room->standing || room->live || room->seat_wanted_since) return;
    for (int team = 0; team < room->settings.teams; team++)
        if (is_free(room, team)) return;
    room->seat_wanted_since = room->lobby->now;
}

int sp_seats_find(sp_room *room, const sp_member *newcomer, sp_error *error) {
    note_want_of_seat(room);
    if (room->live && sp_sides_is_barred(&room->sides, newcomer)) {
        sp_error_set(error, BARRED);
        return SP_NO_TEAM;
    }
    if (sp_seats_are_locked(room)) {
        sp_error_set(error, LOCKED);
        return SP_NO_TEAM;
    }
    sp_error_set(error, "Every seat in %s is taken.", room->name);
    int best = SP_NO_TEAM;
    for (int team = 0; team < room->settings.teams; team++) {
        if (!is_free(room, team)) continue;
        if (changes_sides(room, newcomer, team))
            sp_error_set(error, OWN_SIDE_FIGHTS);
        else if (best == SP_NO_TEAM || rank_of(&room->seats[team]) < rank_of(&room->seats[best]))
            best = team;
    }
    return best;
}

void sp_seats_changed(sp_room *room, int team) {
    if (room->live) {
        sp_live_seat(room->live, team, sp_room_steerer(room, team));
        sp_result_note_controller(room, team);
    }
    sp_room_state_changed(room);
}

static void empty(sp_room *room, int team, sp_seat_loss loss) {
    sp_seat *seat = &room->seats[team];
    if (room->live) {
        sp_sides_note_departure(&room->sides, &seat->member, team);
        if (loss == SP_SEAT_GIVEN_UP && sp_credits_began(&room->credits[team], seat->member.name))
            room->credits[team].walked_out = true;
    }
    if (seat->connection) seat->connection->team = SP_NO_TEAM;
    room->seat_wanted_since = 0;
    *seat = (sp_seat){.bot = seat->bot, .alliance = seat->alliance};
    sp_seats_changed(room, team);
}

void sp_seats_vacate(sp_room *room, int team, sp_seat_loss loss) {
    empty(room, team, loss);
    sp_host_update(room);
}

static spate_Reason check_move(const sp_connection *member, int team, sp_error *error) {
    const sp_room *room = member->room;
    if (sp_seats_are_locked(room)) {
        sp_error_set(error, LOCKED);
    } else if (room->live && member->team != SP_NO_TEAM && sp_seats_is_living(room, member->team)) {
        sp_error_set(error, "You cannot change seats while your army fights.");
    } else if (room->live && sp_sides_is_barred(&room->sides, &member->member)) {
        sp_error_set(error, BARRED);
    } else if (!is_free(room, team)) {
        sp_error_set(error, "That seat is taken, or its army is beaten.");
        return spate_REASON_ROOM_FULL;
    } else if (changes_sides(room, &member->member, team)) {
        sp_error_set(error, OWN_SIDE_FIGHTS);
    } else {
        return spate_REASON_UNKNOWN;
    }
    return spate_REASON_NOT_ALLOWED;
}

spate_Reason sp_seats_take(sp_connection *member, int team, sp_error *error) {
    sp_room *room = member->room;
    if (member->team == SP_NO_TEAM) note_want_of_seat(room);
    spate_Reason refusal = check_move(member, team, error);
    if (refusal) return refusal;
    sp_seat *seat = &room->seats[team];
    if (member->team != SP_NO_TEAM) empty(room, member->team, SP_SEAT_GIVEN_UP);
    if (seat->connection)
        sp_connection_reject_request(seat->connection, spate_REASON_TIMED_OUT,
                                     "You kept others waiting, so %s has your seat now.",
                                     member->member.name);
    sp_host_lose_seat(room, team);
    if (seat->member.number) empty(room, team, SP_SEAT_TAKEN_AWAY);
    seat->borrowed = room->live && !sp_credits_began(&room->credits[team], member->member.name);
    room->credits[team].walked_out &= seat->borrowed;
    room->seat_wanted_since = 0;
    member->member.active_at = room->lobby->now;
    sp_seats_restore(member, team);
    return spate_REASON_UNKNOWN;
}

/* Somebody who never played may not hold a seat that others could use for longer than a reload. */
void sp_seats_keep(const sp_connection *leaver) {
    sp_room *room = leaver->room;
    sp_seat *seat = &room->seats[leaver->team];
    sp_time time = room->lobby->config.limits.seat_time;
    if (!leaver->member.has_played && (room->standing || room->live))
        time = sp_min64(time, SP_RELOAD_TIME);
    seat->member = leaver->member;
    seat->connection = NULL;
    seat->dropped_at = room->lobby->now;
    seat->kept_until = room->lobby->now + time;
    sp_seats_changed(room, leaver->team);
}

void sp_seats_restore(sp_connection *member, int team) {
    sp_room *room = member->room;
    room->seats[team].member = member->member;
    room->seats[team].connection = member;
    member->team = team;
    sp_seats_changed(room, team);
    sp_host_update(room);
}

void sp_seats_expire(sp_room *room) {
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_seat *seat = &room->seats[team];
        if (seat->member.number && !seat->connection && room->lobby->now >= seat->kept_until)
            sp_seats_vacate(room, team, SP_SEAT_GIVEN_UP);
    }
}
