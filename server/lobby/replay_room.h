/* A room that replays a recording. All its members see the same moment, and its host has the
 * controls. It runs only while somebody watches. */
#pragma once

#include "server/lobby/state.h"

/* Turns a new room into one. With `replay` NULL it loads `path`, off this thread.
 * Returns false when memory runs out. */
bool sp_replay_room_open(sp_room *room, sp_replay *replay, const char *path);
void sp_replay_room_destroy(sp_room *room);

/* Passes on the frames, and what was said and changed among them. */
void sp_replay_room_advance(sp_room *room);

/* Fills in the recorded part of the room's state. Returns false until the recording is loaded. */
bool sp_replay_room_describe(const sp_room *room, spate_Room *state);

/* A host's Pause, Seek, SetSpeed, or Start, which plays it again. */
bool sp_replay_room_control(sp_room *room, const spate_ClientMessage *message, sp_error *error);
