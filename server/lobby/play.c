#include "server/lobby/play.h"

#include "common/base/text.h"
#include "server/lobby/fanout.h"
#include "server/lobby/news.h"
#include "server/lobby/result.h"
#include "server/lobby/room.h"

#define COUNTDOWN_TIME (3 * SP_SECOND)
#define RESULT_TIME (5 * SP_SECOND) /* in a room that plays by itself */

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
    if (room->lobby->shutting_down) return sp_fail(error, "The server is shutting down.");

    int64_t cells = 0;
    const sp_room *other;
    TAILQ_FOREACH(other, &room->lobby->rooms, in_lobby)
        if (other->live || other == room)
            cells += (int64_t)other->settings.map->map.width * other->settings.map->map.height;
    int limit = room->lobby->config.limits.max_cells;
    return cells <= limit || sp_fail(error,
                                     "The server's matches would pass its limit of %s cells. "
                                     "Choose a smaller map, or wait.",
                                     sp_grouped(limit).text);
}

static sp_live *create_live(const sp_room *room) {
    const sp_settings *settings = &room->settings;
    bool arena_fits = room->arena && room->arena->map == &settings->map->map &&
                      room->arena->teams == settings->teams;
    sp_live_config config = {.map = &settings->map->map,
                             .teams = settings->teams,
                             .max_leaves = room->lobby->config.limits.max_leaves,
                             .setup = {.arena = arena_fits ? room->arena : NULL,
                                       .rules = settings->rules,
                                       .seed = room->lobby->next_seed,
                                       .simd = room->lobby->config.simd}};
    for (int team = 0; team < settings->teams; team++)
        config.setup.alliances[team] = room->seats[team].alliance;
    sp_live *live = sp_live_create(&config);
    for (int team = 0; live && team < settings->teams; team++)
        sp_live_seat(live, team, sp_room_steerer(room, team));
    return live;
}

bool sp_play_start(sp_room *room, sp_error *error) {
    sp_lobby *lobby = room->lobby;
    if (!check_start(room, error)) return false;
    sp_live *live = create_live(room);
    if (!live || !lobby->services.play(lobby->services.context, live)) {
        sp_live_release(live);
        return sp_fail(error, "The server is too busy to start a match. Try again in a moment.");
    }
    room->live = live;
    room->seed = lobby->next_seed++;
    room->match_number++;
    room->verdict = spate_ENDING_UNKNOWN;
    sp_packet_release(room->leaves);
    room->leaves = NULL;
    for (int team = 0; team < room->settings.teams; team++) {
        sp_seat *seat = &room->seats[team];
        if (!seat->member.number) seat->bot = sp_room_steerer(room, team);
        seat->ready = seat->forfeited = false;
    }
    sp_connection *viewer;
    SP_EACH_MEMBER(viewer, room) {
        sp_pace_restart(&viewer->pace, &room->settings.map->map);
        viewer->has_leaves = false;
    }
    sp_lobby_log(lobby, "%s: match %u starts on %s, with %d teams", room->name, room->match_number,
                 room->settings.map->name, room->settings.teams);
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

void sp_play_resume_if_forsaken(sp_room *room) {
    if (!room->host && !sp_room_players(room)) sp_play_pause(room, false);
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
    if (sp_play_start(room, &error)) return;
    for (int team = 0; team < room->settings.teams; team++) {
        sp_seat *seat = &room->seats[team];
        seat->ready = false;
        if (seat->connection)
            sp_connection_refuse(seat->connection, spate_REASON_BAD_VALUE, "%s", error.text);
    }
    if (room->autoplay) room->phase_ends = room->lobby->now + RESULT_TIME;
    sp_lobby_log(room->lobby, "%s: no match can start: %s", room->name, error.text);
    sp_news_changed(room);
}

void sp_play_review(sp_room *room) {
    if (room->live)
        review_match(room);
    else if (!room->lobby->shutting_down &&
             (room->lobby->now >= room->phase_ends || all_are_ready(room)))
        start_by_itself(room);
}

static void explain_failure(sp_room *room) {
    const char *cause = sp_live_failure(room->live);
    sp_lobby_log(room->lobby, "%s: the match could not be set up: %s", room->name, cause);
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        sp_connection_refuse(member, spate_REASON_BAD_VALUE, "The match could not be set up: %s",
                             cause);
}

static void finish(sp_room *room, sp_live_state state) {
    if (state == SP_LIVE_FAILED) explain_failure(room);
    sp_packet_release(room->result);
    room->result =
        sp_result_declare(room, state == SP_LIVE_OVER ? sp_live_match(room->live) : NULL);
    sp_arena_release(room->arena);
    room->arena = sp_arena_hold(sp_live_arena(room->live));
    sp_live_release(room->live);
    room->live = NULL;
    enter_phase(room, spate_PHASE_RESULT,
                room->autoplay ? room->lobby->now + RESULT_TIME : SP_NEVER);
    sp_news_tell_all(room, room->result, SP_VITAL);
}

void sp_play_relay(sp_room *room) {
    if (!room->live) return;
    /* Read first: every frame of a match that is over is then already in the queue. */
    sp_live_state state = sp_live_state_of(room->live);
    sp_fanout(room);
    if (state == SP_LIVE_OVER || state == SP_LIVE_FAILED) finish(room, state);
}
