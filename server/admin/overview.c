#include "server/admin/overview.h"

#include "common/text/text.h"
#include "server/http/api.h"
#include "server/room/room_list.h"
#include "server/session/client_list.h"

void sp_admin_status(sp_admin_request *request) {
    const sp_admin_host *host = request->host;
    sp_lobby_status lobby = sp_lobby_status_of(host->lobby);
    const sp_services *services = &lobby.game->services;
    sp_room_totals totals = sp_room_registry_totals(lobby.rooms);
    int connections = sp_session_pool_count(lobby.sessions);
    long long seconds = services->unix_time(services->context) - host->started;
    const sp_error *fault = sp_store_fault(services->store);
    sp_admin_print(request,
                   "spate %s on %s, up for %lld:%02lld:%02lld%s\n"
                   "rooms        %d\nmatches      %d\nplayers      %d\nspectators   %d\n"
                   "connections  %d\ndata         %s\n",
                   SP_RELEASE, host->address, seconds / 3600, seconds / 60 % 60, seconds % 60,
                   lobby.closing ? ", and shutting down" : "", totals.rooms, totals.matches,
                   totals.players, totals.spectators, connections, host->data_folder);
    if (fault) sp_admin_print(request, "fault        %s\n", fault->text);
    json_t *object = json_pack("{ss ss sI sb si si si si si so? so?}", "release", SP_RELEASE,
                               "address", host->address, "uptime", (json_int_t)seconds, "draining",
                               lobby.closing, "rooms", totals.rooms, "matches", totals.matches,
                               "players", totals.players, "spectators", totals.spectators,
                               "connections", connections, "data", json_string(host->data_folder),
                               "store_fault", fault ? json_string(fault->text) : NULL);
    sp_admin_answer(request, object);
}

typedef struct {
    sp_admin_request *request;
    json_t *list;
} listing;

/* printf would count bytes. */
static void print_name(sp_admin_request *request, const char *name) {
    sp_admin_print(request, "%s%*s", name,
                   sp_max(SP_MAX_NAME_CHARACTERS - sp_text_characters(name), 0) + 1, "");
}

static void list_room(void *context, const spate_RoomInfo *info, const sp_room *room) {
    listing *rooms = context;
    json_t *object = sp_api_room(info);
    bool unlisted = sp_room_is_unlisted(room);
    json_object_set_new(object, "unlisted", json_boolean(unlisted));
    print_name(rooms->request, info->name);
    sp_admin_print(rooms->request, "%-10s %3u/%-3u %10u  %s%s%s\n",
                   json_string_value(json_object_get(object, "phase")), info->players, info->teams,
                   info->spectators, info->map, unlisted ? ", unlisted" : "",
                   info->locked ? ", with a password" : "");
    json_array_append_new(rooms->list, object);
}

void sp_admin_rooms(sp_admin_request *request) {
    listing rooms = {request, json_array()};
    print_name(request, "ROOM");
    sp_admin_print(request, "PHASE      PLAYERS SPECTATORS  MAP\n");
    sp_room_list_visit(sp_lobby_status_of(request->host->lobby).rooms, true, list_room, &rooms);
    sp_admin_answer(request, json_pack("{so}", "rooms", rooms.list));
}

static void list_player(void *context, const sp_client *client) {
    listing *players = context;
    const sp_member *member = *client->member;
    const char *room = member ? sp_room_info_of(sp_member_room(member)).name : NULL;
    int team = member ? sp_member_team(member) : SP_NO_TEAM;
    const char *name = member ? sp_member_name(member) : client->name;
    const char *activity = team != SP_NO_TEAM ? "playing" : "watching";
    print_name(players->request, name);
    print_name(players->request, room ? room : "-");
    sp_admin_print(players->request, "%-9s %-8s %s\n", room ? activity : "-",
                   client->identity.account ? "account" : "guest", client->address_text);
    json_array_append_new(
        players->list, json_pack("{ss ss? so? sb ss}", "name", name, "room", room, "team",
                                 team == SP_NO_TEAM ? NULL : json_integer(team), "account",
                                 client->identity.account != 0, "address", client->address_text));
}

void sp_admin_players(sp_admin_request *request) {
    listing players = {request, json_array()};
    print_name(request, "NAME");
    print_name(request, "ROOM");
    sp_admin_print(request, "DOING     AS       ADDRESS\n");
    sp_session_pool_visit(sp_lobby_status_of(request->host->lobby).sessions, list_player, &players);
    sp_admin_answer(request, json_pack("{so}", "players", players.list));
}

void sp_admin_say(sp_admin_request *request) {
    spate_ClientMessage message = {.which_kind = spate_ClientMessage_announce_tag,
                                   .kind.announce = {""}};
    spate_Announce *announce = &message.kind.announce;
    for (const char *const *word = request->arguments.operands; *word; word++)
        sp_text_append(announce->text, sizeof announce->text, "%s ", *word);
    sp_text_trim(announce->text);
    sp_admin_act(request, &message);
}
