/* A replay as the messages that a spectator would get. Films and exports are made from these. */
#pragma once

#include "common/os/inputs.h"
#include "server/replay/replay_player.h"
#include "server/stream/stream_encoder.h"

typedef struct {
    sp_replay *replay;
    int max_leaves;
    int detail;          /* 1, 2, 4 or 8 */
    const char *effects; /* a folder of them, or NULL */
    /* The packet is lent. Returns false, having worded the error, to stop the stream. */
    bool (*show)(void *context, sp_packet *packet, sp_error *error);
    void *context;
} sp_replay_stream_config;

typedef struct {
    sp_replay_stream_config config;
    sp_replay_player *player;
    sp_stream_encoder encoder;
    int next_event;
    bool over;
} sp_replay_stream;

/* Shows what a spectator gets on joining at `tick`, short of a frame. Destroy it either way. */
bool sp_replay_stream_start(sp_replay_stream *stream, const sp_replay_stream_config *config,
                            uint32_t tick, sp_error *error);
void sp_replay_stream_destroy(sp_replay_stream *stream);

/* Plays on to `tick`, and shows the names and chat on the way, a frame, and at the end the result.
 * The first frame is a keyframe. Others are if asked, and if there has been none just before. */
bool sp_replay_stream_advance(sp_replay_stream *stream, uint32_t tick, bool keyframe,
                              sp_error *error);

/* The options of every command that shows a replay. */
typedef struct {
    sp_time at, length; /* `at` has no default of its own, and a `length` of 0 is all the rest */
    const char *effects;
    int max_leaves;
} sp_replay_stream_options;

extern const sp_option SP_REPLAY_STREAM_OPTIONS[];

/* The files that such a command reads. The caller destroys them. */
sp_inputs sp_replay_stream_inputs(const char *replay_path, const sp_replay_stream_options *options);
