/* What a recorder is told of a match that is about to start. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *room, *map;
    bool hidden;    /* the room is not public: the file is written, but never listed or found */
    uint32_t owner; /* stands for the address that made the room; 0 for the operator's rooms */
} sp_recording_request;
