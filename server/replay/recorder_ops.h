/* Where the lobby keeps its matches. `server/recorder/recorder.h` does it on a disk, and says what
 * each function means. */
#pragma once

#include "common/wire/message.h"
#include "server/engine/match/match.h"
#include "server/replay/recording_request.h"

enum { SP_PATH_BYTES = 4096 };

typedef struct sp_recorder sp_recorder;
typedef struct sp_recording sp_recording;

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
