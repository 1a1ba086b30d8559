/* The kind of room that replays a recording. All its members see the same moment, and its host has
 * the controls. It runs only while somebody watches. */
#pragma once

#include "server/room/internal.h"

/* Turns a new room into one. With `replay` NULL it loads `path`, off this thread.
 * Returns false when memory runs out. */
bool sp_replay_room_open(sp_room *room, sp_replay *replay, const char *path);
