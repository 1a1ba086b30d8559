/* A filter between two channels: it subscribes to the one that shows the present, and publishes the
 * same on its own some seconds later. Each match is played a second time for that channel, so
 * nothing that its subscribers can ask for is newer than the delay allows. */
#pragma once

#include "server/live/delayed_source.h"
#include "server/room/registry.h"
#include "server/room/upload.h"

typedef struct sp_spectator_delay sp_spectator_delay;

typedef struct {
    sp_channel *present;
    const sp_game_context *game;
    /* Called once for each match that ended, when its end has been shown or never will be. */
    void (*on_match_shown)(void *context, sp_match_tap tap);
    void *context;
} sp_spectator_delay_config;

/* Returns NULL when memory runs out. */
sp_spectator_delay *sp_spectator_delay_create(const sp_spectator_delay_config *config);
void sp_spectator_delay_destroy(
    sp_spectator_delay *delay); /* its channel must have no subscribers */

sp_channel *sp_spectator_delay_channel(const sp_spectator_delay *delay);

/* Between matches. What is queued already keeps its time. */
void sp_spectator_delay_set(sp_spectator_delay *delay, int seconds);

/* The seconds until what happens now is shown. Just after the delay was cut, that is more. */
int sp_spectator_delay_longest_wait(const sp_spectator_delay *delay);
/* How many matches spectators have yet to see the end of. It accepts NULL. */
int sp_spectator_delay_backlog(const sp_spectator_delay *delay);

/* A match starts, and writes to `source`. Its map lies in `upload`. Either may be NULL. */
void sp_spectator_delay_begin_match(sp_spectator_delay *delay, sp_delayed_source *source,
                                    sp_upload *upload);
void sp_spectator_delay_end_match(sp_spectator_delay *delay, sp_live_match *live, sp_match_tap tap);

/* Notes how far `live`, which may be NULL, has come, and publishes what is due.
 * Returns false once the delay is 0 and the channel has caught up. */
bool sp_spectator_delay_update(sp_spectator_delay *delay, sp_live_match *live,
                               sp_shedding shedding);

/* Whether an update has anything to publish. */
bool sp_spectator_delay_take_news(sp_spectator_delay *delay);

/* Publishes the queued results at once, but for the one that the present still shows. */
void sp_spectator_delay_flush_results(sp_spectator_delay *delay);
