/* Names a recording's file, and tells from a file's name, mode and content who owns it, whether it
 * is private, and whether it may be deleted. Any thread may call these. */
#pragma once

#include "server/recorder/recorder.h"

#include <sys/stat.h>

#define SP_PRIVATE_PREFIX "private-"

enum { SP_MAX_NAMESAKES = 1000 };

typedef struct {
    char text[SP_RECORDING_NAME_BYTES];
} sp_recording_file_name;

/* `number` counts from 1, and tells apart those of one room and one second. */
sp_recording_file_name sp_recording_file_name_of(const sp_replay_label *label, int number);

/* Whether the name starts and ends as those that the recorder gives. */
bool sp_recording_file_has_dated_name(const char *name);

/* The owner that an open file names, or 0. It reads only a few bytes, and checks no checksum. */
uint32_t sp_recording_file_owner(int file);

typedef struct {
    bool is_private;
    /* The recorder made it under this name; it is unchanged, writable and not linked. */
    bool is_untouched;
} sp_recording_facts;

/* Reads a file that was just opened, and is called `name`. Returns NULL if it is no replay.
 * `creation_mask` is the process's umask. */
sp_replay *sp_recording_file_read(int file, const char *name, mode_t creation_mask,
                                  sp_recording_facts *facts);
