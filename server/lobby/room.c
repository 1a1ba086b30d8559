#include "server/lobby/room.h"

#include "common/text/name_key.h"
#include "common/text/text.h"
#include "server/lobby/channel.h"
#include "server/lobby/host.h"
#include "server/lobby/replay_room.h"
#include "server/lobby/room_state.h"
#include "server/lobby/seats.h"
#include "server/lobby/segment_publisher.h"
#include "server/lobby/settings.h"
#include "server/lobby/spectator_delay.h"
#include "server/lobby/upload.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TOKEN_BYTES = 16 };

sp_room *sp_room_create(sp_lobby *lobby, const char *name) {
    sp_room *room = calloc(1, sizeof *room);
    if (!room) return NULL;
    room->lobby = lobby;
    sp_text_copy(room->name, sizeof room->name, name);
    room->name_key = sp_name_key(name);
    TAILQ_INIT(&room->members);
    room->phase_ends = room->announce_at = SP_NEVER;
    for (int team = 0; team < SP_MAX_TEAMS; team++)
        room->seats[team].bot = SP_NO_BOT;
    TAILQ_INSERT_TAIL(&lobby->rooms, room, in_lobby);
    lobby->room_count++;
    return room;
}

void sp_room_destroy(sp_room *room) {
    TAILQ_REMOVE(&room->lobby->rooms, room, in_lobby);
    room->lobby->room_count--;
    if (room->maker) room->maker->rooms--;
    if (room->live) sp_live_stop(room->live);
    sp_live_release(room->live);
    sp_arena_release(room->arena);
    if (room->recording) room->lobby->services.archive.release(room->recording);
    sp_segment_publisher_destroy(room);
    sp_spectator_delay_destroy(room);
    sp_replay_room_destroy(room);
    sp_upload_cancel(room);
    sp_upload_release(room->own_map);
    sp_channel_clear(&room->screen);
    free(room);
}

sp_room *sp_room_find(sp_lobby *lobby, const char *name) {
    uint64_t key = sp_name_key(name);
    sp_room *alike = NULL; /* only the operator can make two that look the same */
    sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby) {
        if (strcmp(room->name, name) == 0) return room;
        if (!alike && room->name_key == key) alike = room;
    }
    return alike;
}

bool sp_room_is_empty(const sp_room *room) {
    return !room->member_count && !sp_room_players(room) && !room->absent_owner.number;
}

sp_connection *sp_room_find_member(sp_room *room, uint32_t number) {
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->member.number == number && !member->dismissed) return member;
    return NULL;
}

bool sp_room_reset(sp_room *room, const sp_room_plan *plan) {
    sp_upload_cancel(room);
    sp_settings_adopt(room, &plan->settings);
    room->phase = spate_PHASE_LOBBY;
    room->bot = plan->bot;
    room->rotates = plan->rotation_count > 0;
    room->pristine = true;
    room->aborts = room->kicks = 0;
    sp_sanctions_lift(&room->sanctions);
    for (int team = 0; team < plan->settings.teams; team++) {
        bool bot = team >= plan->settings.teams - plan->bots;
        room->seats[team] = (sp_seat){.bot = bot ? (int)plan->bot : SP_NO_BOT};
    }
    sp_spectator_delay_destroy(room);
    room->spectator_delay = room->min_spectator_delay = plan->spectator_delay;
    sp_room_state_announce(room);
    return sp_spectator_delay_set_delay(room, plan->spectator_delay);
}

/* A plain name without "bot" in it needs no closer look. */
static bool is_a_bots_name(const char *wish, uint64_t key) {
    bool ascii = true;
    for (const char *byte = wish; *byte; byte++)
        ascii &= isascii(*byte) != 0;
    if (ascii && !strcasestr(wish, "bot")) return false;
    for (int kind = 0; SP_BOT_NAMES[kind]; kind++)
        for (int team = 0; team < SP_MAX_TEAMS; team++) {
            char name[SP_NAME_BYTES];
            sp_bot_name_team((sp_bot_kind)kind, team, name, sizeof name);
            if (sp_name_key(name) == key) return true;
        }
    return false;
}

static bool name_is_taken(const sp_room *room, uint64_t key) {
    const sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->member.name_key == key) return true;
    for (int team = 0; team < room->settings.teams; team++)
        if (room->seats[team].member.name_key == key) return true;
    return room->absent_owner.number && room->absent_owner.name_key == key;
}

/* Puts a number after a name, which is cut short if need be. */
static void number_name(char name[SP_NAME_BYTES], const char *wish, uint32_t number) {
    char suffix[12];
    int room_left = SP_MAX_NAME_CHARACTERS - snprintf(suffix, sizeof suffix, " %u", number);
    for (size_t capacity = SP_NAME_BYTES;; capacity--) {
        sp_text_copy(name, capacity, wish);
        if (sp_text_characters(name) <= room_left) break;
    }
    sp_text_copy(name + strlen(name), sizeof suffix, suffix);
}

void sp_room_assign_identity(sp_room *room, sp_connection *connection) {
    sp_member *member = &connection->member;
    char wish[SP_NAME_BYTES];
    member->name_key = sp_name_key(member->name);
    SP_TEXT_SET(wish, member->name_key ? member->name : "Guest");
    member->number = ++room->last_member_number;
    for (uint32_t number = member->number;
         !member->name_key || name_is_taken(room, member->name_key) ||
         is_a_bots_name(member->name, member->name_key);
         number++) {
        number_name(member->name, wish, number);
        member->name_key = sp_name_key(member->name);
    }
    member->origin = sp_connection_is_exempt(connection) ? NULL : connection->guard;
    if (member->origin) member->chat = member->origin->chat_owed;

    uint8_t chance[TOKEN_BYTES];
    room->lobby->services.random(room->lobby->services.context, chance, sizeof chance);
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        snprintf(member->token.text + 2 * i, 3, "%02x", chance[i]);
}

void sp_room_add_member(sp_room *room, sp_connection *connection) {
    connection->room = room;
    connection->member.origin = sp_connection_is_exempt(connection) ? NULL : connection->guard;
    TAILQ_INSERT_TAIL(&room->members, connection, in_room);
    room->member_count++;
    room->pristine = false;
    if (connection->member.number == room->owner || (room->cinema && !room->host))
        sp_host_update(room);
    sp_room_state_count_changed(room);
}

void sp_room_remove(sp_connection *connection) {
    sp_room *room = connection->room;
    TAILQ_REMOVE(&room->members, connection, in_room);
    room->member_count--;
    sp_room_state_count_changed(room);
    if (!connection->member.number) return; /* the member lives on in another connection */
    if (connection->member.has_spoken)
        room->past_speakers[room->past_speaker_count++ % SP_COUNT(room->past_speakers)] =
            connection->member;
    bool kicked = connection->reason == spate_REASON_KICKED;
    bool for_good = kicked || connection->reason == spate_REASON_LEFT;
    if (connection->team == SP_NO_TEAM) {
        if (!for_good) sp_host_keep_role(connection);
    } else if (for_good) {
        sp_seats_vacate(room, connection->team, kicked ? SP_SEAT_TAKEN_AWAY : SP_SEAT_GIVEN_UP);
    } else {
        sp_seats_keep(connection);
    }
    if (room->host == connection || room->owner == connection->member.number) sp_host_update(room);
}

static int seat_of_token(const sp_room *room, const sp_secret *token) {
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_member *member = &room->seats[team].member;
        if (member->number && sp_secret_equal(&member->token, token)) return team;
    }
    return SP_NO_TEAM;
}

bool sp_room_readmit(sp_room *room, sp_connection *connection, const sp_secret *token) {
    int team = seat_of_token(room, token);
    const sp_member *kept =
        team == SP_NO_TEAM ? sp_host_of_token(room, token) : &room->seats[team].member;
    if (!kept) return false;
    sp_connection *old = team != SP_NO_TEAM            ? room->seats[team].connection
                         : kept == &room->absent_owner ? NULL
                                                       : room->host;
    connection->member = old ? old->member : *kept;
    if (old) {
        old->team = SP_NO_TEAM;
        sp_connection_disconnect(old, spate_REASON_REPLACED, "%s from somewhere else.",
                                 team == SP_NO_TEAM ? "The room is now hosted"
                                                    : "The seat is now played");
        old->member.number = 0;
    }
    if (!old && team != SP_NO_TEAM) /* The time away was not spent idling. */
        connection->member.active_at += room->lobby->now - room->seats[team].dropped_at;
    connection->team = team;
    sp_room_add_member(room, connection);
    if (team != SP_NO_TEAM) sp_seats_restore(connection, team);
    return true;
}

int sp_room_players(const sp_room *room) {
    int players = 0;
    for (int team = 0; team < room->settings.teams; team++)
        players += room->seats[team].member.number != 0;
    return players;
}

int sp_room_spectators(const sp_room *room) {
    int spectators = room->member_count;
    for (int team = 0; team < room->settings.teams; team++)
        spectators -= room->seats[team].connection != NULL;
    return spectators;
}

int sp_room_steerer(const sp_room *room, int team) {
    const sp_seat *seat = &room->seats[team];
    if (seat->connection && !seat->idle) return SP_PLAYER;
    return seat->bot != SP_NO_BOT ? seat->bot : (int)room->bot;
}

bool sp_room_are_allies(const sp_room *room, int team, int other) {
    uint8_t alliance = room->seats[team].alliance;
    return team == other || (alliance && alliance == room->seats[other].alliance);
}

void sp_room_name_team(const sp_room *room, int team, char *name, size_t capacity) {
    const sp_seat *seat = &room->seats[team];
    sp_text_copy(name, capacity, seat->member.name);
    if (seat->member.number || (seat->bot == SP_NO_BOT && !room->live)) return;
    sp_bot_name_team(sp_room_steerer(room, team), team, name, capacity);
}
