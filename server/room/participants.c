#include "server/room/participants.h"

#include "common/text/text.h"

static bool is_winner(const spate_Result *result, int team) {
    for (int i = 0; i < result->winners_count; i++)
        if ((int)result->winners[i] == team) return true;
    return false;
}

static bool has_left(const sp_room *room, const spate_Result *result, int team) {
    const sp_credits *credits = &room->match.credits[team];
    bool lasted = credits->counted_to == result->ticks;
    bool absent = lasted ? credits->current != 0 : credits->latecomer_steered_last;
    return absent || credits->entries[0].ticks < credits->counted_to / 2;
}

/* More is better. */
static uint64_t merit_of(const sp_room *room, const spate_Result *result, int team) {
    enum { STAYED_BIT = 63, WON_BIT = 62, TICKS_SHIFT = 32 };
    const sp_credits *credits = &room->match.credits[team];
    if (has_left(room, result, team)) return credits->entries[0].ticks;
    uint64_t stayed = UINT64_C(1) << STAYED_BIT;
    if (is_winner(result, team)) return stayed | UINT64_C(1) << WON_BIT;
    return stayed | (uint64_t)credits->counted_to << TICKS_SHIFT | result->scores[team];
}

/* One who left is on a side of their own. A side's merit is that of its best team. */
static void place(const sp_room *room, const spate_Result *result, sp_participant *player) {
    player->contests = true;
    player->left = has_left(room, result, player->team);
    player->won &= !player->left;
    player->side = player->team;
    uint64_t merit = merit_of(room, result, player->team);
    for (int team = 0; !player->left && team < room->settings.teams; team++) {
        if (!sp_room_are_allies(room, team, player->team) || has_left(room, result, team)) continue;
        player->side = sp_min(player->side, team);
        if (merit_of(room, result, team) > merit) merit = merit_of(room, result, team);
    }
    for (int team = 0; team < room->settings.teams; team++)
        player->place += merit_of(room, result, team) > merit;
}

/* An abort is nobody's loss, unless it came about because everybody left. */
static bool is_rated(const sp_room *room, const spate_Result *result) {
    if (!room->rated || result->ending != spate_ENDING_ABORT) return room->rated;
    for (int team = 0; team < room->settings.teams; team++)
        if (room->match.credits[team].counted_to == result->ticks && !has_left(room, result, team))
            return false;
    return !room->registry->shutting_down && !room->match.wait.is_on;
}

int sp_participants_list(const sp_room *room, const spate_Result *result, sp_participant *list) {
    bool rated = is_rated(room, result);
    int count = 0;
    for (int i = 0; i < SP_MAX_CREDITS; i++)
        for (int team = 0; team < room->settings.teams && count < SP_MAX_PARTICIPANTS; team++) {
            const sp_credits *credits = &room->match.credits[team];
            if (i >= credits->count || !credits->accounts[i] || (i && !credits->entries[i].ticks))
                continue;
            const char *name = credits->entries[i].name;
            sp_participant *player = &list[count++];
            *player = (sp_participant){credits->accounts[i], .team = team};
            SP_TEXT_SET(player->name, name);
            player->won =
                is_winner(result, team) && sp_credits_name(credits, result->ticks, true) == name;
            if (rated && !i) place(room, result, player);
        }
    return count;
}
