/* Takes a live match's frames to a channel. */
#pragma once

#include "server/live/live_match.h"
#include "server/viewer/channel.h"

/* Publishes all that the match has queued, and then tells it what the subscribers want next. */
void sp_relay_frames(sp_live_match *live, sp_channel *channel, sp_shedding shedding);
