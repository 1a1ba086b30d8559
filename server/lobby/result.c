#include "server/lobby/result.h"

#include "server/lobby/room.h"
#include "server/match/describe.h"

#include <jansson.h>
#include <stdlib.h>

static void log_result(const sp_room *room, const spate_Result *result) {
    json_t *winners = json_array();
    json_t *names = json_array();
    json_t *armies = json_array();
    for (int i = 0; i < result->winners_count; i++)
        json_array_append_new(winners, json_integer(result->winners[i]));
    for (int team = 0; team < result->teams_count; team++) {
        json_array_append_new(names, json_string(result->teams[team].name));
        json_array_append_new(armies, json_integer(result->teams[team].army));
    }
    json_t *line =
        json_pack("{ss ss sI ss sI ss so sI si so so}", "event", "result", "room", room->name,
                  "match", (json_int_t)result->match, "map", room->settings.map->name, "seed",
                  (json_int_t)room->seed, "ending", SP_ENDING_NAMES[result->ending], "winners",
                  winners, "ticks", (json_int_t)result->ticks, "tick_rate",
                  room->settings.rules.tick_rate, "names", names, "armies", armies);
    char *text = json_dumps(line, JSON_COMPACT);
    if (text) room->lobby->services.log_json(room->lobby->services.context, text);
    free(text);
    json_decref(line);
}

void sp_result_declare(sp_room *room, const sp_match *match, spate_Result *result) {
    *result =
        (spate_Result){.match = room->match_number, .teams_count = (pb_size_t)room->settings.teams};
    for (int team = 0; team < result->teams_count; team++)
        sp_room_name_team(room, team, result->teams[team].name, sizeof result->teams[team].name);
    sp_describe_ending(result, match ? room->verdict : spate_ENDING_ABORT,
                       match ? room->verdict_winners : 0);
    if (match) sp_describe_result(result, match);
    log_result(room, result);
}
