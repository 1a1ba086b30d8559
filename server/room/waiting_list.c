#include "server/room/waiting_list.h"

static void send_place(sp_member *member, spate_Queue place) {
    member->told_place = place;
    if (!member->viewer) return;
    spate_ServerMessage message; /* too large to zero for each member */
    message.which_kind = spate_ServerMessage_queue_tag;
    message.kind.queue = place;
    sp_viewer_send_message(member->viewer, &message, SP_SEND_RELIABLE);
}

/* Those who are away have no connection, so nothing else limits their number. */
static void limit_kept_places(sp_room *room) {
    int kept = 0;
    sp_member *member;
    TAILQ_FOREACH(member, &room->absent, in_room)
        if (member->waits && ++kept > SP_MAX_KEPT_PLACES) sp_waiting_list_remove(member);
}

void sp_waiting_list_add(sp_member *member) {
    if (member->waits) return;
    limit_kept_places(member->room);
    member->waits = true;
    TAILQ_INSERT_TAIL(&member->room->waiting, member, in_waiting);
    member->room->waiting_count++;
    sp_waiting_list_let_others_pass(member->room);
}

void sp_waiting_list_remove(sp_member *member) {
    if (!member->waits) return;
    member->waits = false;
    TAILQ_REMOVE(&member->room->waiting, member, in_waiting);
    member->room->waiting_count--;
    if (member->told_place.place)
        send_place(member, (spate_Queue){0, (uint32_t)member->room->waiting_count});
}

/* The address that holds more than half of the seats, or NULL. It is found by Boyer and Moore's
 * majority vote. */
static const sp_address_budget *majority_address(const sp_room *room) {
    const sp_address_budget *candidate = NULL;
    int lead = 0;
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_member *holder = room->seats[team].member;
        if (!holder) continue;
        if (!lead) candidate = holder->address;
        lead += holder->address == candidate ? 1 : -1;
    }
    int held = 0;
    for (int team = 0; team < room->settings.teams; team++)
        held += room->seats[team].member && room->seats[team].member->address == candidate;
    return 2 * held > room->settings.teams ? candidate : NULL;
}

void sp_waiting_list_let_others_pass(sp_room *room) {
    const sp_address_budget *majority = room->waiting_count > 1 ? majority_address(room) : NULL;
    sp_member *member = TAILQ_FIRST(&room->waiting);
    for (int left = majority ? room->waiting_count : 0; left; left--) {
        sp_member *next = TAILQ_NEXT(member, in_waiting);
        if (member->address == majority) {
            TAILQ_REMOVE(&room->waiting, member, in_waiting);
            TAILQ_INSERT_TAIL(&room->waiting, member, in_waiting);
        }
        member = next;
    }
}

sp_member *sp_waiting_list_next(const sp_room *room) {
    sp_member *member;
    TAILQ_FOREACH(member, &room->waiting, in_waiting)
        if (member->viewer && !sp_viewer_goodbye(member->viewer)) return member;
    return NULL;
}

void sp_waiting_list_send_places(sp_room *room) {
    bool due = sp_room_now(room) >= room->places_at;
    if (due) room->places_at = sp_room_now(room) + SP_SECOND;
    spate_Queue place = {0, (uint32_t)room->waiting_count};
    sp_member *member;
    TAILQ_FOREACH(member, &room->waiting, in_waiting) {
        place.place++;
        spate_Queue told = member->told_place;
        if (!told.place || (due && (told.place != place.place || told.length != place.length)))
            send_place(member, place);
    }
}
