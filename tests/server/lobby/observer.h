/* Watches `main` as the operator, on a perfect link, and keeps its own account of who steered each
 * team and of how long play was held up. It fails the test if the server's results disagree. */
#pragma once

#include "common/text/text.h"
#include "tests/support/party.h"

enum { OBSERVED_TEAMS = 5, OBSERVED_NAMES = 256 };

/* The room's state comes up to 50 ms after a seat changes hands, and a frame up to 100 ms apart. */
enum { TICKS_MISSED_IN_A_CHANGE = 12 };

typedef struct {
    char name[SP_NAME_BYTES];
    uint32_t ticks, turns;
} observed_name;

typedef struct {
    client *self;
    uint32_t match, tick;
    struct {
        observed_name names[OBSERVED_NAMES]; /* the first began */
        int count, current;
        bool began_with_bot;
    } teams[OBSERVED_TEAMS];
    bool deathmatch;
    sp_time held_up, last_look;
    int winners_checked, pauses_seen, deathmatches;
} observer;

static bool is_contender(const observer *seen, uint32_t army) {
    return army || seen->deathmatch;
}

static void note_seats(observer *seen, const spate_Room *room) {
    for (int i = 0; i < room->rules_count; i++)
        if (strcmp(room->rules[i].name, "respawn") == 0) seen->deathmatch = room->rules[i].value;
    if (room->match != seen->match) {
        memset(seen->teams, 0, sizeof seen->teams);
        seen->match = room->match;
        seen->tick = 0;
        seen->held_up = 0;
    }
    for (int team = 0; team < room->seats_count; team++) {
        const spate_Seat *seat = &room->seats[team];
        char name[SP_NAME_BYTES];
        SP_TEXT_SET(name, seat->name);
        for (int kind = 0; SP_BOT_NAMES[kind]; kind++)
            if (strcmp(SP_BOT_NAMES[kind], seat->bot) == 0)
                sp_bot_name_team((sp_bot_kind)kind, team, name, sizeof name);
        observed_name *names = seen->teams[team].names;
        int count = seen->teams[team].count;
        int index = 0;
        while (index < count && strcmp(names[index].name, name) != 0)
            index++;
        require(index < OBSERVED_NAMES);
        if (!count) seen->teams[team].began_with_bot = seat->bot[0];
        SP_TEXT_SET(names[index].name, name);
        seen->teams[team].count += index == count;
        names[index].turns += index == count || index != seen->teams[team].current;
        seen->teams[team].current = index;
    }
}

static void check_winner(observer *seen, const spate_Result *result, uint32_t team) {
    const char *winner = result->teams[team].name;
    bool played = false;
    for (int i = 0; i < seen->teams[team].count; i++) {
        const observed_name *entry = &seen->teams[team].names[i];
        uint32_t doubt = (entry->turns + 1) * TICKS_MISSED_IN_A_CHANGE;
        if (strcmp(entry->name, winner) == 0)
            played = i == 0 || entry->ticks + doubt > result->ticks / 2;
        else if (entry->ticks > result->ticks / 2 + doubt)
            fail_msg("%s is named, but %s steered most of the match", winner, entry->name);
    }
    if (!played) fail_msg("%s wins, but neither began nor steered most of the match", winner);
    seen->winners_checked++;
}

static void check_result(observer *seen, const spate_Result *result) {
    assert_int_equal(result->scores_count, result->teams_count);
    seen->deathmatches += seen->deathmatch && result->ticks;
    uint32_t winners = 0;
    for (int i = 0; i < result->winners_count; i++) {
        check_winner(seen, result, result->winners[i]);
        winners |= 1U << result->winners[i];
    }
    for (int team = 0; result->ending == spate_ENDING_FORFEIT && team < result->teams_count; team++)
        if (!(winners >> team & 1) && is_contender(seen, result->teams[team].army))
            assert_false(seen->teams[team].began_with_bot);
}

static void observe(void *context, const spate_ServerMessage *message) {
    observer *seen = ((client *)context)->context;
    const spate_Room *room = &message->kind.room;
    const spate_Frame *frame = &message->kind.frame;
    if (message->which_kind == spate_ServerMessage_room_tag && room->phase != spate_PHASE_LOBBY &&
        room->phase != spate_PHASE_RESULT) {
        note_seats(seen, room);
        seen->pauses_seen += room->phase == spate_PHASE_PAUSED;
    } else if (message->which_kind == spate_ServerMessage_frame_tag) {
        for (int team = 0; team < frame->teams_count; team++)
            if (is_contender(seen, frame->teams[team].army))
                seen->teams[team].names[seen->teams[team].current].ticks +=
                    frame->tick - seen->tick;
        seen->tick = frame->tick;
    } else if (message->which_kind == spate_ServerMessage_result_tag) {
        check_result(seen, &message->kind.result);
    }
}

static void start_observer(observer *seen, rig *world) {
    seen->self = rig_connect(world, "Observer", RIG_TOKEN, 0);
    seen->self->context = seen;
    seen->self->on_message = observe;
    SEND(seen->self, join, .detail = spate_DETAIL_NONE);
}

/* Call it often. A match that two people play may be paused for only so long in all. */
static void check_pauses(observer *seen) {
    const rig *world = seen->self->owner;
    const sp_link *link = &seen->self->link;
    require(sp_link_is_open(link));
    int fighting = 0;
    for (int team = 0; team < link->room.seats_count; team++)
        fighting += link->room.seats[team].member &&
                    (!seen->tick || is_contender(seen, link->frame.teams[team].army));
    if (link->room.phase == spate_PHASE_PAUSED && fighting > 1)
        seen->held_up += sp_min64(world->now - seen->last_look, 20 * SP_MILLISECOND);
    seen->last_look = world->now;
    assert_in_range(seen->held_up, 0, world->config.limits.pause_time + 300 * SP_MILLISECOND);
}
