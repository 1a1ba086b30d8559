/* Where the lobby keeps its matches. `server/recorder/recorder.h` does it on a disk, and says what
 * each function means. */
#pragma once

#include "common/wire/message.h"
#include "server/engine/match/match.h"

enum { SP_PATH_BYTES = 4096 };

typedef struct sp_recorder sp_recorder;
typedef struct sp_recording sp_recording;

/* What a recorder is told of a match that is about to start. */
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

/* Zeroed, it keeps nothing. */
typedef struct {
    sp_recorder *recorder;
    sp_recording *(*record)(sp_recorder *recorder, const sp_recording_request *request);
    void (*list)(sp_recorder *recorder, uint32_t skip, spate_RecordingList *list);
    bool (*find)(sp_recorder *recorder, const char *name, char path[SP_PATH_BYTES]);
    sp_recording_stamp (*stamp)(sp_recorder *recorder, const char *name);

    void (*tick)(void *recording, const sp_match *match);
    void (*release_match)(void *recording);
    void (*name)(sp_recording *recording, int team, const char *name);
    void (*chat)(sp_recording *recording, int team, const char *name, const char *text);
    void (*finish)(sp_recording *recording, spate_Result *result); /* fills in `recording` */
    void (*release)(sp_recording *recording);
    const char *(*failure)(const sp_recording *recording);
} sp_recorder_ops;
