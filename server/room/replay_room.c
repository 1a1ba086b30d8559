/* The kind of room that replays a recording. All its members see the same moment, and its host has
 * the controls. It runs only while somebody watches. */
#include "common/os/path.h"
#include "common/text/text.h"
#include "server/room/admission.h"
#include "server/room/frame_relay.h"
#include "server/room/replay_source.h"
#include "server/room/room_state.h"
#include "server/stream/replay_messages.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_SPEED = 25, DEFAULT_SPEED = 100, MAX_SPEED = 800 };

/* A recording is held in memory whole, once for all the rooms that show it. Large ones share a
 * budget. A small one always opens: --max-replays bounds those. */
enum { SMALL_RECORDING_BYTES = 4 << 20, LARGE_RECORDINGS_BYTES = 256 << 20 };

struct sp_playback {
    char path[SP_PATH_BYTES];
    sp_recording_stamp stamp; /* of the file, once the room holds it or has begun to load it */
    sp_replay *shared;        /* that another room loaded */
    sp_replay *replay;        /* once it is loaded */
    sp_replay_source *source; /* while the room has its live match */
    uint32_t tick;            /* that the audience has been shown */
    uint32_t start_tick;      /* sought before there was a source */
    int speed;
    bool paused, stopping;
};

static sp_replay *copy_of(const sp_playback *playback) {
    return playback->replay ? playback->replay : playback->shared;
}

static void publish_recording(sp_room *room, sp_replay *replay) {
    room->playback->replay = sp_replay_retain(replay);
    sp_publication *map = sp_publication_of_map(replay->label.map, &replay->map);
    sp_channel_publish(room->channel, map);
    sp_publication_release(map);
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_timeline_tag};
    sp_describe_replay_timeline(replay, &message.kind.timeline);
    sp_room_publish(room, &message);
    sp_room_publish_state(room);
    sp_channel_restart(room->channel);
}

static void destroy(sp_room *room) {
    if (room->live) sp_live_stop(room->live);
    sp_live_release(room->live);
    sp_replay_release(room->playback->replay);
    sp_replay_release(room->playback->shared);
    free(room->playback);
}

static bool describe(const sp_room *room, spate_Room *state) {
    const sp_playback *playback = room->playback;
    if (!playback->replay) return false;
    sp_describe_replay_room(playback->replay, playback->tick, state);
    state->speed = (uint32_t)playback->speed;
    if (playback->paused && state->phase == spate_PHASE_PLAYING) state->phase = spate_PHASE_PAUSED;
    return true;
}

static void turn_away(sp_room *room, spate_Reason reason, const char *cause) {
    sp_room_warn(room, "the replay cannot be played", cause);
    const sp_member *member;
    SP_EACH_MEMBER(member, room)
        sp_viewer_disconnect(member->viewer, reason, "The replay cannot be played: %s", cause);
    sp_room_end_broadcast(room);
}

/* Turns the audience away unless the server can spare the replay's cells. */
static bool check_cells(sp_room *room, const sp_replay *replay) {
    sp_error error;
    if (sp_admit_replay(room, replay, &error)) return true;
    turn_away(room, spate_REASON_SERVER_FULL, error.text);
    return false;
}

/* The first room that holds or loads this version of the file, or NULL. */
static const sp_room *find_holder(const sp_room_registry *registry, const char *path,
                                  sp_recording_stamp stamp) {
    const sp_room *room;
    SP_EACH_ROOM(room, registry) {
        const sp_playback *playback = room->playback;
        if (playback && playback->stamp.size == stamp.size &&
            playback->stamp.changed == stamp.changed && strcmp(playback->path, path) == 0)
            return room;
    }
    return NULL;
}

/* The first large recording opens whatever its size, as does an address's first if it fits. */
static bool has_memory_for(const sp_room *room, int64_t size) {
    int64_t all = 0;
    int64_t makers = 0;
    const sp_room *other;
    SP_EACH_ROOM(other, room->registry) {
        const sp_playback *held = other->playback;
        if (!held || held->stamp.size <= SMALL_RECORDING_BYTES) continue;
        if (find_holder(room->registry, held->path, held->stamp) == other) all += held->stamp.size;
        if (other->maker == room->maker) makers += held->stamp.size;
    }
    return size <= SMALL_RECORDING_BYTES || !all ||
           (all + size <= LARGE_RECORDINGS_BYTES &&
            (!makers || makers + size <= sp_budget_share_of(LARGE_RECORDINGS_BYTES)));
}

/* Takes another room's copy of the recording, or else claims the memory to load it. Returns false
 * while another room is loading it, or if the audience was turned away. */
static bool claim_recording(sp_room *room) {
    sp_playback *playback = room->playback;
    const sp_recorder_ops *recordings = &room->registry->context->services.recordings;
    sp_recording_stamp stamp =
        recordings->stamp(recordings->recorder, sp_path_name(playback->path));
    if (!stamp.size) {
        turn_away(room, spate_REASON_NO_SUCH_ROOM, "it is no longer offered.");
        return false;
    }
    const sp_room *holder = find_holder(room->registry, playback->path, stamp);
    if (holder) {
        sp_replay *copy = copy_of(holder->playback);
        if (!copy) return false;
        playback->shared = sp_replay_retain(copy);
    } else if (!has_memory_for(room, stamp.size)) {
        turn_away(room, spate_REASON_SERVER_FULL,
                  "too many large recordings are open. Try later, or download it.");
        return false;
    }
    playback->stamp = stamp;
    return true;
}

static void start(sp_room *room) {
    sp_playback *playback = room->playback;
    if (playback->replay ? !check_cells(room, playback->replay)
                         : !playback->stamp.size && !claim_recording(room))
        return;
    const sp_services *services = &room->registry->context->services;
    sp_replay_source *source = malloc(sizeof *source);
    if (source) {
        sp_replay *copy = copy_of(playback);
        *source =
            (sp_replay_source){.limits = *sp_room_limits(room),
                               .replay = copy ? sp_replay_retain(copy) : NULL,
                               .sought = playback->replay ? playback->tick : playback->start_tick,
                               .speed = playback->speed};
        SP_TEXT_SET(source->path, playback->path);
    }
    sp_live_match *live = source ? sp_replay_source_start(source) : NULL;
    if (!live || !services->play(services->context, live)) {
        sp_live_release(live);
        turn_away(room, spate_REASON_SERVER_FULL, "the server is too busy.");
        return;
    }
    room->live = live;
    playback->source = source;
    playback->stopping = false;
    sp_channel_restart(room->channel);
}

static void finish(sp_room *room, sp_live_state state) {
    sp_playback *playback = room->playback;
    const char *failure = state == SP_LIVE_FAILED ? sp_live_failure(room->live)
                                                  : sp_replay_source_failure(playback->source);
    if (failure && !playback->stopping) turn_away(room, spate_REASON_BAD_VALUE, failure);
    sp_live_release(room->live);
    room->live = NULL;
    playback->source = NULL;
    if (!copy_of(playback)) playback->stamp = (sp_recording_stamp){0};
    if (!playback->replay) return;
    if (failure) playback->tick = 0;
    sp_room_publish_state(room);
}

/* Once nobody watches and no host is expected back. */
static void reset_for_next_audience(sp_room *room) {
    sp_playback *playback = room->playback;
    bool at_end = playback->replay && playback->tick && playback->tick == playback->replay->ticks;
    if (!playback->paused && !at_end) return;
    playback->paused = false;
    if (at_end) playback->tick = 0;
    sp_room_publish_state(room);
}

/* Chat is told only where the replay has played through it, not where it has jumped. */
static void publish_events(sp_room *room, uint32_t from, uint32_t to) {
    const sp_replay *replay = room->playback->replay;
    if (to < from ||
        to - from > (uint32_t)(replay->setup.rules.tick_rate * room->playback->speed / 100)) {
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
        sp_room_publish(room, &message);
    }
}

static void move_to(sp_room *room, uint32_t tick) {
    sp_playback *playback = room->playback;
    uint32_t from = playback->tick;
    if (tick == from) return;
    playback->tick = tick;
    publish_events(room, from, tick);
    if (tick != playback->replay->ticks && from != playback->replay->ticks) return;
    sp_room_publish_state(room);
    if (tick != playback->replay->ticks) return;
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_result_tag};
    sp_describe_replay_result(playback->replay, &message.kind.result);
    sp_room_publish(room, &message);
}

static void relay(sp_room *room, bool watched) {
    sp_playback *playback = room->playback;
    sp_live_state state = sp_live_state_of(room->live);
    uint32_t tick = sp_live_shown_tick(room->live); /* read first: its frames are then queued */
    if (state == SP_LIVE_READY && !playback->replay && !playback->stopping) {
        sp_replay *replay = playback->source->replay;
        playback->stopping = !check_cells(room, replay);
        if (!playback->stopping) publish_recording(room, replay);
    }
    if (playback->replay) sp_relay_frames(room->live, room->channel, room->registry->shedding);
    if (playback->replay && tick != SP_NOTHING_SHOWN) move_to(room, tick);
    sp_live_pause(room->live, playback->paused || !playback->replay);
    playback->stopping |= !watched;
    if (playback->stopping) sp_live_stop(room->live);
    if (state >= SP_LIVE_OVER) finish(room, state);
}

static void update(sp_room *room) {
    bool watched = (room->member_count ||
                    (room->broadcast && sp_room_now(room) <= room->broadcast->watched_until)) &&
                   !room->registry->closing;
    if (!room->live && watched) start(room);
    if (room->live) relay(room, watched);
    if (!room->live && !watched && !room->owner) reset_for_next_audience(room);
}

static void seek(sp_playback *playback, uint32_t tick) {
    if (playback->source)
        sp_replay_source_seek(playback->source, tick);
    else
        playback->start_tick = tick;
}

static bool control(sp_member *host, spate_ClientMessage *message, sp_error *error) {
    sp_room *room = host->room;
    sp_playback *playback = room->playback;
    if (!room->live) start(room); /* a request may come hard on the heels of the join */
    switch (message->which_kind) {
    case spate_ClientMessage_pause_tag: playback->paused = message->kind.pause.paused; break;
    case spate_ClientMessage_seek_tag: seek(playback, message->kind.seek.tick); return true;
    case spate_ClientMessage_start_tag:
        seek(playback, 0);
        playback->paused = false;
        break;
    case spate_ClientMessage_set_speed_tag:
        if (message->kind.set_speed.speed < MIN_SPEED || message->kind.set_speed.speed > MAX_SPEED)
            return sp_fail(error, "The speed runs from %d to %d percent.", MIN_SPEED, MAX_SPEED);
        playback->speed = (int)message->kind.set_speed.speed;
        if (playback->source) playback->source->speed = playback->speed;
        break;
    default: return sp_fail(error, "This room shows a replay, which cannot be changed.");
    }
    if (room->live) sp_live_pause(room->live, playback->paused || !playback->replay);
    sp_room_state_changed(room);
    return true;
}

bool sp_replay_room_open(sp_room *room, sp_replay *replay, const char *path) {
    static const sp_room_kind KIND = {
        .describe = describe, .update = update, .control = control, .destroy = destroy};
    room->playback = calloc(1, sizeof *room->playback);
    if (!room->playback) return false;
    room->kind = &KIND;
    SP_TEXT_SET(room->playback->path, path);
    room->playback->speed = DEFAULT_SPEED;
    if (!replay) return true;
    room->budget.reserve = sp_match_cost(&replay->map, replay->teams, &replay->setup.rules);
    publish_recording(room, replay);
    return true;
}
