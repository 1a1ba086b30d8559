#include "server/lobby/result.h"

#include "common/text/text.h"
#include "server/lobby/room.h"
#include "server/stream/match_messages.h"

#include <jansson.h>
#include <stdlib.h>

static void record_name(const sp_room *room, int team, const char *name) {
    if (room->recording) room->lobby->services.archive.name(room->recording, team, name);
}

void sp_result_begin(sp_room *room) {
    room->sides.count = 0;
    room->counted_teams = UINT32_MAX;
    for (int team = 0; team < room->settings.teams; team++) {
        room->credits[team] = (sp_credits){0};
        sp_result_note_controller(room, team);
        record_name(room, team, room->credits[team].entries[0].name);
    }
}

static void count_to(sp_room *room, uint32_t tick) {
    for (int team = 0; team < room->settings.teams; team++)
        if (room->counted_teams >> team & 1) sp_credits_count(&room->credits[team], tick);
}

void sp_result_count_ticks(sp_room *room) {
    uint32_t living = sp_live_living(room->live);
    count_to(room, sp_live_shown_tick(room->live));
    room->counted_teams = living;
}

void sp_result_note_controller(sp_room *room, int team) {
    sp_credits *credits = &room->credits[team];
    if (credits->count) sp_result_count_ticks(room);
    int controller = sp_room_steerer(room, team);
    char name[SP_NAME_BYTES];
    if (controller == SP_PLAYER)
        SP_TEXT_SET(name, room->seats[team].member.name);
    else
        sp_bot_name_team((sp_bot_kind)controller, team, name, sizeof name);
    sp_credits_switch(credits, name, controller == SP_PLAYER ? "" : SP_BOT_NAMES[controller]);
}

static json_t *controllers_of(const spate_Standing *standing) {
    json_t *list = json_array();
    for (const spate_Controller *entry = standing->controllers;
         entry < standing->controllers + standing->controllers_count; entry++)
        json_array_append_new(list, json_pack("{ss ss? sI}", "name", entry->name, "bot",
                                              entry->bot[0] ? entry->bot : NULL, "ticks",
                                              (json_int_t)entry->ticks));
    return list;
}

static void log_result(const sp_room *room, const spate_Result *result) {
    json_t *winners = json_array();
    json_t *names = json_array();
    json_t *armies = json_array();
    json_t *controllers = json_array();
    for (int i = 0; i < result->winners_count; i++)
        json_array_append_new(winners, json_integer(result->winners[i]));
    for (int team = 0; team < result->teams_count; team++) {
        json_array_append_new(names, json_string(result->teams[team].name));
        json_array_append_new(armies, json_integer(result->teams[team].army));
        json_array_append_new(controllers, controllers_of(&result->teams[team]));
    }
    json_t *line =
        json_pack("{ss ss sI ss sI ss so sI si so so so ss?}", "event", "result", "room",
                  room->name, "match", (json_int_t)result->match, "map", room->settings.map->name,
                  "seed", (json_int_t)room->seed, "ending", SP_ENDING_NAMES[result->ending],
                  "winners", winners, "ticks", (json_int_t)result->ticks, "tick_rate",
                  room->settings.rules.tick_rate, "names", names, "armies", armies, "controllers",
                  controllers, "recording", result->recording[0] ? result->recording : NULL);
    char *text = json_dumps(line, JSON_COMPACT);
    if (text) room->lobby->services.log_json(room->lobby->services.context, text);
    free(text);
    json_decref(line);
}

void sp_result_declare(sp_room *room, const sp_match *match, spate_Result *result) {
    *result =
        (spate_Result){.match = room->match_number, .teams_count = (pb_size_t)room->settings.teams};
    sp_describe_ending(result, match ? room->verdict : spate_ENDING_ABORT,
                       match ? room->verdict_winners : 0);
    if (match) sp_describe_result(result, match);
    count_to(room, result->ticks);
    uint32_t winners = 0;
    for (int i = 0; i < result->winners_count; i++)
        winners |= 1U << result->winners[i];
    for (int team = 0; team < result->teams_count; team++) {
        spate_Standing *standing = &result->teams[team];
        const sp_credits *credits = &room->credits[team];
        SP_TEXT_SET(standing->name, sp_credits_name(credits, result->ticks, winners >> team & 1));
        sp_credits_list(credits, standing);
        record_name(room, team, standing->name);
    }
    if (room->recording) room->lobby->services.archive.finish(room->recording, result);
    log_result(room, result);
}
