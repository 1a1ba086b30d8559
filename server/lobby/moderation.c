#include "server/lobby/moderation.h"

#include "server/lobby/host.h"
#include "server/lobby/room.h"
#include "server/lobby/seats.h"

#define BAR_TIME (5 * 60 * SP_SECOND)

enum { MAX_KICKS = 3 }; /* of players from a persistent room, between two finished matches */

typedef struct {
    sp_member *member;
    sp_connection *connection; /* NULL if it is away or gone */
    int team;
} target;

static target find_target(sp_room *room, uint32_t number) {
    sp_connection *present = sp_room_find_member(room, number);
    if (present) return (target){&present->member, present, present->team};
    for (int team = 0; team < room->settings.teams; team++)
        if (room->seats[team].member.number == number)
            return (target){&room->seats[team].member, NULL, team};
    if (room->absent_owner.number == number) return (target){&room->absent_owner, NULL, SP_NO_TEAM};
    for (int i = 0; i < SP_COUNT(room->past_speakers); i++)
        if (room->past_speakers[i].number == number)
            return (target){&room->past_speakers[i], NULL, SP_NO_TEAM};
    return (target){0};
}

static bool check_target(const sp_connection *host, target found, sp_error *error) {
    if (!found.member || !found.member->number)
        return sp_fail(error, "That member is not in the room.");
    if (found.connection && found.connection->is_operator)
        return sp_fail(error, "%s is the server's operator.", found.member->name);
    return host->is_operator || found.connection == host ||
           found.member->number != host->room->owner ||
           sp_fail(error, "%s is the host, and may be back in a moment.", found.member->name);
}

/* NULL for the host's own address, which a whole household or a proxy's crowd may share. */
static sp_sanction *sanction_on(const sp_connection *host, const sp_member *member) {
    if (!member->origin || member->origin == host->guard) return NULL;
    sp_sanction *sanction =
        sp_sanctions_add(&host->room->sanctions, member->origin, host->lobby->now);
    sanction->by_operator |= host->is_operator;
    return sanction;
}

/* A latecomer's seat only goes back to the bot that had it, so that kick decides nothing. */
static bool would_sway_match(const sp_room *room, target found) {
    return room->live && found.team != SP_NO_TEAM && sp_seats_is_living(room, found.team) &&
           !room->seats[found.team].borrowed;
}

bool sp_moderation_kick(const sp_connection *host, uint32_t number, sp_error *error) {
    sp_room *room = host->room;
    target found = find_target(room, number);
    if (!check_target(host, found, error)) return false;
    if (would_sway_match(room, found) && sp_seats_teams_of(host))
        return sp_fail(error, "You play in this match, so you cannot remove somebody whose army "
                              "still fights. Mute them, or abort the match first.");
    bool counts = room->standing && !host->is_operator && found.team != SP_NO_TEAM;
    if (counts && room->kicks == MAX_KICKS)
        return sp_fail(error,
                       "This room is for everybody, and you have removed %d players. Play a match "
                       "to its end, or make a room of your own.",
                       MAX_KICKS);
    room->kicks += counts;
    if (would_sway_match(room, found)) sp_sides_bar(&room->sides, &host->member);
    sp_sanction *sanction = sanction_on(host, found.member);
    if (sanction) sanction->barred_until = host->lobby->now + BAR_TIME;
    if (found.connection) {
        sp_connection_disconnect(found.connection, spate_REASON_KICKED,
                                 "Removed from the room by its host.");
    } else if (found.team != SP_NO_TEAM) {
        sp_seats_vacate(room, found.team, SP_SEAT_TAKEN_AWAY);
    } else if (found.member == &room->absent_owner) {
        room->absent_owner.number = 0;
        sp_host_update(room);
    }
    return true;
}

bool sp_moderation_mute(const sp_connection *host, const spate_Mute *wish, sp_error *error) {
    sp_room *room = host->room;
    target found = find_target(room, wish->member);
    if (!check_target(host, found, error)) return false;
    if (found.member->muted_by_operator && !host->is_operator)
        return sp_fail(error, "The server's operator has muted %s.", found.member->name);
    found.member->muted = wish->muted;
    found.member->muted_by_operator = wish->muted && host->is_operator;
    sp_sanction *sanction = wish->muted ? sanction_on(host, found.member)
                                        : sp_sanctions_find(&room->sanctions, found.member->origin);
    if (sanction && (host->is_operator || wish->muted || !sanction->by_operator))
        sanction->muted = wish->muted;
    room->next_roster = 0;
    return true;
}

bool sp_moderation_admit(sp_connection *newcomer, sp_room *room) {
    const sp_sanction *sanction = sp_sanctions_find(&room->sanctions, newcomer->guard);
    if (!sanction || sp_connection_is_exempt(newcomer)) return true;
    newcomer->member.muted = sanction->muted;
    newcomer->member.muted_by_operator = sanction->muted && sanction->by_operator;
    sp_time wait = sanction->barred_until - newcomer->lobby->now;
    return wait <= 0 ||
           sp_connection_disconnect(newcomer, spate_REASON_KICKED,
                                    "The host removed somebody at your address from this room. "
                                    "Try again in %d seconds.",
                                    (int)((wait + SP_SECOND - 1) / SP_SECOND));
}
