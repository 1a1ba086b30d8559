#include "server/lobby/match_room.h"

#include "server/lobby/channel.h"
#include "server/lobby/fanout.h"
#include "server/lobby/idle.h"
#include "server/lobby/match_launcher.h"
#include "server/lobby/pause.h"
#include "server/lobby/phase.h"
#include "server/lobby/result.h"
#include "server/lobby/room.h"
#include "server/lobby/room_state.h"
#include "server/lobby/seats.h"
#include "server/lobby/settings.h"
#include "server/lobby/spectator_delay.h"

#define RESULT_TIME (5 * SP_SECOND) /* in a room that plays by itself */

/* A larger arena is not kept for a rematch, since only matches in play count toward the limit. */
enum { MAX_KEPT_CELLS = 1 << 19 };

static bool check_start(const sp_room *room, sp_error *error) {
    bool rivals = false;
    for (int team = 1; team < room->settings.teams; team++)
        rivals |= !sp_room_are_allies(room, 0, team);
    if (!rivals) return sp_fail(error, "Everyone is in one alliance, so there is nobody to fight.");
    return !sp_lobby_is_closing(room->lobby) || sp_fail(error, "The server is shutting down.");
}

bool sp_match_room_start(sp_room *room, sp_connection *asker, sp_error *error) {
    sp_lobby *lobby = room->lobby;
    unsigned turn;
    sp_settings settings = sp_settings_next(room, &turn);
    if (!check_start(room, error) || !sp_admission_check(room, &settings, asker, error))
        return false;
    sp_settings_adopt(room, &settings);
    for (int team = 0; team < settings.teams; team++)
        room->seats[team].idle = false;
    if (!sp_launch(room, error)) return false;
    room->turn = turn;
    lobby->counts.matches++;
    room->seed = lobby->next_seed++;
    room->match_number++;
    room->verdict = spate_ENDING_UNKNOWN;
    for (int team = 0; team < room->settings.teams; team++) {
        sp_seat *seat = &room->seats[team];
        if (!seat->member.number) seat->bot = sp_room_steerer(room, team);
        if (seat->connection) seat->connection->member.has_played = true;
        seat->ready = seat->borrowed = false;
        seat->waiting_since = 0;
    }
    room->seat_wanted_since = 0;
    room->play_began = false;
    room->pause = (sp_pause){0};
    sp_result_begin(room);
    sp_channel_restart(room, &room->screen);
    sp_lobby_log(lobby, SP_LOG_START, room->name, "match %u starts on %s, with %d teams",
                 room->match_number, room->settings.map->name, room->settings.teams);
    sp_phase_enter(room, sp_room_players(room) ? spate_PHASE_COUNTDOWN : spate_PHASE_PLAYING,
                   SP_NEVER);
    return true;
}

void sp_match_room_stop(sp_room *room, spate_Ending verdict, uint32_t winners) {
    if (room->verdict != spate_ENDING_UNKNOWN) return;
    room->verdict = verdict;
    room->verdict_winners = winners;
    sp_live_stop(room->live);
}

static bool has_forfeited(const sp_room *room, int team) {
    return room->credits[team].walked_out && !room->seats[team].member.number;
}

/* Whether a side is only players whose connections are down, and who may never be back. */
static bool is_away(const sp_room *room, uint32_t side) {
    for (; side; side &= side - 1) {
        const sp_seat *seat = &room->seats[sp_lowest_bit(side)];
        if (seat->connection || (!seat->member.number && !has_forfeited(room, sp_lowest_bit(side))))
            return false;
    }
    return true;
}

/* One side wins by forfeit when the players who began on every other side that has an army have
 * left. It does not if its own host was keeping them waiting. */
static void stop_if_forfeited(sp_room *room) {
    uint32_t living = sp_live_living(room->live);
    int staying = SP_NO_TEAM;
    for (int team = 0; team < room->settings.teams; team++) {
        if (!(living >> team & 1) || has_forfeited(room, team)) continue;
        if (staying != SP_NO_TEAM && !sp_room_are_allies(room, team, staying)) return;
        staying = team;
    }
    uint32_t winners = 0;
    for (int team = 0; staying != SP_NO_TEAM && team < room->settings.teams; team++)
        winners |= (uint32_t)sp_room_are_allies(room, team, staying) << team;
    if (!(living & ~winners) || (winners && is_away(room, winners))) return;
    if (winners && !(winners & room->pause.teams))
        sp_match_room_stop(room, spate_ENDING_FORFEIT, winners);
    else
        sp_match_room_stop(room, spate_ENDING_ABORT, 0);
}

/* A host may make a persistent room's match longer for people, but not for bots alone. */
static bool only_bots_play_overtime(const sp_room *room) {
    if (!room->standing) return false;
    for (int team = 0; team < room->settings.teams; team++)
        if (room->seats[team].member.number && !room->seats[team].idle &&
            sp_seats_is_living(room, team))
            return false;
    sp_settings own = room->standing->settings;
    sp_settings_set_map(&own, room->settings.map);
    return room->settings.rules.time_limit > own.rules.time_limit && !room->operator_set_rules &&
           sp_live_shown_tick(room->live) / (uint32_t)room->settings.rules.tick_rate >=
               (uint32_t)own.rules.time_limit;
}

static void review_match(sp_room *room) {
    if (!room->autoplay) {
        stop_if_forfeited(room);
        if (sp_room_is_empty(room) || only_bots_play_overtime(room))
            sp_match_room_stop(room, spate_ENDING_ABORT, 0);
    }
    sp_pause_update(room);
    if (room->phase != spate_PHASE_COUNTDOWN) return;
    if (room->phase_ends == SP_NEVER && sp_live_state_of(room->live) == SP_LIVE_READY)
        sp_phase_count_down(room);
    if (room->lobby->now >= room->phase_ends) sp_phase_enter(room, spate_PHASE_PLAYING, SP_NEVER);
}

/* A player who has just dropped out may only be reloading, so the others wait a moment. */
static bool all_are_ready(const sp_room *room) {
    bool anyone = false;
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_seat *seat = &room->seats[team];
        bool ready = seat->connection      ? seat->ready
                     : seat->member.number ? room->lobby->now >= seat->dropped_at + SP_RELOAD_TIME
                                           : seat->bot != SP_NO_BOT;
        if (!ready) return false;
        anyone |= seat->connection != NULL;
    }
    return anyone;
}

static void give_up_start(sp_room *room, const sp_error *error) {
    for (int team = 0; team < room->settings.teams; team++) {
        sp_seat *seat = &room->seats[team];
        seat->ready = false;
        if (seat->connection)
            sp_connection_reject_request(seat->connection, spate_REASON_BAD_VALUE, "%s",
                                         error->text);
    }
    if (room->autoplay) room->phase_ends = room->lobby->now + RESULT_TIME;
    sp_lobby_log(room->lobby, SP_LOG_WARNING, room->name, "no match can start: %s", error->text);
    sp_room_state_changed(room);
}

/* Players have waited long enough. If the host's settings cannot be played, the operator's are. */
static void start_overdue(sp_room *room) {
    sp_idle_unseat(room);
    sp_error error;
    if (sp_match_room_start(room, room->host, &error)) return;
    sp_settings_reset(room);
    if (sp_match_room_start(room, NULL, &error)) return;
    room->idle_from = room->lobby->now;
    give_up_start(room, &error);
}

static void review_lobby(sp_room *room) {
    sp_time start = room->autoplay ? room->phase_ends : sp_idle_start_time(room);
    if (start != room->phase_ends) sp_room_state_changed(room);
    room->phase_ends = start;
    bool due = room->lobby->now >= start;
    sp_error error;
    if (due && !room->autoplay)
        start_overdue(room);
    else if ((due || all_are_ready(room)) && !sp_match_room_start(room, room->host, &error))
        give_up_start(room, &error);
}

void sp_match_room_review(sp_room *room) {
    if (room->cinema) return;
    sp_idle_update(room);
    if (room->live)
        review_match(room);
    else if (!sp_lobby_is_closing(room->lobby))
        review_lobby(room);
}

static void explain_failure(sp_room *room) {
    const char *cause = sp_live_failure(room->live);
    sp_lobby_log(room->lobby, SP_LOG_WARNING, room->name, "the match could not be set up: %s",
                 cause);
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->screen == &room->screen)
            sp_connection_reject_request(member, spate_REASON_BAD_VALUE,
                                         "The match could not be set up: %s", cause);
}

static void check_recording(sp_room *room) {
    if (!room->recording || room->recording_failed) return;
    const char *cause = room->lobby->services.archive.failure(room->recording);
    if (!cause) return;
    room->recording_failed = true;
    sp_lobby_log(room->lobby, SP_LOG_WARNING, room->name, "the recording has stopped: %s", cause);
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (sp_room_is_host(room, member))
            sp_connection_reject_request(member, spate_REASON_RECORDING_STOPPED,
                                         "The recording has stopped, but the match goes on: %s",
                                         cause);
}

static void finish(sp_room *room, sp_live_state state) {
    if (state == SP_LIVE_FAILED && !sp_live_is_stopping(room->live)) explain_failure(room);
    spate_ServerMessage result = {.which_kind = spate_ServerMessage_result_tag};
    sp_result_declare(room, state == SP_LIVE_OVER ? sp_live_get_match(room->live) : NULL,
                      &result.kind.result);
    const sp_recorder_ops *archive = &room->lobby->services.archive;
    if (result.kind.result.ending != spate_ENDING_ABORT) room->aborts = room->kicks = 0;
    sp_spectator_delay_end(room);
    if (room->recording) archive->release(room->recording);
    room->recording = NULL;
    sp_arena_release(room->arena);
    room->arena =
        room->screen.cells <= MAX_KEPT_CELLS ? sp_arena_retain(sp_live_arena(room->live)) : NULL;
    sp_live_release(room->live);
    room->live = NULL;
    sp_phase_enter(room, spate_PHASE_RESULT,
                   room->autoplay ? room->lobby->now + RESULT_TIME : SP_NEVER);
    sp_room_state_tell_room(room, &result);
}

void sp_match_room_relay(sp_room *room) {
    if (!room->live) return;
    /* Read first: every frame of a match that is over is then already in the queue. */
    sp_live_state state = sp_live_state_of(room->live);
    sp_fanout(room, &room->screen);
    sp_result_count_ticks(room);
    check_recording(room);
    if (state == SP_LIVE_OVER || state == SP_LIVE_FAILED) finish(room, state);
}
