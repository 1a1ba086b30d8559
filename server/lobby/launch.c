#include "server/lobby/launch.h"

#include "common/base/text.h"
#include "server/lobby/gallery.h"
#include "server/lobby/room.h"
#include "server/lobby/upload.h"

#include <stdlib.h>

enum {
    MOST_UNSEEN_MATCHES = 8, /* by delayed spectators */
    FOLLOWER_SLACK = 30,     /* seconds that their match may fall behind beyond the delay */
    SHARES = 4,
    FEW_MATCHES = 4, /* that may always run, however busy the tickers are */
};

/* What a match writes to and stands on, from its own threads. Any of them may be NULL. */
typedef struct {
    sp_archive archive;
    sp_recording *recording;
    sp_feed *feed;
    sp_upload *map;
} ties;

static void on_tick(void *context, const sp_match *match) {
    const ties *held = context;
    if (held->recording) held->archive.tick(held->recording, match);
    if (held->feed) sp_feed_write(held->feed, match);
}

static void on_end(void *context) {
    ties *held = context;
    if (held->recording) held->archive.let_go(held->recording);
    sp_feed_release(held->feed);
    sp_upload_release(held->map);
    free(held);
}

bool sp_launch_charge(sp_connection *connection, int cells, sp_error *error) {
    enum { CELLS_A_SECOND = 1 << 20, SECONDS_IN_A_BURST = 32 };
    sp_time cost = cells * SP_SECOND / CELLS_A_SECOND + 1;
    int burst = (int)sp_earlier(SECONDS_IN_A_BURST * SP_SECOND / cost, INT32_MAX);
    return sp_connection_is_exempt(connection) ||
           sp_allowance_spend(&connection->guard->budget.work, cost, burst,
                              connection->lobby->now) ||
           sp_fail(error,
                   "Your address has had too many large maps prepared. Try again in a moment.");
}

static int64_t cells_of(const sp_room *room) {
    return (int64_t)room->screen.cells * (room->gallery ? 2 : 1);
}

/* One address may fill only its share of the server, but may always have one match. */
bool sp_launch_check_cells(const sp_room *room, int64_t cells, const sp_connection *asker,
                           sp_error *error) {
    int most = room->lobby->config.limits.max_cells;
    int64_t all = 0;
    int64_t makers = 0;
    const sp_room *other;
    TAILQ_FOREACH(other, &room->lobby->rooms, in_lobby) {
        if (other == room || !other->live) continue;
        all += cells_of(other);
        if (room->maker && other->maker == room->maker) makers += cells_of(other);
    }
    if (all + cells > most)
        return sp_fail(error, "The server's matches would pass its limit of %s cells.",
                       sp_grouped(most).text);
    return !makers || makers + cells <= most / SHARES ||
           (asker && sp_connection_is_exempt(asker)) ||
           sp_fail(error, "The rooms of one address may play on %s cells at once.",
                   sp_grouped(most / SHARES).text);
}

static bool check_capacity(const sp_room *room, int64_t cells, const sp_connection *asker,
                           sp_error *error) {
    if (!sp_launch_check_cells(room, cells * (room->gallery ? 2 : 1), asker, error)) {
        sp_text_append(error->text, sizeof error->text, " Choose a smaller map, or wait.");
        return false;
    }
    int matches = 0;
    const sp_room *other;
    TAILQ_FOREACH(other, &room->lobby->rooms, in_lobby)
        matches += other->live && !other->cinema;
    if (room->lobby->strain.saturated && matches >= FEW_MATCHES)
        return sp_fail(error, "The server has no time for another match. Try again in a while.");
    return sp_gallery_backlog(room->gallery) < MOST_UNSEEN_MATCHES ||
           sp_fail(error, "Spectators are %d matches behind. Let them catch up.",
                   MOST_UNSEEN_MATCHES);
}

/* The room's own from its last match, or the server's, or NULL for the builder to make one. */
static sp_arena *fitting_arena(const sp_room *room) {
    sp_arena *arenas[] = {room->arena, room->lobby->config.arena};
    for (int i = 0; i < SP_COUNT(arenas); i++)
        if (arenas[i] && arenas[i]->map == &room->settings.map->map &&
            arenas[i]->teams == room->settings.teams)
            return arenas[i];
    return NULL;
}

static sp_live *create_live(const sp_room *room, ties *held) {
    const sp_lobby *lobby = room->lobby;
    const sp_settings *settings = &room->settings;
    sp_live_config config = {.meters = lobby->services.meters,
                             .map = &settings->map->map,
                             .teams = settings->teams,
                             .max_leaves = lobby->config.limits.max_leaves,
                             .setup = {.arena = fitting_arena(room),
                                       .rules = settings->rules,
                                       .seed = lobby->next_seed,
                                       .simd = lobby->config.simd},
                             .on_tick = on_tick,
                             .on_end = on_end,
                             .context = held};
    for (int team = 0; team < settings->teams; team++)
        config.setup.alliances[team] = room->seats[team].alliance;
    sp_live *live = sp_live_create(&config);
    for (int team = 0; live && team < settings->teams; team++)
        sp_live_seat(live, team, sp_room_steerer(room, team));
    return live;
}

bool sp_launch_check(sp_room *room, const sp_settings *settings, sp_connection *asker,
                     sp_error *error) {
    int cells = settings->map->map.width * settings->map->map.height;
    return check_capacity(room, cells, asker, error) &&
           (!asker || sp_launch_charge(asker, cells, error));
}

bool sp_launch(sp_room *room, sp_error *error) {
    const sp_services *services = &room->lobby->services;
    ties *held = calloc(1, sizeof *held);
    sp_live *live = held ? create_live(room, held) : NULL;
    if (!live) {
        free(held);
        return sp_fail(error, "The server is out of memory.");
    }
    held->archive = services->archive;
    held->map = sp_upload_hold(room->own_map);
    if (room->gallery)
        held->feed = sp_feed_create((sp_gallery_longest_wait(room) + FOLLOWER_SLACK) *
                                    room->settings.rules.tick_rate);
    if (services->archive.scribe)
        held->recording = services->archive.record(
            services->archive.scribe,
            &(sp_recording_request){
                room->name, room->settings.map->name, room->unlisted || room->password.text[0],
                room->maker ? (uint32_t)(room->maker - room->lobby->guard.slots) + 1 : 0});
    if (!services->play(services->context, live)) {
        if (held->recording) services->archive.release(held->recording);
        sp_live_release(live);
        return sp_fail(error, "The server is too busy to start a match. Try again in a moment.");
    }
    room->live = live;
    room->recording = held->recording;
    room->recording_failed = false;
    sp_gallery_begin(room, held->feed);
    return true;
}

static int count_replays(const sp_lobby *lobby) {
    int count = 0;
    const sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby)
        count += room->cinema && !room->standing;
    return count;
}

bool sp_launch_check_new_room(sp_connection *connection, const spate_Join *join) {
    sp_lobby *lobby = connection->lobby;
    const sp_limits *limits = &lobby->config.limits;
    int rooms_each = sp_divide_up(sp_guard_most_connections(limits), 4) + 8;
    if (sp_lobby_is_closing(lobby))
        return sp_connection_dismiss(connection, spate_REASON_SHUTTING_DOWN,
                                     "The server is shutting down.");
    if (sp_room_find(lobby, join->room))
        return sp_connection_dismiss(connection, spate_REASON_ROOM_EXISTS,
                                     "There is already a room called %s.", join->room);
    if (lobby->room_count >= limits->max_rooms)
        return sp_connection_dismiss(
            connection, spate_REASON_SERVER_FULL,
            "The server has reached its limit of %d rooms. Join one of them, or try later.",
            limits->max_rooms);
    if (connection->guard->rooms >= rooms_each && !sp_guard_exempts(limits, &connection->address))
        return sp_connection_dismiss(connection, spate_REASON_SERVER_FULL,
                                     "Your address has reached the limit of %d rooms.", rooms_each);
    if (!join->recording[0]) return true;
    if (count_replays(lobby) >= limits->max_replays)
        return sp_connection_dismiss(connection, spate_REASON_SERVER_FULL,
                                     "The server has reached its limit of %d replays at once. Try "
                                     "later, or download the recording.",
                                     limits->max_replays);
    sp_error error;
    return sp_launch_charge(connection, 1 << 20, &error) ||
           sp_connection_dismiss(connection, spate_REASON_TOO_FAST, "%s", error.text);
}
