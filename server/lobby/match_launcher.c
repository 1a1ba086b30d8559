#include "server/lobby/match_launcher.h"

#include "server/lobby/room.h"
#include "server/lobby/spectator_delay.h"
#include "server/lobby/upload.h"

#include <stdlib.h>

/* Seconds that the match of delayed spectators may fall behind, beyond the delay. */
enum { FOLLOWER_SLACK = 30 };

/* What a match writes to and stands on, from its own threads. Any of them may be NULL. */
typedef struct {
    sp_recorder_ops archive;
    sp_recording *recording;
    sp_delayed_source *feed;
    sp_upload *map;
} ties;

static void on_tick(void *context, const sp_match *match) {
    const ties *held = context;
    if (held->recording) held->archive.tick(held->recording, match);
    if (held->feed) sp_delayed_source_write(held->feed, match);
}

static void on_end(void *context) {
    ties *held = context;
    if (held->recording) held->archive.let_go(held->recording);
    sp_delayed_source_release(held->feed);
    sp_upload_release(held->map);
    free(held);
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

static sp_live_match *create_live(const sp_room *room, ties *held) {
    const sp_lobby *lobby = room->lobby;
    const sp_settings *settings = &room->settings;
    sp_live_config config = {.metrics = lobby->services.metrics,
                             .map = &settings->map->map,
                             .teams = settings->teams,
                             .max_leaves = lobby->config.limits.max_leaves,
                             .reserved = room->budget.match.reserved,
                             .setup = {.arena = fitting_arena(room),
                                       .rules = settings->rules,
                                       .seed = lobby->next_seed,
                                       .simd = lobby->config.simd},
                             .on_tick = on_tick,
                             .on_end = on_end,
                             .context = held};
    for (int team = 0; team < settings->teams; team++)
        config.setup.alliances[team] = room->seats[team].alliance;
    sp_live_match *live = sp_live_create(&config);
    for (int team = 0; live && team < settings->teams; team++)
        sp_live_seat(live, team, sp_room_steerer(room, team));
    return live;
}

/* A stranger who starts more than the operator's settings in a persistent room is a visitor too. */
static uint32_t owner_of(const sp_room *room) {
    const sp_address_budget *payer = room->maker ? &room->maker->budget : room->budget.match.payer;
    if (!payer) return 0;
    return (uint32_t)((size_t)((const char *)payer - (const char *)room->lobby->guard.slots) /
                      sizeof(sp_guard_slot)) +
           1;
}

bool sp_launch(sp_room *room, sp_error *error) {
    const sp_services *services = &room->lobby->services;
    ties *held = calloc(1, sizeof *held);
    sp_live_match *live = held ? create_live(room, held) : NULL;
    if (!live) {
        free(held);
        return sp_fail(error, "The server is out of memory.");
    }
    held->archive = services->archive;
    held->map = sp_upload_retain(room->own_map);
    if (room->gallery)
        held->feed =
            sp_delayed_source_create((sp_spectator_delay_longest_wait(room) + FOLLOWER_SLACK) *
                                     room->settings.rules.tick_rate);
    if (services->archive.recorder)
        held->recording = services->archive.record(
            services->archive.recorder,
            &(sp_recording_request){room->name, room->settings.map->name,
                                    room->unlisted || room->password.text[0], owner_of(room)});
    if (!services->play(services->context, live)) {
        if (held->recording) services->archive.release(held->recording);
        sp_live_release(live);
        return sp_fail(error, "The server is too busy to start a match. Try again in a moment.");
    }
    room->live = live;
    room->recording = held->recording;
    room->recording_failed = false;
    sp_spectator_delay_begin(room, held->feed);
    return true;
}
