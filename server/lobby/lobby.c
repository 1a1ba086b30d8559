#include "server/lobby/lobby.h"

#include "common/text/text.h"
#include "server/lobby/dispatch.h"
#include "server/lobby/handshake.h"
#include "server/lobby/host.h"
#include "server/lobby/listing.h"
#include "server/lobby/match_room.h"
#include "server/lobby/replay_room.h"
#include "server/lobby/room.h"
#include "server/lobby/room_state.h"
#include "server/lobby/roster.h"
#include "server/lobby/seats.h"
#include "server/lobby/segment_publisher.h"
#include "server/lobby/spectator_delay.h"
#include "server/lobby/upload.h"
#include "server/lobby/write_batcher.h"

#include <stdlib.h>

#define SWEEP_GAP (50 * SP_MILLISECOND)
#define LATE_TURN (100 * SP_MILLISECOND)

enum { TURNS_AT_ONCE = 64 }; /* about a millisecond of writes */

static bool open_persistent_room(sp_lobby *lobby, const sp_room_plan *plan, sp_replay *replay) {
    sp_room *room = sp_room_create(lobby, plan->name);
    if (!room) return false;
    room->standing = plan;
    room->password = sp_secret_of(plan->password ? plan->password : "");
    room->unlisted = plan->unlisted;
    if (replay) return sp_replay_room_open(room, replay, "");
    room->autoplay = plan->bots == plan->settings.teams;
    if (room->autoplay) room->phase_ends = lobby->now;
    return sp_room_reset(room, plan);
}

static bool open_lobby(sp_lobby *lobby) {
    const sp_lobby_config *config = &lobby->config;
    lobby->welcome = sp_listing_welcome(lobby);
    if (config->effects.size)
        lobby->effects = sp_packet_of(&(spate_ServerMessage){
            .which_kind = spate_ServerMessage_effects_tag, .kind.effects = {config->effects}});
    lobby->main = (sp_room_plan){.name = SP_MAIN_ROOM,
                                 .settings = config->settings,
                                 .bots = config->bots,
                                 .bot = config->bot,
                                 .spectator_delay = config->spectator_delay,
                                 .rotation = config->rotation,
                                 .rotation_count = config->rotation_count};
    bool opened = lobby->welcome && open_persistent_room(lobby, &lobby->main, config->replay);
    for (int i = 0; opened && i < config->room_count; i++)
        opened = open_persistent_room(lobby, &config->rooms[i], NULL);
    return opened;
}

sp_lobby *sp_lobby_create(const sp_lobby_config *config, const sp_services *services, sp_time now) {
    sp_lobby *lobby = calloc(1, sizeof *lobby);
    if (!lobby) return NULL;
    lobby->config = *config;
    lobby->services = *services;
    lobby->now = now;
    lobby->drain_by = SP_NEVER;
    lobby->next_seed = config->seed;
    lobby->operator_token = sp_secret_of(config->operator_token ? config->operator_token : "");
    sp_arena_retain(config->arena);
    services->random(services->context, &lobby->guard.key, sizeof lobby->guard.key);
    TAILQ_INIT(&lobby->connections);
    TAILQ_INIT(&lobby->crowd);
    TAILQ_INIT(&lobby->rooms);
    if (open_lobby(lobby)) return lobby;
    sp_lobby_destroy(lobby);
    return NULL;
}

static void close_connection(sp_connection *connection) {
    sp_lobby *lobby = connection->lobby;
    if (connection->turn && connection->goodbye) {
        sp_outbox_drop_pictures(&connection->outbox); /* so that a result is sure of a place */
        sp_connection_take_turn(connection);
    }
    sp_write_batcher_forget(connection);
    if (connection->room) sp_room_remove(connection);
    TAILQ_REMOVE(&lobby->connections, connection, in_lobby);
    lobby->connection_count--;
    connection->guard->connections--;
    sp_rate_limit_pass_on(connection->requests, &connection->guard->requests_owed);
    sp_rate_limit_pass_on(connection->member.chat, &connection->guard->chat_owed);
    lobby->services.close(connection->socket, connection->goodbye);
    sp_packet_release(connection->goodbye);
    sp_outbox_clear(&connection->outbox);
    sp_framer_destroy(&connection->framer);
    free(connection);
}

/* Closes the dismissed connections. Telling a room of that may dismiss more. */
static void settle(sp_lobby *lobby) {
    while (lobby->dismissed) {
        sp_connection *connection = lobby->dismissed;
        lobby->dismissed = connection->next_dismissed;
        close_connection(connection);
    }
}

static void dismiss_everyone(sp_lobby *lobby) {
    sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby)
        if (!room->live) sp_spectator_delay_end_delay(room);
    sp_connection *connection;
    TAILQ_FOREACH(connection, &lobby->connections, in_lobby)
        sp_connection_disconnect(connection, spate_REASON_SHUTTING_DOWN,
                                 "The server is shutting down.");
    settle(lobby);
}

void sp_lobby_destroy(sp_lobby *lobby) {
    if (!lobby) return;
    dismiss_everyone(lobby);
    for (sp_room *room = TAILQ_FIRST(&lobby->rooms), *next; room; room = next) {
        next = TAILQ_NEXT(room, in_lobby);
        sp_room_destroy(room);
    }
    sp_segment_publisher_free_ended(lobby);
    sp_lobby_log_summary(lobby, SP_NEVER);
    for (int i = 0; i < SP_MAX_MAPS; i++) {
        sp_packet_release(lobby->maps[i]);
        sp_packet_release(lobby->thumbnails[i]);
    }
    sp_packet_release(lobby->effects);
    sp_packet_release(lobby->welcome);
    sp_arena_release(lobby->config.arena);
    free(lobby);
}

static bool is_within_its_share(const sp_limits *limits, const sp_address *address,
                                const sp_guard_slot *guard, sp_error *error) {
    int most = sp_guard_most_connections(limits);
    return guard->connections < most || address->pending || sp_guard_exempts(limits, address) ||
           sp_fail(error, "Your address has reached the limit of %s connections.",
                   sp_grouped(most).text);
}

static bool has_room_for(const sp_lobby *lobby, const sp_address *address,
                         const sp_guard_slot *guard, sp_error *error) {
    const sp_limits *limits = &lobby->config.limits;
    if (lobby->connection_count >= limits->max_connections)
        return sp_fail(error, "The server has reached its limit of %s connections.",
                       sp_grouped(limits->max_connections).text);
    return is_within_its_share(limits, address, guard, error);
}

static void note_refusal(sp_lobby *lobby, const sp_address *address, const sp_error *error) {
    lobby->counts.endings[spate_REASON_SERVER_FULL]++;
    sp_lobby_log(lobby, SP_LOG_REFUSAL, NULL, "%s was turned away: %s", address->text, error->text);
}

sp_connection *sp_lobby_connect(sp_lobby *lobby, void *socket, const sp_address *address,
                                sp_time now) {
    lobby->now = now;
    sp_error error = {"The server is out of memory."};
    sp_guard_slot *guard = sp_guard_slot_of(&lobby->guard, address);
    sp_connection *connection =
        has_room_for(lobby, address, guard, &error) ? malloc(sizeof *connection) : NULL;
    if (!connection) {
        note_refusal(lobby, address, &error);
        sp_packet *goodbye = sp_goodbye_packet(spate_REASON_SERVER_FULL, error.text);
        lobby->services.close(socket, goodbye);
        sp_packet_release(goodbye);
        return NULL;
    }
    *connection = (sp_connection){.lobby = lobby,
                                  .socket = socket,
                                  .address = *address,
                                  .guard = guard,
                                  .framer.limit = SP_MAX_CLIENT_MESSAGE,
                                  .pace = sp_flow_control_start(now),
                                  .connected = now,
                                  .team = SP_NO_TEAM,
                                  .shown_field = SP_NO_TEAM};
    TAILQ_INSERT_TAIL(&lobby->connections, connection, in_lobby);
    lobby->connection_count++;
    lobby->counts.connections++;
    guard->connections++;
    return connection;
}

void sp_lobby_identify(sp_connection *connection, const sp_address *address, sp_time now) {
    sp_lobby *lobby = connection->lobby;
    lobby->now = now;
    connection->guard->connections--;
    connection->address = *address;
    connection->guard = sp_guard_slot_of(&lobby->guard, address);
    sp_error error;
    bool welcome = is_within_its_share(&lobby->config.limits, address, connection->guard, &error);
    connection->guard->connections++;
    if (welcome) return;
    note_refusal(lobby, address, &error);
    sp_connection_disconnect(connection, spate_REASON_SERVER_FULL, "%s", error.text);
    settle(lobby);
}

void sp_lobby_receive(sp_connection *connection, sp_bytes input, sp_time now) {
    sp_lobby *lobby = connection->lobby;
    lobby->now = now;
    sp_dispatch_receive(connection, input);
    sp_room *room = connection->room;
    settle(lobby);
    if (!room) return;
    sp_match_room_review(room);
    sp_room_state_send_due(room);
    sp_roster_send_if_due(room);
    settle(lobby);
}

void sp_lobby_writable(sp_connection *connection, sp_time now) {
    connection->lobby->now = now;
    sp_connection_review(connection);
    sp_connection_flush(connection);
}

void sp_lobby_lost(sp_connection *connection, sp_time now) {
    connection->lobby->now = now;
    sp_connection_disconnect(connection, spate_REASON_UNKNOWN, "The connection was closed.");
    settle(connection->lobby);
}

/* Returns whether anything in the room waits on the clock. It may destroy the room. */
static bool advance_room(sp_room *room) {
    sp_segment_publisher_expire(room);
    sp_host_expire_role(room);
    if (room->cinema) {
        sp_replay_room_advance(room);
    } else {
        sp_match_room_relay(room);
        sp_upload_review(room);
        sp_seats_expire(room);
        sp_match_room_review(room);
    }
    sp_room_state_send_due(room);
    sp_roster_send_if_due(room);
    sp_spectator_delay_advance(room);
    if (!sp_room_is_empty(room) || sp_spectator_delay_backlog(room->gallery)) return true;
    if (room->live || room->autoplay) return room->phase_ends != SP_NEVER || room->publisher;
    if (!room->standing) {
        sp_room_destroy(room);
        return false;
    }
    if (!room->pristine && !room->cinema && !sp_segment_publisher_shows_result(room))
        sp_room_reset(room, room->standing);
    return room->publisher;
}

static bool any_match_is_live(const sp_lobby *lobby) {
    const sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby)
        if (room->live) return true;
    return false;
}

/* Whether somebody would miss the end of a match. */
static bool any_match_is_watched(const sp_lobby *lobby) {
    const sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby)
        if (room->member_count && !room->cinema &&
            (room->live || sp_spectator_delay_backlog(room->gallery)))
            return true;
    return false;
}

static void sweep(sp_lobby *lobby) {
    if (lobby->connection_count && lobby->now - lobby->next_sweep < SP_SECOND)
        sp_load_shedder_note_delay(&lobby->strain, lobby->now - lobby->next_sweep);
    if (sp_write_batcher_next_turn(lobby) < lobby->now - LATE_TURN)
        sp_load_shedder_note_delay(&lobby->strain, SWEEP_GAP);
    lobby->next_sweep = lobby->now + SWEEP_GAP;
    int level = lobby->strain.level;
    sp_load_shedder_review(&lobby->strain, lobby->services.metrics, lobby->connection_count,
                           lobby->now);
    if (lobby->strain.level && !level)
        sp_lobby_log(lobby, SP_LOG_WARNING, NULL,
                     "the server is short of time, so spectators get less");
    sp_connection *connection;
    TAILQ_FOREACH(connection, &lobby->connections, in_lobby)
        sp_connection_check(connection);
    settle(lobby);
}

sp_time sp_lobby_update(sp_lobby *lobby, sp_time now) {
    lobby->now = now;
    if (now >= lobby->next_sweep) sweep(lobby);
    bool busy = lobby->connection_count;
    for (sp_room *room = TAILQ_FIRST(&lobby->rooms), *next; room; room = next) {
        next = TAILQ_NEXT(room, in_lobby);
        busy |= advance_room(room);
    }
    settle(lobby);
    if (sp_lobby_is_closing(lobby) && (now >= lobby->drain_by || !any_match_is_watched(lobby)))
        sp_lobby_shut_down(lobby, now);
    if (lobby->shutting_down && !any_match_is_live(lobby)) dismiss_everyone(lobby);
    busy |= sp_segment_publisher_update_ended(lobby);
    busy |= sp_lobby_log_summary(lobby, now);
    return busy ? lobby->next_sweep : SP_NEVER;
}

sp_time sp_lobby_flush_batches(sp_lobby *lobby, sp_time now) {
    lobby->now = now;
    sp_connection *next;
    for (int turn = 0; turn < TURNS_AT_ONCE && (next = sp_write_batcher_due(lobby)); turn++)
        sp_connection_take_turn(next);
    settle(lobby);
    return sp_write_batcher_next_turn(lobby);
}

void sp_lobby_drain(sp_lobby *lobby, sp_time now) {
    lobby->now = now;
    lobby->drain_by = sp_min64(lobby->drain_by, now + lobby->config.limits.drain_time);
    sp_connection *connection;
    TAILQ_FOREACH(connection, &lobby->connections, in_lobby)
        if (connection->room)
            sp_connection_reject_request(
                connection, spate_REASON_SHUTTING_DOWN,
                "The server will shut down after this match, or in %g seconds.",
                (double)lobby->config.limits.drain_time / SP_SECOND);
}

void sp_lobby_shut_down(sp_lobby *lobby, sp_time now) {
    lobby->now = now;
    lobby->drain_by = sp_min64(lobby->drain_by, now);
    lobby->shutting_down = true;
    sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby)
        if (room->live) sp_match_room_stop(room, spate_ENDING_ABORT, 0);
}

sp_attendance sp_lobby_attendance(const sp_lobby *lobby) {
    sp_attendance present = {.closing = sp_lobby_is_closing(lobby)};
    const sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby) {
        present.rooms += !sp_room_is_empty(room);
        present.players += sp_room_players(room);
    }
    return present;
}

bool sp_lobby_is_finished(const sp_lobby *lobby) {
    return lobby->shutting_down && !lobby->connection_count && !any_match_is_live(lobby) &&
           !sp_segment_publisher_has_viewers_behind(lobby);
}
