#include "server/room/moderation.h"

#include "server/room/members.h"
#include "server/room/seats.h"

#define BAN_TIME (5 * 60 * SP_SECOND)

enum { MAX_KICKS = 3 }; /* of players from a persistent room, between two finished matches */

static sp_member *find_target(const sp_member *host, uint32_t number, sp_error *error) {
    sp_member *target = sp_members_find(host->room, number);
    if (!target)
        sp_error_set(error, "That member is not in the room.");
    else if (target->viewer && target->is_operator)
        sp_error_set(error, "%s is the server's operator.", target->name);
    else if (target == host->room->owner && target != host && !host->is_operator)
        sp_error_set(error, "%s is the host, and may be back in a moment.", target->name);
    else
        return target;
    return NULL;
}

static int importance(const sp_sanction *sanction, sp_time now) {
    return sanction->muted || sanction->banned_until > now ? 1 + sanction->by_operator : 0;
}

/* The one to forget for a new one: the oldest, and the operator's last of all. */
static sp_sanction *least_important(sp_room *room, sp_time now) {
    sp_sanction *least = room->sanctions;
    for (sp_sanction *other = least; other < room->sanctions + SP_MAX_SANCTIONS; other++) {
        int less = importance(least, now) - importance(other, now);
        if (less > 0 || (less == 0 && other->since < least->since)) least = other;
    }
    return least;
}

/* NULL for the host's own address, which a whole household or a proxy's crowd may share. */
static sp_sanction *sanction_on(const sp_member *host, const sp_member *target) {
    if (target->exempt || target->address == host->address) return NULL;
    sp_time now = sp_room_now(host->room);
    sp_sanction *known = sp_room_sanction(host->room, target->address);
    sp_sanction *sanction = known ? known : least_important(host->room, now);
    if (!known || !importance(known, now)) *sanction = (sp_sanction){target->address, now};
    sanction->by_operator |= host->is_operator;
    return sanction;
}

bool sp_moderation_kick(const sp_member *host, uint32_t number, sp_error *error) {
    sp_room *room = host->room;
    sp_member *target = find_target(host, number, error);
    if (!target) return false;
    /* A latecomer's seat only goes back to the bot that had it, so that kick decides nothing. */
    bool sways_match = room->live && target->team != SP_NO_TEAM &&
                       sp_room_is_contender(room, target->team) &&
                       !room->seats[target->team].borrowed;
    if (sways_match && sp_team_set_any(sp_seats_teams_of(host)))
        return sp_fail(error, "You play in this match, so you cannot remove somebody whose army "
                              "still fights. Mute them, or abort the match first.");
    bool counts = room->plan && !host->is_operator && target->team != SP_NO_TEAM;
    if (counts && room->kicks == MAX_KICKS)
        return sp_fail(error,
                       "This room is for everybody, and you have removed %d players. Play a match "
                       "to its end, or make a room of your own.",
                       MAX_KICKS);
    room->kicks += counts;
    if (sways_match) sp_seats_ban(host);
    sp_sanction *sanction = sanction_on(host, target);
    if (sanction) sanction->banned_until = sp_room_now(room) + BAN_TIME;
    if (target->viewer)
        sp_viewer_disconnect(target->viewer, spate_REASON_KICKED,
                             "Removed from the room by its host.");
    else
        sp_members_drop(target, true);
    return true;
}

bool sp_moderation_mute(const sp_member *host, const spate_Mute *request, sp_error *error) {
    sp_room *room = host->room;
    sp_member *target = find_target(host, request->member, error);
    if (!target) return false;
    if (target->muted_by_operator && !host->is_operator)
        return sp_fail(error, "The server's operator has muted %s.", target->name);
    target->muted = request->muted;
    target->muted_by_operator = request->muted && host->is_operator;
    sp_sanction *sanction = request->muted ? sanction_on(host, target)
                                           : sp_room_sanction(room, sp_member_origin(target));
    if (sanction && (host->is_operator || request->muted || !sanction->by_operator))
        sanction->muted = request->muted;
    room->roster_at = 0;
    return true;
}
