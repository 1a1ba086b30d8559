#include "server/room/vote.h"

#include "common/text/text.h"
#include "server/room/members.h"
#include "server/room/moderation.h"
#include "server/room/room_state.h"
#include "server/room/sanctions.h"

#define VOTE_TIME (30 * SP_SECOND)
#define CALL_COST (180 * SP_SECOND)

enum { CONNECTIONS_FOR_A_CALL = 32 };

static sp_voter *find_voter(sp_vote *vote, uint32_t member) {
    for (int i = 0; i < vote->voter_count; i++)
        if (vote->voters[i].member == member) return &vote->voters[i];
    return NULL;
}

static void tell(const sp_member *member, spate_VoteState state) {
    sp_vote *vote = &member->room->vote;
    if (!member->identity.device) return;
    const sp_voter *voter = find_voter(vote, member->number);
    bool open = state == spate_VOTE_STATE_OPEN;
    sp_time left = open ? vote->ends - sp_room_now(member->room) : 0;
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_vote_tag,
                                   .kind.vote = {.vote = vote->number,
                                                 .state = state,
                                                 .ms_left = (uint32_t)(left / SP_MILLISECOND),
                                                 .may_vote = open && voter && !voter->ballot}};
    SP_TEXT_SET(message.kind.vote.caller, vote->caller);
    SP_TEXT_SET(message.kind.vote.name, vote->name);
    sp_viewer_send_message(member->viewer, &message, SP_SEND_RELIABLE);
}

static void tell_everybody(const sp_room *room, spate_VoteState state) {
    const sp_member *member;
    SP_EACH_MEMBER(member, room)
        tell(member, state);
}

static bool may_vote(const sp_member *member, const sp_member *target) {
    return member && member->has_played && member != target &&
           !sp_identity_is_same_person(&member->identity, &target->identity);
}

/* A person with several seats votes from one: the caller's, or else the first. */
static void list_voters(sp_vote *vote, const sp_member *caller, const sp_member *target) {
    const sp_member *listed[SP_MAX_TEAMS] = {caller};
    vote->voters[0] = (sp_voter){caller->number, SP_BALLOT_YES, caller->address};
    vote->voter_count = 1;
    for (int team = 0; team < caller->room->settings.teams; team++) {
        const sp_member *player = sp_seat_player(&caller->room->seats[team]);
        bool votes = player != caller && may_vote(player, target);
        for (int i = 0; votes && i < vote->voter_count; i++)
            votes = !sp_identity_is_same_person(&listed[i]->identity, &player->identity);
        if (!votes) continue;
        listed[vote->voter_count] = player;
        vote->voters[vote->voter_count++] = (sp_voter){player->number, .address = player->address};
    }
}

static bool check_call(const sp_member *caller, const sp_member *target, sp_error *error) {
    const sp_room *room = caller->room;
    if (room->rated) return sp_fail(error, "A quick match has no votes.");
    if (room->vote.ends) return sp_fail(error, "Another vote is open.");
    if (!target) return sp_fail(error, "That member is not in the room.");
    if (caller->team == SP_NO_TEAM || !caller->has_played || caller->muted || caller->voted_out ||
        !caller->identity.device)
        return sp_fail(error, "Only a player who has played in this room, and is not muted, can "
                              "call a vote.");
    if (!may_vote(caller, target)) return sp_fail(error, "That is you.");
    if (target->is_operator || target->identity.role)
        return sp_fail(error, "%s is one of the server's moderators.", target->name);
    if (target == room->owner && !room->plan)
        return sp_fail(error, "This is %s's room. You can leave it, and make your own.",
                       target->name);
    return !target->voted_out || sp_fail(error, "%s has been voted out already.", target->name);
}

/* A member may call one vote in `CALL_COST`. So may an address, and a hall a few. */
static bool charge_call(sp_member *caller, sp_error *error) {
    sp_time now = sp_room_now(caller->room);
    int burst = sp_divide_up(sp_limits_connections_per_address(sp_room_limits(caller->room)),
                             CONNECTIONS_FOR_A_CALL);
    sp_rate_limit own = caller->votes;
    if (!sp_rate_limit_spend(&own, CALL_COST, 1, now) ||
        (!caller->exempt && !sp_rate_limit_spend(&caller->address->votes, CALL_COST, burst, now)))
        return sp_fail(error, "You, or somebody at your address, called a vote a moment ago.");
    caller->votes = own;
    return true;
}

static bool open_vote(sp_member *caller, const sp_member *target, sp_error *error) {
    sp_vote *vote = &caller->room->vote;
    if (!check_call(caller, target, error)) return false;
    list_voters(vote, caller, target);
    if (!sp_vote_passes(vote->voters, vote->voter_count, target->address, true))
        return sp_fail(error, "There are too few other players for a vote.");
    if (!charge_call(caller, error)) return false;
    vote->number++;
    vote->ends = sp_room_now(caller->room) + VOTE_TIME;
    vote->target = target->number;
    vote->person = target->identity;
    vote->address = target->address;
    vote->origin = sp_member_origin(target);
    for (int i = 0; i < vote->voter_count; i++)
        if (vote->voters[i].address == target->address) vote->origin = NULL;
    SP_TEXT_SET(vote->caller, caller->name);
    SP_TEXT_SET(vote->name, target->name);
    return true;
}

void sp_vote_call(sp_member *caller, uint32_t target) {
    sp_error error;
    if (open_vote(caller, sp_members_find(caller->room, target), &error))
        tell_everybody(caller->room, spate_VOTE_STATE_OPEN);
    else
        sp_viewer_notify(caller->viewer, spate_REASON_NOT_ALLOWED, "%s", error.text);
}

static void ban(sp_room *room, const sp_address_budget *origin, const sp_identity *person) {
    sp_sanction *sanction = sp_sanctions_add(room, origin, person);
    if (sanction) sanction->banned_until = sp_room_now(room) + SP_ROOM_BAN_TIME;
}

/* Leaving while the vote is open, or coming back as another member, is no escape. */
static void carry_out(sp_room *room) {
    sp_vote *vote = &room->vote;
    ban(room, vote->origin, &vote->person);
    sp_member *target = sp_members_find(room, vote->target);
    if (target) target->voted_out = true;
    sp_member *member;
    SP_EACH_MEMBER(member, room)
        if (sp_identity_is_same_person(&member->identity, &vote->person)) member->voted_out = true;
    vote->removals_due = true;
    sp_error action;
    sp_error_set(&action, "won a vote to remove %s", vote->name);
    sp_room_emit(room,
                 (sp_room_event){SP_ROOM_MODERATED, .name = vote->caller, .text = action.text});
}

static void close_vote(sp_room *room, bool passed) {
    room->vote.ends = 0;
    tell_everybody(room, passed ? spate_VOTE_STATE_PASSED : spate_VOTE_STATE_FAILED);
    if (passed) carry_out(room);
}

void sp_vote_cast(sp_member *member, const spate_CastVote *request) {
    sp_vote *vote = &member->room->vote;
    if (!vote->ends || request->vote != vote->number) return; /* it crossed with the end */
    sp_voter *voter = find_voter(vote, member->number);
    if (!voter || voter->ballot) {
        sp_viewer_notify(member->viewer, spate_REASON_NOT_ALLOWED, "%s",
                         voter ? "You have voted." : "You have no say in this vote.");
        return;
    }
    voter->ballot = request->yes ? SP_BALLOT_YES : SP_BALLOT_NO;
    bool passed = sp_vote_passes(vote->voters, vote->voter_count, vote->address, false);
    if (passed || !sp_vote_passes(vote->voters, vote->voter_count, vote->address, true))
        close_vote(member->room, passed);
    else
        tell(member, spate_VOTE_STATE_OPEN);
}

static void remove_if_due(sp_member *member) {
    sp_room *room = member->room;
    if (!member->voted_out) return;
    if (sp_moderation_sways_match(member)) {
        room->vote.removals_due = true;
        return;
    }
    member->voted_out = false;
    ban(room, NULL, &member->identity);
    sp_moderation_remove(member, "The players voted to remove you from the room.");
}

void sp_vote_update(sp_room *room) {
    if (room->vote.ends && sp_room_now(room) >= room->vote.ends) close_vote(room, false);
    if (!room->vote.removals_due) return;
    room->vote.removals_due = false;
    sp_member *member;
    SP_EACH_MEMBER(member, room)
        remove_if_due(member);
    TAILQ_FOREACH(member, &room->absent, in_room)
        remove_if_due(member);
}
