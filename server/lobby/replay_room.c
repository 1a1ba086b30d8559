#include "server/lobby/replay_room.h"

#include "common/os/path.h"
#include "common/text/text.h"
#include "server/lobby/channel.h"
#include "server/lobby/fanout.h"
#include "server/lobby/match_launcher.h"
#include "server/lobby/replay_source.h"
#include "server/lobby/room.h"
#include "server/lobby/room_state.h"
#include "server/lobby/segment_publisher.h"
#include "server/stream/match_messages.h"
#include "server/stream/replay_messages.h"

#include <stdlib.h>
#include <string.h>

enum { SLOWEST = 25, DEFAULT_SPEED = 100, FASTEST = 800 };

/* A recording is held in memory whole, once for all the rooms that show it. Large ones share a
 * budget. A small one always opens: --max-replays bounds those. */
enum { SMALL_RECORDING_BYTES = 4 << 20, LARGE_RECORDINGS_BYTES = 256 << 20 };

struct sp_replay_room {
    char path[SP_PATH_BYTES];
    sp_recording_stamp stamp;    /* of the file, once the room holds it or has begun to load it */
    sp_replay *shared;           /* that another room loaded */
    sp_replay *replay;           /* once it is loaded */
    sp_replay_source *projector; /* while the room has its live match */
    uint32_t tick;               /* that the audience has been shown */
    uint32_t start_tick;         /* sought before there was a projector */
    int speed;
    bool paused, stopping;
};

static void introduce(sp_room *room, sp_replay *replay) {
    room->cinema->replay = sp_replay_retain(replay);
    sp_packet *map = sp_describe_map(replay->label.map, &replay->map);
    sp_channel_show(room, &room->screen, map);
    sp_packet_release(map);
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_timeline_tag};
    sp_describe_replay_timeline(replay, &message.kind.timeline);
    sp_room_state_tell_room(room, &message);
    sp_room_state_announce(room);
    sp_channel_restart(room, &room->screen);
}

bool sp_replay_room_open(sp_room *room, sp_replay *replay, const char *path) {
    room->cinema = calloc(1, sizeof *room->cinema);
    if (!room->cinema) return false;
    sp_text_copy(room->cinema->path, sizeof room->cinema->path, path);
    room->cinema->speed = DEFAULT_SPEED;
    room->settings.teams = 0;
    room->phase = spate_PHASE_PLAYING;
    if (replay) introduce(room, replay);
    return true;
}

void sp_replay_room_destroy(sp_room *room) {
    if (!room->cinema) return;
    sp_replay_release(room->cinema->replay);
    sp_replay_release(room->cinema->shared);
    free(room->cinema);
}

bool sp_replay_room_describe(const sp_room *room, spate_Room *state) {
    const sp_replay_room *cinema = room->cinema;
    if (!cinema->replay) return false;
    sp_describe_replay_room(cinema->replay, cinema->tick, state);
    state->speed = (uint32_t)cinema->speed;
    if (cinema->paused && state->phase == spate_PHASE_PLAYING) state->phase = spate_PHASE_PAUSED;
    return true;
}

static void turn_away(sp_room *room, spate_Reason reason, const char *cause) {
    sp_lobby_log(room->lobby, SP_LOG_WARNING, room->name, "the replay cannot be played: %s", cause);
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        sp_connection_disconnect(member, reason, "The replay cannot be played: %s", cause);
    sp_segment_publisher_destroy(room);
}

/* Turns the audience away unless the server can spare the replay's cells. */
static bool check_cells(sp_room *room, const sp_replay *replay) {
    sp_error error;
    if (sp_admission_check_cells(room, replay->map.width * replay->map.height, room->host, &error))
        return true;
    turn_away(room, spate_REASON_SERVER_FULL, error.text);
    return false;
}

/* The first room that holds or loads this version of the file, or NULL. */
static const sp_room *find_holder(const sp_lobby *lobby, const char *path,
                                  sp_recording_stamp stamp) {
    const sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby) {
        const sp_replay_room *cinema = room->cinema;
        if (cinema && cinema->stamp.size == stamp.size && cinema->stamp.changed == stamp.changed &&
            strcmp(cinema->path, path) == 0)
            return room;
    }
    return NULL;
}

/* The first large recording is let in whatever its size, and so is an address's first if it fits.
 */
static bool has_memory_for(const sp_room *room, int64_t size) {
    int64_t all = 0;
    int64_t makers = 0;
    const sp_room *other;
    TAILQ_FOREACH(other, &room->lobby->rooms, in_lobby) {
        const sp_replay_room *held = other->cinema;
        if (!held || held->stamp.size <= SMALL_RECORDING_BYTES) continue;
        if (find_holder(room->lobby, held->path, held->stamp) == other) all += held->stamp.size;
        if (other->maker == room->maker) makers += held->stamp.size;
    }
    return size <= SMALL_RECORDING_BYTES || !all ||
           (all + size <= LARGE_RECORDINGS_BYTES &&
            (!makers || makers + size <= sp_budget_share_of(LARGE_RECORDINGS_BYTES)));
}

/* Takes another room's copy of the recording, or else claims the memory to load it. Returns false
 * while another room is loading it, or if the audience was turned away. */
static bool claim_recording(sp_room *room) {
    sp_replay_room *cinema = room->cinema;
    const sp_recorder_ops *archive = &room->lobby->services.archive;
    sp_recording_stamp stamp = archive->stamp(archive->recorder, sp_path_name(cinema->path));
    if (!stamp.size) {
        turn_away(room, spate_REASON_NO_SUCH_ROOM, "it is no longer offered.");
        return false;
    }
    const sp_room *holder = find_holder(room->lobby, cinema->path, stamp);
    if (holder) {
        sp_replay *copy = holder->cinema->replay ? holder->cinema->replay : holder->cinema->shared;
        if (!copy) return false;
        cinema->shared = sp_replay_retain(copy);
    } else if (!has_memory_for(room, stamp.size)) {
        turn_away(room, spate_REASON_SERVER_FULL,
                  "too many large recordings are open. Try later, or download it.");
        return false;
    }
    cinema->stamp = stamp;
    return true;
}

static void start(sp_room *room) {
    sp_replay_room *cinema = room->cinema;
    if (cinema->replay ? !check_cells(room, cinema->replay)
                       : !cinema->stamp.size && !claim_recording(room))
        return;
    const sp_lobby *lobby = room->lobby;
    sp_replay_source_config config = {
        cinema->replay ? cinema->replay : cinema->shared, cinema->path, &lobby->config.limits,
        cinema->replay ? cinema->tick : cinema->start_tick, cinema->speed};
    sp_live_match *live = sp_replay_source_start(&config, &cinema->projector);
    if (!live || !lobby->services.play(lobby->services.context, live)) {
        sp_live_release(live);
        turn_away(room, spate_REASON_SERVER_FULL, "the server is too busy.");
        return;
    }
    room->live = live;
    cinema->stopping = false;
    sp_channel_restart(room, &room->screen);
}

static void finish(sp_room *room, sp_live_state state) {
    sp_replay_room *cinema = room->cinema;
    const char *failure = state == SP_LIVE_FAILED ? sp_live_failure(room->live)
                                                  : sp_replay_source_failure(cinema->projector);
    if (failure && !cinema->stopping) turn_away(room, spate_REASON_BAD_VALUE, failure);
    sp_live_release(room->live);
    room->live = NULL;
    cinema->projector = NULL;
    if (!cinema->replay && !cinema->shared) cinema->stamp = (sp_recording_stamp){0};
    if (!cinema->replay) return;
    if (failure) cinema->tick = 0;
    sp_room_state_announce(room);
}

/* Once nobody watches and no host is expected back. */
static void reset_for_next_audience(sp_room *room) {
    sp_replay_room *cinema = room->cinema;
    bool at_end = cinema->replay && cinema->tick && cinema->tick == cinema->replay->ticks;
    if (!cinema->paused && !at_end) return;
    cinema->paused = false;
    if (at_end) cinema->tick = 0;
    sp_room_state_announce(room);
}

/* Chat is told only where the replay has played through it, not where it has jumped. */
static void tell_remarks(sp_room *room, uint32_t from, uint32_t to) {
    const sp_replay *replay = room->cinema->replay;
    if (to < from ||
        to - from > (uint32_t)(replay->setup.rules.tick_rate * room->cinema->speed / 100)) {
        sp_room_state_changed(room);
        return;
    }
    int end = sp_replay_first_event(replay, to + (to == replay->ticks));
    for (int i = sp_replay_first_event(replay, from); i < end; i++) {
        if (replay->events[i].kind == SP_REPLAY_EVENT_NAME) {
            sp_room_state_changed(room);
            continue;
        }
        spate_ServerMessage message = {.which_kind = spate_ServerMessage_chat_line_tag};
        sp_describe_replay_chat(&replay->events[i], &message.kind.chat_line);
        sp_room_state_tell_room(room, &message);
    }
}

static void move_to(sp_room *room, uint32_t tick) {
    sp_replay_room *cinema = room->cinema;
    uint32_t from = cinema->tick;
    if (tick == from) return;
    cinema->tick = tick;
    tell_remarks(room, from, tick);
    if (tick != cinema->replay->ticks && from != cinema->replay->ticks) return;
    sp_room_state_announce(room);
    if (tick != cinema->replay->ticks) return;
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_result_tag};
    sp_describe_replay_result(cinema->replay, &message.kind.result);
    sp_room_state_tell_room(room, &message);
}

static void relay(sp_room *room, bool watched) {
    sp_replay_room *cinema = room->cinema;
    sp_live_state state = sp_live_state_of(room->live);
    uint32_t tick = sp_live_shown_tick(room->live); /* read first: its frames are then queued */
    if (state == SP_LIVE_READY && !cinema->replay && !cinema->stopping) {
        sp_replay *replay = sp_replay_source_replay(cinema->projector);
        cinema->stopping = !check_cells(room, replay);
        if (!cinema->stopping) introduce(room, replay);
    }
    if (cinema->replay) sp_fanout(room, &room->screen);
    if (cinema->replay && tick != SP_NOTHING_SHOWN) move_to(room, tick);
    sp_live_pause(room->live, cinema->paused || !cinema->replay);
    cinema->stopping |= !watched;
    if (cinema->stopping) sp_live_stop(room->live);
    if (state >= SP_LIVE_OVER) finish(room, state);
}

void sp_replay_room_advance(sp_room *room) {
    bool watched = (room->member_count || sp_segment_publisher_is_watched(room)) &&
                   !sp_lobby_is_closing(room->lobby);
    if (!room->live && watched) start(room);
    if (room->live) relay(room, watched);
    if (!room->live && !watched && !room->absent_owner.number) reset_for_next_audience(room);
}

static void seek(sp_replay_room *cinema, uint32_t tick) {
    if (cinema->projector)
        sp_replay_source_seek(cinema->projector, tick);
    else
        cinema->start_tick = tick;
}

bool sp_replay_room_control(sp_room *room, const spate_ClientMessage *message, sp_error *error) {
    sp_replay_room *cinema = room->cinema;
    if (!room->live) start(room); /* a request may come hard on the heels of the join */
    switch (message->which_kind) {
    case spate_ClientMessage_pause_tag: cinema->paused = message->kind.pause.paused; break;
    case spate_ClientMessage_seek_tag: seek(cinema, message->kind.seek.tick); return true;
    case spate_ClientMessage_start_tag:
        seek(cinema, 0);
        cinema->paused = false;
        break;
    case spate_ClientMessage_set_speed_tag:
        if (message->kind.set_speed.speed < SLOWEST || message->kind.set_speed.speed > FASTEST)
            return sp_fail(error, "The speed runs from %d to %d percent.", SLOWEST, FASTEST);
        cinema->speed = (int)message->kind.set_speed.speed;
        if (cinema->projector) sp_replay_source_set_speed(cinema->projector, cinema->speed);
        break;
    default: return sp_fail(error, "This room shows a replay, which cannot be changed.");
    }
    if (room->live) sp_live_pause(room->live, cinema->paused || !cinema->replay);
    sp_room_state_changed(room);
    return true;
}
