/* Every atomic here is sequentially consistent. */
#include "server/live/delayed_source.h"

#include <stdlib.h>

struct sp_delayed_source {
    atomic_int references;
    sp_queue records;
    sp_setup setup; /* written by the leader's builder; holds the arena */
    bool broken;    /* the leader's: a record did not fit */
    atomic_uint allowed;
    atomic_bool closed;

    /* The follower's. */
    sp_match *match;
    sp_solver *solver;
    sp_field field;
    int idle_ticks;
    void (*on_end)(void *context);
    void *context;
};

sp_delayed_source *sp_delayed_source_create(int ticks) {
    sp_delayed_source *feed = calloc(1, sizeof *feed);
    if (!feed) return NULL;
    feed->references = 1;
    if (sp_queue_create(&feed->records, (size_t)ticks * sizeof(sp_tick_input))) return feed;
    free(feed);
    return NULL;
}

sp_delayed_source *sp_delayed_source_retain(sp_delayed_source *feed) {
    if (feed) feed->references++;
    return feed;
}

void sp_delayed_source_release(sp_delayed_source *feed) {
    if (!feed || --feed->references > 0) return;
    sp_arena_release(feed->setup.arena);
    sp_queue_destroy(&feed->records);
    free(feed);
}

void sp_delayed_source_write(sp_delayed_source *feed, const sp_match *match) {
    if (match->world->tick == 0) {
        feed->setup = match->world->setup;
        sp_arena_retain(feed->setup.arena);
        return;
    }
    sp_tick_input record = sp_tick_input_of(match->world);
    feed->broken = feed->broken || !sp_queue_write(&feed->records, &record, sizeof record);
}

void sp_delayed_source_allow(sp_delayed_source *feed, uint32_t tick, bool last) {
    feed->allowed = tick;
    feed->closed = last;
}

static sp_match *open_follower(void *context, sp_error *error) {
    sp_delayed_source *feed = context;
    const sp_quadtree *tree = &feed->setup.arena->tree;
    feed->solver = sp_solver_create(tree);
    if (feed->solver && sp_field_create(&feed->field, tree))
        feed->match = sp_match_create(&feed->setup, error);
    else
        sp_error_set(error, "out of memory.");
    return feed->match;
}

/* It plays a tick at a time, for an even pace, and two while it is over half a second behind. */
static sp_source_status follow(void *context, bool paused) {
    sp_delayed_source *feed = context;
    (void)paused;
    sp_world *world = feed->match->world;
    int tick_rate = world->setup.rules.tick_rate;
    bool closed = feed->closed; /* read first: `allowed` is then final */
    int behind = (int)(feed->allowed - world->tick);
    int played = 0;
    sp_tick_input record;
    for (; played < sp_min(behind, 1 + (behind > tick_rate / 2)) &&
           sp_queue_read(&feed->records, &record, sizeof record);
         played++)
        sp_tick_input_play(&record, world, feed->solver, &feed->field);
    feed->idle_ticks = played || !closed ? 0 : feed->idle_ticks + 1;
    if (feed->idle_ticks > tick_rate / SP_FRAMES_PER_SECOND + 1) /* the last frame is out */
        return SP_SOURCE_ENDED;
    return played ? SP_SOURCE_MOVED : SP_SOURCE_STILL;
}

static void close_follower(void *context) {
    sp_delayed_source *feed = context;
    sp_match_destroy(feed->match);
    sp_field_destroy(&feed->field);
    sp_solver_destroy(feed->solver);
    feed->on_end(feed->context);
    sp_delayed_source_release(feed);
}

sp_live_match *sp_delayed_source_follow(sp_delayed_source *feed, void (*on_end)(void *context),
                                        void *context) {
    static const sp_match_source FOLLOWER = {
        .urgent = true, .open = open_follower, .advance = follow};
    feed->on_end = on_end;
    feed->context = context;
    sp_live_match *live = sp_live_create(
        &(sp_live_config){.source = &FOLLOWER, .on_end = close_follower, .context = feed});
    if (live) sp_delayed_source_retain(feed);
    return live;
}
