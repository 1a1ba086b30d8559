#include "server/lobby/host.h"

#include "server/lobby/room.h"
#include "server/lobby/room_state.h"

/* Or anybody could run the operator's room, and see past its delay, without playing in it. */
static bool host_needs_seat(const sp_room *room) {
    return room->standing && !room->cinema;
}

static bool may_inherit(const sp_connection *member) {
    return member->room->cinema ? !member->member.display_only : member->team != SP_NO_TEAM;
}

static bool owner_is_kept(const sp_room *room) {
    for (int team = 0; room->owner && team < room->settings.teams; team++)
        if (room->seats[team].member.number == room->owner) return true;
    return room->owner && room->absent_owner.number == room->owner;
}

void sp_host_update(sp_room *room) {
    if (room->autoplay) return;
    sp_connection *owner = NULL;
    sp_connection *heir = NULL;
    bool owner_is_going = false;
    sp_connection *member;
    SP_EACH_MEMBER(member, room) {
        /* Whether the role is kept for an owner who is going is decided when that one is removed.
         */
        owner_is_going |= member->dismissed && member->member.number == room->owner;
        if (member->dismissed) continue;
        if (member->member.number == room->owner && (may_inherit(member) || !host_needs_seat(room)))
            owner = member;
        if (may_inherit(member) && (!heir || member->member.number < heir->member.number))
            heir = member;
    }
    if (!owner && !owner_is_going && !owner_is_kept(room)) {
        room->owner = heir ? heir->member.number : 0;
        room->aborts = room->kicks = 0;
    }
    if (owner || room->absent_owner.number != room->owner) room->absent_owner.number = 0;
    if (room->host != (owner ? owner : heir)) sp_room_state_changed(room);
    room->host = owner ? owner : heir;
}

void sp_host_keep_role(const sp_connection *leaver) {
    sp_room *room = leaver->room;
    bool reopens_by_link = room->cinema && !room->standing && !room->member_count;
    if (leaver->member.number != room->owner || reopens_by_link) return;
    room->absent_owner = leaver->member;
    room->role_kept_until = room->lobby->now + room->lobby->config.limits.seat_time;
}

void sp_host_lose_seat(sp_room *room, int team) {
    const sp_seat *seat = &room->seats[team];
    if (host_needs_seat(room) || seat->connection || !room->owner ||
        seat->member.number != room->owner)
        return;
    room->absent_owner = seat->member;
    room->role_kept_until = seat->kept_until;
}

void sp_host_expire_role(sp_room *room) {
    if (!room->absent_owner.number || room->lobby->now < room->role_kept_until) return;
    room->absent_owner.number = 0;
    sp_host_update(room);
}

const sp_member *sp_host_of_token(const sp_room *room, const sp_secret *token) {
    bool present = room->host && room->host->member.number == room->owner;
    const sp_member *owner = present ? &room->host->member : &room->absent_owner;
    return owner->number && sp_secret_equal(&owner->token, token) ? owner : NULL;
}

static void give(sp_connection *taker) {
    taker->room->owner = taker->member.number;
    taker->room->aborts = 0;
    taker->room->next_roster = 0;
    sp_host_update(taker->room);
}

bool sp_host_hand_over(const sp_connection *giver, sp_connection *taker, sp_error *error) {
    const sp_room *room = giver->room;
    if (room->autoplay) return sp_fail(error, "This room plays by itself, and has no host.");
    if (!giver->is_operator && giver->member.number != room->owner)
        return sp_fail(error, "You only stand in for the host, who may be back in a moment.");
    if (taker->member.display_only) return sp_fail(error, "Nobody is at that screen.");
    if (!room->cinema && taker->team == SP_NO_TEAM && (room->standing || room->live))
        return sp_fail(error, "Only a player can become the host %s.",
                       room->standing ? "of this room" : "during a match");
    give(taker);
    return true;
}

void sp_host_replace(sp_room *room, const char *why) {
    sp_connection *old = room->host;
    sp_connection *member;
    SP_EACH_MEMBER(member, room) {
        if (member == old || member->team == SP_NO_TEAM || member->dismissed ||
            room->seats[member->team].idle)
            continue;
        give(member);
        if (old)
            sp_connection_reject_request(old, spate_REASON_NOT_ALLOWED,
                                         "%s is the host now, since %s.", member->member.name, why);
        return;
    }
}
