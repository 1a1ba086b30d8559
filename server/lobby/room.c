#include "server/lobby/room.h"

#include "common/base/text.h"
#include "server/lobby/cinema.h"
#include "server/lobby/gallery.h"
#include "server/lobby/news.h"
#include "server/lobby/play.h"
#include "server/lobby/publisher.h"
#include "server/lobby/screen.h"
#include "server/lobby/settings.h"
#include "server/lobby/upload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { TOKEN_BYTES = 16 };

sp_room *sp_room_create(sp_lobby *lobby, const char *name) {
    sp_room *room = calloc(1, sizeof *room);
    if (!room) return NULL;
    room->lobby = lobby;
    sp_text_copy(room->name, sizeof room->name, name);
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
    sp_publisher_destroy(room);
    sp_gallery_destroy(room);
    sp_cinema_destroy(room);
    sp_upload_cancel(room);
    sp_upload_release(room->own_map);
    sp_screen_clear(&room->screen);
    free(room);
}

sp_room *sp_room_find(sp_lobby *lobby, const char *name) {
    sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby)
        if (strcasecmp(room->name, name) == 0) return room;
    return NULL;
}

bool sp_room_furnish(sp_room *room, const sp_standing_room *plan) {
    sp_upload_cancel(room);
    sp_settings_adopt(room, &plan->settings);
    room->phase = spate_PHASE_LOBBY;
    room->bot = plan->bot;
    room->rotates = plan->rotation_count > 0;
    room->pristine = true;
    room->sanctions = (sp_sanctions){0};
    for (int team = 0; team < plan->settings.teams; team++) {
        bool bot = team >= plan->settings.teams - plan->bots;
        room->seats[team] = (sp_seat){.bot = bot ? (int)plan->bot : SP_NO_BOT};
    }
    sp_gallery_destroy(room);
    room->spectator_delay = plan->spectator_delay;
    sp_news_announce(room);
    return sp_gallery_set_delay(room, plan->spectator_delay);
}

static bool name_is_taken(const sp_room *room, const char *name) {
    const sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (strcasecmp(member->member.name, name) == 0) return true;
    for (int team = 0; team < room->settings.teams; team++) {
        char seated[SP_NAME_BYTES];
        sp_room_name_team(room, team, seated, sizeof seated);
        if (strcasecmp(seated, name) == 0) return true;
    }
    return false;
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

void sp_room_enrol(sp_room *room, sp_connection *connection) {
    sp_member *member = &connection->member;
    sp_member wish = *member;
    member->number = ++room->last_member_number;
    for (uint32_t number = member->number; !member->name[0] || name_is_taken(room, member->name);
         number++)
        number_name(member->name, wish.name[0] ? wish.name : "Guest", number);

    uint8_t chance[TOKEN_BYTES];
    room->lobby->services.random(room->lobby->services.context, chance, sizeof chance);
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        snprintf(member->token.text + 2 * i, 3, "%02x", chance[i]);
}

void sp_room_admit(sp_room *room, sp_connection *connection) {
    connection->room = room;
    connection->member.origin = sp_connection_is_exempt(connection) ? NULL : connection->guard;
    TAILQ_INSERT_TAIL(&room->members, connection, in_room);
    room->member_count++;
    room->pristine = false;
    if (room->cinema && !room->host) room->host = connection;
    sp_news_count_changed(room);
}

static void pass_host_on(sp_room *room) {
    room->host = NULL;
    sp_connection *member;
    SP_EACH_MEMBER(member, room) {
        if ((member->team == SP_NO_TEAM && !room->cinema) || member->dismissed) continue;
        room->host = member;
        return;
    }
}

static void seat_changed(sp_room *room, int team) {
    if (room->live) sp_live_seat(room->live, team, sp_room_steerer(room, team));
    sp_play_record_name(room, team);
    sp_news_changed(room);
}

void sp_room_remove(sp_connection *connection) {
    sp_room *room = connection->room;
    TAILQ_REMOVE(&room->members, connection, in_room);
    room->member_count--;
    sp_news_count_changed(room);
    bool was_host = room->host == connection;
    if (was_host) {
        pass_host_on(room);
        sp_news_changed(room);
    }
    int team = connection->team;
    if (team != SP_NO_TEAM &&
        (connection->reason == spate_REASON_LEFT || connection->reason == spate_REASON_KICKED)) {
        sp_room_vacate(room, team);
    } else if (team != SP_NO_TEAM) {
        sp_seat *seat = &room->seats[team];
        seat->member = connection->member;
        seat->connection = NULL;
        seat->was_host = was_host;
        seat->kept_until = room->lobby->now + room->lobby->config.limits.seat_time;
        seat_changed(room, team);
    }
    if (was_host || connection->is_operator) sp_play_resume_if_forsaken(room);
}

int sp_room_seat_of_token(const sp_room *room, const sp_secret *token) {
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_member *member = &room->seats[team].member;
        if (member->number && sp_secret_equal(&member->token, token)) return team;
    }
    return SP_NO_TEAM;
}

void sp_room_give_back(sp_room *room, sp_connection *connection, int team) {
    sp_seat *seat = &room->seats[team];
    sp_connection *old = seat->connection;
    connection->member = old ? old->member : seat->member;
    if (old ? room->host == old : seat->was_host) room->host = connection;
    if (old) {
        old->team = SP_NO_TEAM;
        sp_connection_dismiss(old, spate_REASON_REPLACED,
                              "The seat is now played from somewhere else.");
    }
    sp_room_admit(room, connection);
    sp_room_sit(connection, team);
}

bool sp_room_can_take(const sp_room *room, int team) {
    const sp_seat *seat = &room->seats[team];
    if (!room->live) return !seat->connection;
    return !seat->member.number && sp_live_living(room->live) >> team & 1;
}

/* Open seats go first, then bots', and between matches those of players who are away. */
int sp_room_find_seat(const sp_room *room) {
    int best = SP_NO_TEAM;
    int best_rank = 3;
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_seat *seat = &room->seats[team];
        int rank = seat->member.number ? 2 : seat->bot != SP_NO_BOT;
        if (rank >= best_rank || !sp_room_can_take(room, team)) continue;
        best = team;
        best_rank = rank;
    }
    return best;
}

void sp_room_sit(sp_connection *connection, int team) {
    sp_room *room = connection->room;
    if (connection->team != SP_NO_TEAM) sp_room_vacate(room, connection->team);
    sp_seat *seat = &room->seats[team];
    *seat = (sp_seat){.member = connection->member,
                      .connection = connection,
                      .bot = seat->bot,
                      .alliance = seat->alliance};
    connection->team = team;
    if (!room->host && !room->autoplay) room->host = connection;
    seat_changed(room, team);
}

void sp_room_vacate(sp_room *room, int team) {
    sp_seat *seat = &room->seats[team];
    if (seat->connection) seat->connection->team = SP_NO_TEAM;
    *seat =
        (sp_seat){.bot = seat->bot, .alliance = seat->alliance, .forfeited = room->live != NULL};
    seat_changed(room, team);
}

void sp_room_expire_seats(sp_room *room) {
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_seat *seat = &room->seats[team];
        if (!seat->member.number || seat->connection || room->lobby->now < seat->kept_until)
            continue;
        sp_room_vacate(room, team);
        sp_play_resume_if_forsaken(room);
    }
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
    if (seat->connection) return SP_PLAYER;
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
