/* Makes a public copy of a private recording. */
#pragma once

#include "server/recorder/recording_dir.h"

/* Gives the name of the copy in the folder. One that is there already is not made again. */
bool sp_replay_publish(const sp_replay *replay, const sp_recording_dir *folder,
                       sp_recording_file_name *name, sp_error *error);
