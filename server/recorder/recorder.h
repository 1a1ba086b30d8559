/* Writes live matches to a folder, on threads of its own, and lists what the folder holds.
 * Only creating and destroying the recorder wait for the disk.
 * Unless it says otherwise, a function is for the lobby's thread. */
#pragma once

#include "server/replay/recorder_ops.h"
#include "server/replay/replay.h"

#include <sys/types.h>

enum { SP_RECORDING_NAME_BYTES = 128, SP_RECORDING_PATH_BYTES = SP_PATH_BYTES };

/* In bytes. A `total` of 0 means that the file system does not say. */
typedef struct {
    int64_t total, available;
} sp_disk_space;

typedef struct {
    const char *folder; /* made if it is missing */
    int64_t max_bytes;  /* old recordings go to keep within this; 0 is no limit */
    /* May be NULL. Called on any thread when a recording has stopped. It must not wait. */
    void (*wake_lobby)(void *context);
    /* May be NULL. Stands in for write(2), so that tests can fill the disk or slow it. */
    ssize_t (*write)(void *context, int file, const void *bytes, size_t size);
    void *context;
    /* May be NULL. Stands in for fsync(2). */
    int (*sync)(void *context, int file);
    /* May be NULL. Called on the disk thread when a recording fails after its match, so that the
     * lobby no longer looks. */
    void (*warn)(void *context, const char *room, const char *cause);
    /* May be NULL. Stands in for fstatvfs(3). */
    sp_disk_space (*space)(void *context);
} sp_recorder_config;

/* Fails if it cannot write in the folder. */
sp_recorder *sp_recorder_create(const sp_recorder_config *config, sp_error *error);

/* Finishes every file. The lobby and the matches must have released it first. Accepts NULL. */
void sp_recorder_destroy(sp_recorder *recorder);

/* Starts a match's recording, which has two references, held by the lobby and the match.
 * Returns NULL when memory runs out. */
sp_recording *sp_recorder_record(sp_recorder *recorder, const sp_recording_request *request);

/* For the match, and shaped as its hooks. Call the first at tick 0, on any thread, where it
 * allocates; then after every tick, where it neither allocates nor waits. Call the second exactly
 * once, on any thread, when there will be no more ticks, even if there never was one. */
void sp_recording_tick(void *recording, const sp_match *match);
void sp_recording_release_match(void *recording);

/* These take effect at the newest tick, and accept a NULL recording. Naming a team as it is already
 * named costs nothing, so name them all whenever the room changes. Give it only public chat. */
void sp_recording_name(sp_recording *recording, int team, const char *name);
void sp_recording_chat(sp_recording *recording, int team, const char *name, const char *text);

/* Once the match is over: ends the file with the result's names and controllers, and puts the
 * file's name in the result, or nothing if there is no file. Accepts NULL. */
void sp_recording_finish(sp_recording *recording, spate_Result *result);

/* Drops the lobby's reference. Only after this is the file listed or found, so wait until delayed
 * spectators have seen the end. A recording that was not finished ends as aborted. Accepts NULL. */
void sp_recording_release(sp_recording *recording);

/* Why it has stopped, such as "the disk is full.", or NULL while all is well. Accepts NULL. */
const char *sp_recording_failure(const sp_recording *recording);

/* Copies a page of the list, from memory. The list follows the folder within a few seconds. */
void sp_recorder_list(sp_recorder *recorder, uint32_t skip, spate_RecordingList *list);

/* For any thread. Whether `name`, which may be anything that a client sent, is in the list, and
 * if so its path. It answers from memory. */
bool sp_recorder_find(sp_recorder *recorder, const char *name, char path[SP_RECORDING_PATH_BYTES]);

/* These functions as the table that rooms call. `recorder` may be NULL. */
sp_recorder_ops sp_recorder_ops_of(sp_recorder *recorder);
