/* A match in play, shared by five kinds of thread, none of which ever waits for another:
 *
 *   the lobby    steers it, says what the viewers want, and takes its messages
 *   the builder  prepares it, once
 *   the ticker   plays it
 *   the encoder  encodes the frames that the ticker has copied
 *   workers      solve its fields
 *
 * It has no threads or clock of its own, so a test can play every part in turn. It lives until its
 * last reference is released. */
#pragma once

#include "server/engine/match/tick_input.h"
#include "server/live/cost.h"
#include "server/live/field_cache.h"
#include "server/live/frame_pipeline.h"
#include "server/replay/replay.h"

typedef struct sp_live_match sp_live_match;

typedef enum {
    SP_SOURCE_STILL, /* nothing has changed */
    SP_SOURCE_MOVED,
    SP_SOURCE_BUSY,   /* the match is not fit to be shown yet */
    SP_SOURCE_ENDED,  /* its last frame is still shown */
    SP_SOURCE_FAILED, /* it has ended, and is not fit to be shown */
} sp_source_status;

/* Plays a match whose course is known already, in place of inputs and workers. It may take its
 * time, so it shares no ticker with matches in play. Its functions get the config's context. */
typedef struct {
    bool urgent; /* it follows a match in play, and so must not queue behind a replay's seek */
    /* For the builder. The match stays the source's, to be freed in `on_end`. */
    sp_match *(*open)(void *context, sp_error *error);
    sp_source_status (*advance)(void *context, bool paused, const sp_parallel *parallel);
} sp_match_source;

typedef struct {
    const sp_match_source *source; /* NULL for a match played now; else no setup is needed */
    sp_metrics *metrics;           /* may be NULL */
    const sp_map *map;             /* must outlive the match */
    int teams, max_leaves;
    bool reserved;  /* the operator chose its settings, so it goes before other costly matches */
    sp_setup setup; /* with no layout, the builder makes one */
    sp_replay *resumes; /* may be NULL; it goes on from the end of this, which must outlive it */
    /* May be NULL. Called by the builder before the first tick, and then by the ticker after each,
     * when it must not wait. */
    void (*on_tick)(void *context, const sp_match *match);
    void (*on_end)(void *context); /* may be NULL; called once, by whoever frees the match */
    void *context;
} sp_live_config;

typedef enum { SP_LIVE_PREPARING, SP_LIVE_READY, SP_LIVE_OVER, SP_LIVE_FAILED } sp_live_state;

/* Quick: the work is in `sp_live_prepare`. The match starts paused. NULL when memory runs out. */
sp_live_match *sp_live_create(const sp_live_config *config);
sp_live_match *sp_live_retain(sp_live_match *live);
void sp_live_release(sp_live_match *live);

/* For any thread. Once it is OVER or FAILED it stays so, and other threads release it. */
sp_live_state sp_live_state_of(const sp_live_match *live);
const sp_match_source *sp_live_source(const sp_live_match *live);
const sp_live_config *sp_live_config_of(const sp_live_match *live); /* read `setup` once READY */
bool sp_live_is_stopping(const sp_live_match *live);
bool sp_live_is_slowed(const sp_live_match *live); /* it has lately failed to keep its tick rate */
sp_cost sp_live_cost(const sp_live_match *live);   /* if it has a source, only once READY */
/* Its frames up to this tick are in the queue. With a source, it starts as SP_NOTHING_SHOWN. */
uint32_t sp_live_shown_tick(const sp_live_match *live);
sp_encoder_strain sp_live_encoder_strain(const sp_live_match *live);
bool sp_live_has_fast_rate(const sp_live_match *live); /* that differs from its slow one */
int sp_live_tick_rate(const sp_live_match *live);      /* once READY */
sp_layout *sp_live_layout(const sp_live_match *live);  /* once READY */

/* For the lobby. A newer input replaces one that no tick has taken yet. */
void sp_live_seat(sp_live_match *live, int team, int controller);
void sp_live_steer(sp_live_match *live, int team, uint32_t sequence, sp_point target);
void sp_live_fire(sp_live_match *live, int team, sp_power power);
void sp_live_ask(sp_live_match *live, int team, sp_arena_request request); /* as `sp_arena_ask` */
void sp_live_pause(sp_live_match *live, bool paused);
void sp_live_demand(sp_live_match *live, const sp_demand *demand);
/* It is OVER once its last frame is queued. If it is not built yet, building stops, and it has
 * FAILED. */
void sp_live_stop(sp_live_match *live);
/* Whether it has queued a message or changed its state since the last call. */
bool sp_live_take_news(sp_live_match *live);
sp_coded_frame *sp_live_receive(sp_live_match *live);  /* or NULL; the caller destroys it */
sp_team_set sp_live_living(const sp_live_match *live); /* the teams that have particles */
/* The same, and those that will come back under the rule `respawn`. Not for one with a source. */
sp_team_set sp_live_contenders(const sp_live_match *live);
const sp_match *sp_live_get_match(const sp_live_match *live); /* once OVER */
const char *sp_live_failure(const sp_live_match *live);       /* once FAILED */

/* For the builder. */
void sp_live_prepare(sp_live_match *live);

/* For the ticker, at the tick rate. Allocates nothing, and says whom to wake. */
typedef struct {
    bool lobby, encoder, workers;
} sp_wake;
sp_wake sp_live_tick(sp_live_match *live, const sp_parallel *parallel);
void sp_live_set_slowed(sp_live_match *live, bool slowed);

/* For the encoder, once READY. After true there may be more to do, and the lobby has news. */
bool sp_live_encode(sp_live_match *live, const sp_parallel *parallel);

/* For workers, once READY, each with its own cache. After true there may be more to do. */
bool sp_live_solve(sp_live_match *live, sp_field_cache *cache);
bool sp_live_solve_team(sp_live_match *live, int team, sp_field_cache *cache);
