/* The kind of room that is an arena: it has no lobby and no host, and plays round after round for
 * as long as somebody is there. With nobody it has no match, and waits in LOBBY.
 *
 *   LOBBY or RESULT → COUNTDOWN, while the round is set up → PLAYING → RESULT, with the podium */
#include "server/room/admission.h"
#include "server/room/arena_seats.h"
#include "server/room/configure.h"
#include "server/room/launcher.h"
#include "server/room/layout_job.h"
#include "server/room/match_flow.h"
#include "server/room/match_state.h"
#include "server/room/phase.h"
#include "server/room/room_state.h"
#include "server/room/seats.h"
#include "server/room/waiting_list.h"

#include <stdlib.h>

/* So long does a round go on for nobody, so that a page can reload. */
#define EMPTY_TIME (3 * SP_SECOND)
#define RETRY_TIME (5 * SP_SECOND)

struct sp_arena_room {
    sp_arena_seats seats;
    sp_settings next;   /* of the coming round */
    sp_layout_job *job; /* for that, unless there is a layout already */
    sp_time attended_until, played_until, retry_at;
    bool deserted; /* the round is being stopped, since nobody was there */
};

static void prepare(sp_room *room, const sp_settings *settings) {
    sp_arena_room *arena = room->arena;
    arena->next = *settings;
    if (!sp_launch_layout(room, settings))
        arena->job = sp_layout_job_start(settings, room->registry->context);
}

static void prepare_next_map(sp_room *room) {
    unsigned index;
    sp_settings settings = sp_configure_next(room, &index);
    room->rotation_index = index;
    prepare(room, &settings);
}

/* The coming round keeps its place in the rotation. */
static void take_plan(sp_room *room) {
    const sp_room_plan *plan = room->plan;
    sp_settings settings = plan->settings;
    room->rotates = plan->rotation_count > 0;
    unsigned place = room->rotation_index ? room->rotation_index - 1 : 0;
    if (room->rotates) sp_settings_set_map(&settings, plan->rotation[place % plan->rotation_count]);
    sp_layout_job_release(room->arena->job);
    room->arena->job = NULL;
    prepare(room, &settings);
}

static bool is_attended(const sp_room *room) {
    return !sp_room_is_empty(room) ||
           (room->broadcast && sp_room_now(room) <= room->broadcast->watched_until);
}

static bool has_starters(const sp_room *room) {
    return room->plan->bots || sp_room_players(room);
}

static void adopt_next(sp_room *room) {
    sp_arena_room *arena = room->arena;
    sp_configure_adopt(room, &arena->next, NULL);
    if (!arena->job) return;
    sp_layout_release(room->layout);
    room->layout = sp_layout_retain(sp_layout_job_result(arena->job));
    sp_layout_job_release(arena->job);
    arena->job = NULL;
}

static void start_round(sp_room *room) {
    sp_error error;
    if (sp_admit_match(room, &room->arena->next, NULL, &error)) {
        adopt_next(room);
        if (sp_match_flow_launch(room, &error)) {
            sp_match_flow_announce(room, spate_PHASE_COUNTDOWN);
            return;
        }
    }
    room->arena->retry_at = sp_room_now(room) + RETRY_TIME;
    sp_room_warn(room, "no round can start", error.text);
}

static void update_between_rounds(sp_room *room, bool wanted) {
    const sp_arena_room *arena = room->arena;
    sp_time now = sp_room_now(room);
    if (wanted && room->phase == spate_PHASE_RESULT && now < room->phase_ends) return;
    bool ready = now >= arena->retry_at && (!arena->job || sp_layout_job_is_done(arena->job));
    if (wanted && ready && !room->registry->closing)
        start_round(room);
    else if (room->phase == spate_PHASE_RESULT && (ready || !wanted))
        sp_phase_enter(room, spate_PHASE_LOBBY, SP_NEVER);
}

static void update_round(sp_room *room, bool wanted) {
    sp_arena_room *arena = room->arena;
    sp_time now = sp_room_now(room);
    if (room->phase == spate_PHASE_COUNTDOWN && sp_live_state_of(room->live) == SP_LIVE_READY) {
        sp_arena_seats_resume(&arena->seats, room, now - arena->played_until);
        sp_phase_enter(room, spate_PHASE_PLAYING, SP_NEVER);
    }
    if (room->phase == spate_PHASE_PLAYING) arena->played_until = now;
    arena->deserted |= !wanted;
    if (!wanted) sp_match_flow_stop(room, spate_ENDING_ABORT, SP_NO_TEAMS);
    sp_match_flow_relay(room);
    if (room->live) return;
    if (arena->deserted) { /* the next to come starts at once, on the same map */
        arena->deserted = false;
        sp_phase_enter(room, spate_PHASE_LOBBY, SP_NEVER);
    } else if (!room->registry->closing) {
        sp_arena_seats_take_turns(&arena->seats, room);
        prepare_next_map(room);
    }
}

static void update(sp_room *room) {
    sp_arena_room *arena = room->arena;
    sp_arena_seats_update(&arena->seats, room);
    if (is_attended(room) && has_starters(room))
        arena->attended_until = sp_room_now(room) + EMPTY_TIME;
    bool wanted = sp_room_now(room) < arena->attended_until;
    if (room->live)
        update_round(room, wanted);
    else
        update_between_rounds(room, wanted && has_starters(room));
}

static bool describe(const sp_room *room, spate_Room *state) {
    sp_room_describe_match(room, state);
    state->arena = true;
    state->sides = (uint32_t)room->settings.sides;
    for (int team = 0; team < room->settings.teams; team++)
        if (!sp_seat_is_taken(&room->seats[team])) state->seats[team] = (spate_Seat){0};
    return true;
}

static void enter(sp_member *member) {
    sp_arena_seats_enter(&member->room->arena->seats, member);
}

/* A client that knows nothing of arenas asks for an army with `Ready` or `TakeSeat`. */
static bool take_request(sp_member *member, const spate_ClientMessage *message) {
    switch (message->which_kind) {
    case spate_ClientMessage_enter_tag:
    case spate_ClientMessage_take_seat_tag: enter(member); return true;
    case spate_ClientMessage_ready_tag:
        if (message->kind.ready.ready) enter(member);
        return true;
    case spate_ClientMessage_stand_tag:
        sp_waiting_list_remove(member);
        sp_seats_vacate(member, SP_SEAT_GIVEN_UP);
        return true;
    case spate_ClientMessage_set_trait_tag:
        sp_viewer_notify(member->viewer, spate_REASON_NOT_ALLOWED, "An arena has no traits.");
        return true;
    default: return false;
    }
}

static bool control(sp_member *host, spate_ClientMessage *message, sp_error *error) {
    sp_room *room = host->room;
    if (message->which_kind != spate_ClientMessage_abort_tag)
        return sp_fail(error, "An arena runs by itself. You can only abort its round.");
    if (!room->live) return sp_fail(error, "No round is being played.");
    sp_match_flow_stop(room, spate_ENDING_ABORT, SP_NO_TEAMS);
    return true;
}

static void destroy(sp_room *room) {
    if (room->live) {
        sp_live_stop(room->live);
        sp_launch_release(room);
    }
    sp_layout_release(room->layout);
    sp_layout_job_release(room->arena->job);
    free(room->arena);
}

bool sp_arena_room_open(sp_room *room, const sp_room_plan *plan) {
    static const sp_room_kind KIND = {.has_seats = true,
                                      .describe = describe,
                                      .update = update,
                                      .control = control,
                                      .destroy = destroy,
                                      .enter = enter,
                                      .take_request = take_request,
                                      .take_plan = take_plan};
    room->arena = calloc(1, sizeof *room->arena);
    if (!room->arena) return false;
    room->kind = &KIND;
    room->autoplay = true;
    room->bot = plan->bot;
    room->budget.reserve = sp_admit_reserve(plan);
    room->rotates = plan->rotation_count > 0;
    sp_configure_adopt(room, &plan->settings, NULL);
    int sides = plan->settings.sides;
    for (int team = 0; team < plan->settings.teams; team++)
        room->seats[team] =
            (sp_seat){.bot = SP_NO_BOT, .alliance = (uint8_t)(sides ? team % sides + 1 : 0)};
    prepare_next_map(room);
    room->min_delay_seconds = room->delay_seconds = plan->spectator_delay;
    sp_phase_enter(room, spate_PHASE_LOBBY, SP_NEVER);
    return sp_room_set_delay(room, plan->spectator_delay);
}
