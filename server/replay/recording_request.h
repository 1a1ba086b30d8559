/* The types that rooms and the recorder exchange. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *room, *map;
    bool hidden;    /* the room is not public: the file is written, but never listed or found */
    uint32_t owner; /* stands for the address that made the room; 0 for the operator's rooms */
} sp_recording_request;

/* What a recorder knows of a file in its list. Both are 0 for any other. */
typedef struct {
    int64_t size;
    int64_t changed; /* differs whenever the content may */
} sp_recording_stamp;
