#include "server/room/arena_seats.h"

#include "server/room/result.h"
#include "server/room/room_state.h"
#include "server/room/seats.h"
#include "server/room/waiting_list.h"

#define BOT_HOLDER UINT32_MAX

/* Each new army is taken from the leaders, so nobody may ask for one after another. */
#define ENTRY_COST (5 * SP_SECOND)
enum { ENTRY_BURST = 3 };
/* The same for the whole arena, against somebody who connects anew each time. */
enum { ENTRIES_A_SECOND = 20 };

/* With no sides, all are counted as one. */
typedef struct {
    int sides;
    int people[SP_MAX_SIDES], bots[SP_MAX_SIDES], vacant[SP_MAX_SIDES];
    int all_people, all_bots;
} head_count;

static head_count count_heads(const sp_room *room) {
    head_count count = {.sides = sp_max(room->settings.sides, 1)};
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_seat *seat = &room->seats[team];
        int *kind = seat->member             ? count.people
                    : seat->bot != SP_NO_BOT ? count.bots
                                             : count.vacant;
        kind[team % count.sides]++;
    }
    for (int side = 0; side < count.sides; side++) {
        count.all_people += count.people[side];
        count.all_bots += count.bots[side];
    }
    return count;
}

static int size_of(const head_count *count, int side) {
    return count->people[side] + count->bots[side];
}

/* Seats are given out in turn, so that one which was just left is not at once somebody else's. */
static int take_vacant_seat(sp_arena_seats *seats, const sp_room *room, int side) {
    int sides = sp_max(room->settings.sides, 1);
    int team = seats->last_taken;
    while (team % sides != side || sp_seat_is_taken(&room->seats[team]))
        team = (team + 1) % room->settings.teams;
    seats->last_taken = (team + 1) % room->settings.teams;
    return team;
}

/* The side must have a bot. One that has no army just now is missed least. */
static int spare_bot(const sp_room *room, int side) {
    sp_team_set living = room->live ? sp_live_living(room->live) : SP_NO_TEAMS;
    int spare = SP_NO_TEAM;
    for (int team = side; team < room->settings.teams; team += sp_max(room->settings.sides, 1)) {
        if (room->seats[team].member || room->seats[team].bot == SP_NO_BOT) continue;
        spare = team;
        if (!sp_team_set_has(living, team)) break;
    }
    return spare;
}

/* The one with the fewest people that has room, or -1. */
static int side_for_person(const head_count *count) {
    int best = -1;
    for (int side = 0; side < count->sides; side++)
        if (count->vacant[side] + count->bots[side] &&
            (best < 0 || count->people[side] < count->people[best]))
            best = side;
    return best;
}

static void seat_those_who_wait(sp_arena_seats *seats, sp_room *room) {
    for (sp_member *member; (member = sp_waiting_list_next(room));) {
        head_count count = count_heads(room);
        int side = side_for_person(&count);
        if (side < 0 || !sp_rate_limit_spend(&seats->entries, SP_SECOND / ENTRIES_A_SECOND,
                                             SP_MAX_TEAMS, sp_room_now(room)))
            return;
        sp_waiting_list_remove(member);
        member->team =
            count.vacant[side] ? take_vacant_seat(seats, room, side) : spare_bot(room, side);
        member->active_at = sp_room_now(room);
        member->has_played = true;
        room->seats[member->team].member = member;
        room->seats[member->team].bot = SP_NO_BOT;
        sp_waiting_list_let_others_pass(room);
    }
}

/* Adds or removes one bot, toward the wanted number and even sides. Returns false if none is due.
 */
static bool move_a_bot(sp_arena_seats *seats, sp_room *room) {
    head_count count = count_heads(room);
    int smallest = -1; /* that has a vacant seat */
    int largest = -1;  /* that has a bot */
    for (int side = 0; side < count.sides; side++) {
        int size = size_of(&count, side);
        if (count.vacant[side] && (smallest < 0 || size < size_of(&count, smallest)))
            smallest = side;
        if (count.bots[side] && (largest < 0 || size > size_of(&count, largest))) largest = side;
    }
    int wanted = sp_max(room->plan->bots - count.all_people, 0);
    bool uneven =
        smallest >= 0 && largest >= 0 && size_of(&count, largest) > size_of(&count, smallest) + 1;
    if (count.all_bots > wanted || uneven)
        room->seats[spare_bot(room, largest)].bot = SP_NO_BOT;
    else if (count.all_bots < wanted && smallest >= 0)
        room->seats[take_vacant_seat(seats, room, smallest)].bot = (int)room->bot;
    else
        return false;
    return true;
}

static void unseat(sp_member *member, const char *why) {
    sp_viewer_notify(member->viewer, spate_REASON_TIMED_OUT, "%s, so you are watching now.", why);
    sp_seats_vacate(member, SP_SEAT_TAKEN_AWAY);
}

/* While others wait, there is a third of the time. */
static void unseat_idlers(sp_arena_seats *seats, sp_room *room) {
    sp_time now = sp_room_now(room);
    sp_time long_ago = now - sp_room_limits(room)->idle_time / (room->waiting_count ? 3 : 1);
    sp_team_set living = sp_live_living(room->live);
    for (int team = 0; team < room->settings.teams; team++) {
        sp_member *player = sp_seat_player(&room->seats[team]);
        sp_time *out_since = &seats->slots[team].out_since;
        if (!player || sp_team_set_has(living, team))
            *out_since = 0;
        else if (!*out_since)
            *out_since = now;
        if (*out_since && *out_since <= long_ago)
            unseat(player, "You did not come back");
        else if (player && player->active_at <= long_ago)
            unseat(player, "You did nothing for a while");
    }
}

static void announce_changes(sp_arena_seats *seats, sp_room *room) {
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_seat *seat = &room->seats[team];
        uint32_t holder = seat->member             ? seat->member->number
                          : seat->bot != SP_NO_BOT ? BOT_HOLDER
                                                   : 0;
        if (holder == seats->slots[team].holder) continue;
        seats->slots[team].holder = holder;
        seats->slots[team].since = sp_room_now(room);
        seats->slots[team].out_since = 0;
        room->roles_changed = true;
        sp_room_state_changed(room);
        if (!room->live) continue;
        sp_live_seat(room->live, team, sp_room_controller(room, team));
        sp_live_ask(room->live, team, holder ? SP_ARENA_JOIN : SP_ARENA_LEAVE);
        sp_result_begin_team(room, team);
    }
}

static void fill_seats(sp_arena_seats *seats, sp_room *room) {
    seat_those_who_wait(seats, room);
    while (move_a_bot(seats, room)) {
    }
    announce_changes(seats, room);
}

void sp_arena_seats_enter(sp_arena_seats *seats, sp_member *member) {
    sp_room *room = member->room;
    if (member->team != SP_NO_TEAM) {
        if (room->live) sp_live_ask(room->live, member->team, SP_ARENA_RETURN);
    } else if (member->waits ||
               sp_rate_limit_spend(&member->entries, ENTRY_COST, ENTRY_BURST, sp_room_now(room))) {
        announce_changes(seats, room); /* or it might get back the seat that it has just left */
        sp_waiting_list_add(member);
        fill_seats(seats, room);
    } else {
        sp_viewer_notify(member->viewer, spate_REASON_TOO_FAST,
                         "You have only just left. Try again in a few seconds.");
    }
}

void sp_arena_seats_update(sp_arena_seats *seats, sp_room *room) {
    if (room->phase == spate_PHASE_PLAYING) unseat_idlers(seats, room);
    fill_seats(seats, room);
    sp_waiting_list_send_places(room);
}

/* Those who are away count, or hanging up as a round ends would keep a seat for ever. */
static sp_member *longest_seated(const sp_arena_seats *seats, const sp_room *room) {
    int longest = SP_NO_TEAM;
    for (int team = 0; team < room->settings.teams; team++)
        if (room->seats[team].member &&
            (longest == SP_NO_TEAM || seats->slots[team].since < seats->slots[longest].since))
            longest = team;
    return longest == SP_NO_TEAM ? NULL : room->seats[longest].member;
}

void sp_arena_seats_take_turns(sp_arena_seats *seats, sp_room *room) {
    int turns = 0;
    const sp_member *waiting;
    TAILQ_FOREACH(waiting, &room->waiting, in_waiting)
        turns += waiting->viewer != NULL;
    sp_member *player;
    for (turns = sp_min(turns, room->settings.teams / 2);
         turns > 0 && (player = longest_seated(seats, room)); turns--) {
        if (player->viewer)
            sp_viewer_notify(
                player->viewer, spate_REASON_ROOM_FULL,
                "It is the turn of those who have waited, so you are in the queue now.");
        sp_seats_vacate(player, SP_SEAT_TAKEN_AWAY);
        sp_waiting_list_add(player);
    }
    fill_seats(seats, room);
}

void sp_arena_seats_resume(sp_arena_seats *seats, sp_room *room, sp_time break_time) {
    for (int team = 0; team < room->settings.teams; team++) {
        sp_member *player = room->seats[team].member;
        if (player) player->active_at = sp_min64(player->active_at + break_time, sp_room_now(room));
        seats->slots[team].out_since = 0;
    }
}
