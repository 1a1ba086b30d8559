/* The chunk that says whom each team is credited to in the result, and who steered it. */
#pragma once

#include "server/replay/byte_buffer.h"
#include "server/replay/replay.h"

sp_replay_credits sp_replay_credits_of(const spate_Result *result);

void sp_replay_credits_write(sp_byte_buffer *body, const sp_replay_credits *credits);
bool sp_replay_credits_read(sp_bytes body, int teams, sp_replay_credits *credits);
