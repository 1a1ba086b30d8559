/* Spectators who wait their turn to be written to.
 *
 * A write costs the same whatever its size. So on a busy server everything for a spectator stays in
 * its outbox for a few frames, and then goes as one write. Turns are served a few at a time, so
 * that no player's input or frame waits behind ten thousand writes. */
#pragma once

#include "server/lobby/state.h"

/* How long this connection's packets stay in its outbox; 0 unless it is part of a crowd. */
sp_time sp_write_batcher_hold(const sp_connection *connection);

/* Gives it a turn, unless it has one. */
void sp_write_batcher_queue(sp_connection *connection);
void sp_write_batcher_forget(sp_connection *connection);

/* When the first turn is due, or SP_NEVER. */
sp_time sp_write_batcher_next_turn(const sp_lobby *lobby);

/* The connection whose turn it is, or NULL. It leaves the queue by taking that turn. */
sp_connection *sp_write_batcher_due(const sp_lobby *lobby);
