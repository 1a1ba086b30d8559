#include "server/lobby/play.h"

#include "server/lobby/fanout.h"
#include "server/lobby/gallery.h"
#include "server/lobby/launch.h"
#include "server/lobby/news.h"
#include "server/lobby/result.h"
#include "server/lobby/room.h"
#include "server/lobby/screen.h"
#include "server/lobby/settings.h"

#define COUNTDOWN_TIME (3 * SP_SECOND)
#define RESULT_TIME (5 * SP_SECOND) /* in a room that plays by itself */

/* A larger arena is not kept for a rematch, since only matches in play count toward the limit. */
enum { MOST_KEPT_CELLS = 1 << 19 };

static void enter_phase(sp_room *room, spate_Phase phase, sp_time ends) {
    room->phase = phase;
    room->phase_ends = ends;
    if (room->live) sp_live_pause(room->live, phase != spate_PHASE_PLAYING);
    sp_news_announce(room);
}

static bool check_start(const sp_room *room, sp_error *error) {
    bool rivals = false;
    for (int team = 1; team < room->settings.teams; team++)
        rivals |= !sp_room_are_allies(room, 0, team);
    if (!rivals) return sp_fail(error, "Everyone is in one alliance, so there is nobody to fight.");
    return !sp_lobby_is_closing(room->lobby) || sp_fail(error, "The server is shutting down.");
}

void sp_play_record_name(sp_room *room, int team) {
    char name[SP_NAME_BYTES];
    sp_room_name_team(room, team, name, sizeof name);
    if (room->recording) room->lobby->services.archive.name(room->recording, team, name);
}

bool sp_play_start(sp_room *room, sp_connection *asker, sp_error *error) {
    sp_lobby *lobby = room->lobby;
    if (!check_start(room, error)) return false;
    sp_settings_rotate(room);
    if (!sp_launch_check(room, &room->settings, asker, error) || !sp_launch(room, error))
        return false;
    lobby->counts.matches++;
    room->seed = lobby->next_seed++;
    room->match_number++;
    room->verdict = spate_ENDING_UNKNOWN;
    for (int team = 0; team < room->settings.teams; team++) {
        sp_seat *seat = &room->seats[team];
        if (!seat->member.number) seat->bot = sp_room_steerer(room, team);
        seat->ready = seat->forfeited = false;
        sp_play_record_name(room, team);
    }
    sp_screen_restart(room, &room->screen);
    sp_lobby_log(lobby, SP_LOG_START, room->name, "match %u starts on %s, with %d teams",
                 room->match_number, room->settings.map->name, room->settings.teams);
    enter_phase(room, sp_room_players(room) ? spate_PHASE_COUNTDOWN : spate_PHASE_PLAYING,
                SP_NEVER);
    return true;
}

void sp_play_pause(sp_room *room, bool paused) {
    if (paused)
        enter_phase(room, spate_PHASE_PAUSED, SP_NEVER);
    else if (room->phase == spate_PHASE_PAUSED)
        enter_phase(room, spate_PHASE_PLAYING, SP_NEVER);
}

/* A player is the host, or will be on return, unless the room plays by itself. */
void sp_play_resume_if_forsaken(sp_room *room) {
    if (room->phase != spate_PHASE_PAUSED || (sp_room_players(room) && !room->autoplay)) return;
    const sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (sp_room_is_host(room, member)) return;
    sp_play_pause(room, false);
}

void sp_play_stop(sp_room *room, spate_Ending verdict, uint32_t winners) {
    if (room->verdict != spate_ENDING_UNKNOWN) return;
    room->verdict = verdict;
    room->verdict_winners = winners;
    sp_live_stop(room->live);
}

/* One side wins by forfeit when the players of every other side that has an army have left. */
static void stop_if_forfeited(sp_room *room) {
    uint32_t living = sp_live_living(room->live);
    int staying = SP_NO_TEAM;
    for (int team = 0; team < room->settings.teams; team++) {
        if (!(living >> team & 1) || room->seats[team].forfeited) continue;
        if (staying != SP_NO_TEAM && !sp_room_are_allies(room, team, staying)) return;
        staying = team;
    }
    if (staying == SP_NO_TEAM) {
        sp_play_stop(room, spate_ENDING_ABORT, 0);
        return;
    }
    uint32_t winners = 0;
    for (int team = 0; team < room->settings.teams; team++)
        winners |= (uint32_t)sp_room_are_allies(room, team, staying) << team;
    if (living & ~winners) sp_play_stop(room, spate_ENDING_FORFEIT, winners);
}

static void review_match(sp_room *room) {
    sp_time now = room->lobby->now;
    if (!room->autoplay) {
        stop_if_forfeited(room);
        if (!room->member_count && !sp_room_players(room))
            sp_play_stop(room, spate_ENDING_ABORT, 0);
    }
    if (room->phase != spate_PHASE_COUNTDOWN) return;
    /* The countdown runs only once there are armies to look at. */
    if (room->phase_ends == SP_NEVER && sp_live_state_of(room->live) == SP_LIVE_READY)
        enter_phase(room, spate_PHASE_COUNTDOWN, now + COUNTDOWN_TIME);
    if (now >= room->phase_ends) enter_phase(room, spate_PHASE_PLAYING, SP_NEVER);
}

static bool all_are_ready(const sp_room *room) {
    bool anyone = false;
    for (int team = 0; team < room->settings.teams; team++) {
        const sp_seat *seat = &room->seats[team];
        bool open = !seat->member.number && seat->bot == SP_NO_BOT;
        if (open || (seat->connection && !seat->ready)) return false;
        anyone |= seat->connection != NULL;
    }
    return anyone;
}

static void start_by_itself(sp_room *room) {
    sp_error error;
    if (sp_play_start(room, room->host, &error)) return;
    for (int team = 0; team < room->settings.teams; team++) {
        sp_seat *seat = &room->seats[team];
        seat->ready = false;
        if (seat->connection)
            sp_connection_refuse(seat->connection, spate_REASON_BAD_VALUE, "%s", error.text);
    }
    if (room->autoplay) room->phase_ends = room->lobby->now + RESULT_TIME;
    sp_lobby_log(room->lobby, SP_LOG_WARNING, room->name, "no match can start: %s", error.text);
    sp_news_changed(room);
}

void sp_play_review(sp_room *room) {
    if (room->cinema) return;
    if (room->live)
        review_match(room);
    else if (!sp_lobby_is_closing(room->lobby) &&
             (room->lobby->now >= room->phase_ends || all_are_ready(room)))
        start_by_itself(room);
}

static void explain_failure(sp_room *room) {
    const char *cause = sp_live_failure(room->live);
    sp_lobby_log(room->lobby, SP_LOG_WARNING, room->name, "the match could not be set up: %s",
                 cause);
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->screen == &room->screen)
            sp_connection_refuse(member, spate_REASON_BAD_VALUE,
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
            sp_connection_refuse(member, spate_REASON_RECORDING_STOPPED,
                                 "The recording has stopped, but the match goes on: %s", cause);
}

static void finish(sp_room *room, sp_live_state state) {
    if (state == SP_LIVE_FAILED) explain_failure(room);
    spate_ServerMessage result = {.which_kind = spate_ServerMessage_result_tag};
    sp_result_declare(room, state == SP_LIVE_OVER ? sp_live_match(room->live) : NULL,
                      &result.kind.result);
    const sp_archive *archive = &room->lobby->services.archive;
    if (room->recording) archive->finish(room->recording, &result.kind.result);
    sp_gallery_end(room);
    if (room->recording) archive->release(room->recording);
    room->recording = NULL;
    sp_arena_release(room->arena);
    room->arena =
        room->screen.cells <= MOST_KEPT_CELLS ? sp_arena_hold(sp_live_arena(room->live)) : NULL;
    sp_live_release(room->live);
    room->live = NULL;
    enter_phase(room, spate_PHASE_RESULT,
                room->autoplay ? room->lobby->now + RESULT_TIME : SP_NEVER);
    sp_news_tell_room(room, &result);
}

void sp_play_relay(sp_room *room) {
    if (!room->live) return;
    /* Read first: every frame of a match that is over is then already in the queue. */
    sp_live_state state = sp_live_state_of(room->live);
    sp_fanout(room, &room->screen);
    check_recording(room);
    if (state == SP_LIVE_OVER || state == SP_LIVE_FAILED) finish(room, state);
}
