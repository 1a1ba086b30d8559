#include "server/lobby/result.h"

#include "server/lobby/room.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static void judge(const sp_room *room, const sp_match *match, spate_Result *result) {
    static const spate_Ending ENDINGS[] = {[SP_WON] = spate_ENDING_WIN,
                                           [SP_WON_ON_TIME] = spate_ENDING_TIME,
                                           [SP_TIED] = spate_ENDING_TIE};
    uint32_t winners = 0;
    result->ending = spate_ENDING_ABORT;
    if (match) {
        sp_outcome outcome = match->world->outcome;
        bool stopped = outcome.ending == SP_PLAYING;
        result->ending = stopped ? room->verdict : ENDINGS[outcome.ending];
        winners = stopped ? room->verdict_winners : outcome.winners;
    }
    for (; winners; winners &= winners - 1)
        result->winners[result->winners_count++] = (uint32_t)sp_lowest_bit(winners);
}

static void tell_story(const sp_match *match, spate_Result *result) {
    const sp_history *history = &match->history;
    result->ticks = match->world->tick;
    result->history_step = history->step;
    for (int team = 0; team < result->teams_count; team++) {
        spate_Standing *standing = &result->teams[team];
        standing->army = (uint32_t)match->world->armies[team];
        standing->history_count = (pb_size_t)history->count;
        _Static_assert(sizeof standing->history == sizeof history->armies[0], "see spate.options");
        memcpy(standing->history, history->armies[team], sizeof standing->history);
    }
}

static void log_result(const sp_room *room, const spate_Result *result) {
    static const char *const NAMES[] = {"unknown", "win", "time", "tie", "forfeit", "abort"};
    json_t *winners = json_array();
    json_t *names = json_array();
    json_t *armies = json_array();
    for (int i = 0; i < result->winners_count; i++)
        json_array_append_new(winners, json_integer(result->winners[i]));
    for (int team = 0; team < result->teams_count; team++) {
        json_array_append_new(names, json_string(result->teams[team].name));
        json_array_append_new(armies, json_integer(result->teams[team].army));
    }
    json_t *line = json_pack(
        "{ss ss sI ss sI ss so sI si so so}", "event", "result", "room", room->name, "match",
        (json_int_t)result->match, "map", room->settings.map->name, "seed", (json_int_t)room->seed,
        "ending", NAMES[result->ending], "winners", winners, "ticks", (json_int_t)result->ticks,
        "tick_rate", room->settings.rules.tick_rate, "names", names, "armies", armies);
    char *text = json_dumps(line, JSON_COMPACT);
    if (text) room->lobby->services.log_result(room->lobby->services.context, text);
    free(text);
    json_decref(line);
}

sp_packet *sp_result_declare(sp_room *room, const sp_match *match) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_result_tag};
    spate_Result *result = &message.kind.result;
    *result =
        (spate_Result){.match = room->match_number, .teams_count = (pb_size_t)room->settings.teams};
    for (int team = 0; team < result->teams_count; team++)
        sp_room_name_team(room, team, result->teams[team].name, sizeof result->teams[team].name);
    judge(room, match, result);
    if (match) tell_story(match, result);
    log_result(room, result);
    return sp_packet_of(&message);
}
