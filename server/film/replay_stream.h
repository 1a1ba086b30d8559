/* A replay as the messages that a spectator would get. Videos and exports are made from these. */
#pragma once

#include "common/os/inputs.h"
#include "server/replay/replay_player.h"
#include "server/stream/whole_stream.h"

/* A part of a replay, and what playing it needs. */
typedef struct {
    sp_replay *replay;
    uint32_t first, last; /* ticks */
    int max_leaves;
    const char *effects; /* a folder of them, or NULL */
    sp_inputs inputs;    /* the files of the replay and the effects, which no output may replace */
    void (*on_missing_effect)(const sp_error *missing);
} sp_replay_clip;

/* What came of writing a clip out. A refusal is of the input, and has written nothing. */
typedef enum { SP_CLIP_DONE, SP_CLIP_REFUSED, SP_CLIP_FAILED } sp_clip_result;

typedef struct {
    sp_replay_clip clip;
    int detail; /* 1, 2, 4 or 8 */
    /* The packet is lent. Returns false, having set the error, to stop the stream. */
    bool (*on_packet)(void *context, sp_packet *packet, sp_error *error);
    void *context;
} sp_replay_stream_config;

typedef struct {
    sp_replay_stream_config config;
    sp_replay_player *player;
    sp_whole_stream frames;
    int next_event;
    bool over;
} sp_replay_stream;

/* Emits what a spectator gets on joining at the clip's start, short of a frame.
 * Destroy it either way. */
bool sp_replay_stream_start(sp_replay_stream *stream, const sp_replay_stream_config *config,
                            sp_error *error);
void sp_replay_stream_destroy(sp_replay_stream *stream);

/* Plays on to `tick`, and emits the names and chat on the way, a frame, and at the end the result.
 * The first frame is a keyframe. Others are if asked, and if there has been none just before. */
bool sp_replay_stream_advance(sp_replay_stream *stream, uint32_t tick, bool keyframe,
                              sp_error *error);
