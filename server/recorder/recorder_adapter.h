/* Joins the lobby to the recorder, which may not know each other. */
#pragma once

#include "server/replay/recorder_ops.h"

/* `recorder` may be NULL. */
sp_recorder_ops sp_recorder_ops_of(sp_recorder *recorder);
