#include "server/film/replay_stream.h"

#include "server/effects/catalog.h"
#include "server/maps/map_effects.h"
#include "server/stream/match_messages.h"
#include "server/stream/replay_messages.h"

#include <stdlib.h>

/* Releases the packet, which may be NULL. */
static bool emit(const sp_replay_stream *stream, sp_packet *packet, sp_error *error) {
    bool emitted = packet ? stream->config.on_packet(stream->config.context, packet, error)
                          : sp_fail(error, "out of memory.");
    sp_packet_release(packet);
    return emitted;
}

static bool emit_effects(const sp_replay_stream *stream, sp_error *error) {
    size_t size;
    uint8_t *set = sp_effects_compile(stream->config.clip.effects, &size, error);
    if (!set) return false;
    sp_error missing;
    for (int at = 0;
         sp_map_next_missing_effect(&stream->config.clip.replay->map, set, size, &at, &missing);)
        stream->config.clip.on_missing_effect(&missing);
    sp_packet *packet = sp_packet_of(&(spate_ServerMessage){
        .which_kind = spate_ServerMessage_effects_tag, .kind.effects.set = {set, size}});
    free(set);
    return emit(stream, packet, error);
}

static bool emit_room(const sp_replay_stream *stream, uint32_t tick, sp_error *error) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_room_tag};
    sp_describe_replay_room(stream->config.clip.replay, tick, &message.kind.room);
    return emit(stream, sp_packet_of(&message), error);
}

bool sp_replay_stream_start(sp_replay_stream *stream, const sp_replay_stream_config *config,
                            sp_error *error) {
    const sp_replay *replay = config->clip.replay;
    uint32_t tick = config->clip.first;
    *stream = (sp_replay_stream){
        .config = *config,
        .player = sp_replay_player_create(config->clip.replay, config->clip.max_leaves, error),
        .next_event = sp_replay_first_event(replay, tick)};
    if (!stream->player) return false;
    const sp_layout *layout = sp_replay_player_match(stream->player)->world->setup.layout;
    if (!sp_whole_stream_create(&stream->frames, layout, config->detail))
        return sp_fail(error, "out of memory.");
    spate_ServerMessage timeline = {.which_kind = spate_ServerMessage_timeline_tag};
    sp_describe_replay_timeline(replay, &timeline.kind.timeline);
    return emit_effects(stream, error) &&
           emit(stream, sp_describe_map(replay->label.map, &replay->map), error) &&
           emit(stream, sp_packet_of(&timeline), error) && emit_room(stream, tick, error);
}

void sp_replay_stream_destroy(sp_replay_stream *stream) {
    sp_whole_stream_destroy(&stream->frames);
    sp_replay_player_destroy(stream->player);
}

static bool emit_events(sp_replay_stream *stream, uint32_t tick, sp_error *error) {
    const sp_replay *replay = stream->config.clip.replay;
    bool renamed = false;
    for (int end = sp_replay_first_event(replay, tick + 1); stream->next_event < end;) {
        const sp_replay_event *event = &replay->events[stream->next_event++];
        renamed |= event->kind == SP_REPLAY_EVENT_NAME;
        if (event->kind != SP_REPLAY_EVENT_CHAT) continue;
        spate_ServerMessage message = {.which_kind = spate_ServerMessage_chat_line_tag};
        sp_describe_replay_chat(event, &message.kind.chat_line);
        if (!emit(stream, sp_packet_of(&message), error)) return false;
    }
    return !renamed || emit_room(stream, tick, error);
}

static bool emit_frame(sp_replay_stream *stream, bool keyframe, sp_error *error) {
    sp_match *match = sp_replay_player_match(stream->player);
    return emit(stream, sp_whole_stream_next(&stream->frames, match, keyframe), error);
}

bool sp_replay_stream_advance(sp_replay_stream *stream, uint32_t tick, bool keyframe,
                              sp_error *error) {
    const sp_replay *replay = stream->config.clip.replay;
    if (!sp_replay_player_go(stream->player, tick)) {
        *error = *sp_replay_player_failure(stream->player);
        return false;
    }
    if (!emit_frame(stream, keyframe, error) || !emit_events(stream, tick, error)) return false;
    if (tick < replay->ticks || stream->over) return true;
    stream->over = true;
    spate_ServerMessage result = {.which_kind = spate_ServerMessage_result_tag};
    sp_describe_replay_result(replay, &result.kind.result);
    return emit(stream, sp_packet_of(&result), error) && emit_room(stream, tick, error);
}
