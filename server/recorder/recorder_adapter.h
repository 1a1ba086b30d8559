/* Gives the recorder as the table of functions that rooms call. */
#pragma once

#include "server/replay/recorder_ops.h"

/* `recorder` may be NULL. */
sp_recorder_ops sp_recorder_ops_of(sp_recorder *recorder);
