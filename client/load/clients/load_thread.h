/* A thread that runs some of the clients on a loop of its own, and watches its own lag.
 *
 * It should wake every 10 ms. How late it is for each of those beats bounds how late it can be to
 * send an input or to see a frame, whatever the cause: too many sockets, a busy machine, SIGSTOP.
 */
#pragma once

#include "client/load/clients/run_state.h"

typedef struct sp_squad sp_squad;

/* Takes every `stride`th client from `first` to before `end`; they must be of one kind.
 * Returns NULL if the system has no memory or descriptors for it. */
sp_squad *sp_squad_create(sp_commons *commons, int first, int end, int stride);

/* `commons->origin` must be set by now. */
bool sp_squad_start(sp_squad *squad);

/* Waits for its clients to finish, adds what it measured to `tally`, and frees it. Returns the
 * longest that it was ever late. */
sp_time sp_squad_finish(sp_squad *squad, sp_tally *tally);
