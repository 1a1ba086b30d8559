/* Every atomic here is sequentially consistent. */
#include "server/live/delayed_source.h"

#include "common/base/queue.h"
#include "server/replay/resume.h"

#include <stdlib.h>

struct sp_delayed_source {
    atomic_int references;
    int ticks;
    sp_replay *resumes;
    sp_queue inputs; /* made by the leader's builder */
    sp_setup setup;  /* written by the leader's builder; holds the layout */
    bool broken;     /* the leader's: an input did not fit */
    atomic_uint allowed;
    atomic_bool closed;

    /* The follower's. */
    sp_match *match;
    sp_layout *own_layout; /* if it was resumed */
    void (*on_end)(void *context);
    void *context;
};

sp_delayed_source *sp_delayed_source_create(int ticks, sp_replay *resumes) {
    sp_delayed_source *source = calloc(1, sizeof *source);
    if (!source) return NULL;
    source->references = 1;
    source->ticks = ticks;
    source->resumes = resumes;
    return source;
}

sp_delayed_source *sp_delayed_source_retain(sp_delayed_source *source) {
    if (source) source->references++;
    return source;
}

void sp_delayed_source_release(sp_delayed_source *source) {
    if (!source || --source->references > 0) return;
    sp_layout_release(source->setup.layout);
    sp_queue_destroy(&source->inputs);
    free(source);
}

void sp_delayed_source_write(sp_delayed_source *source, const sp_match *match) {
    size_t size = sp_tick_input_size(match->world->teams);
    if (!source->setup.layout) {
        source->broken = !sp_queue_create(&source->inputs, (size_t)source->ticks * size);
        source->setup = match->world->setup;
        sp_layout_retain(source->setup.layout);
        return;
    }
    sp_tick_input input;
    sp_tick_input_of(&input, match->world);
    source->broken = source->broken || !sp_queue_write(&source->inputs, &input, size);
}

void sp_delayed_source_allow(sp_delayed_source *source, uint32_t tick, bool last) {
    source->allowed = tick;
    source->closed = last;
}

static sp_match *open_follower(void *context, sp_error *error) {
    sp_delayed_source *source = context;
    if (!source->resumes) return source->match = sp_match_create(&source->setup, error);
    source->match = sp_resume_match(source->resumes, INT32_MAX, error); /* the leader's fitted */
    if (source->match) source->own_layout = source->match->world->setup.layout;
    return source->match;
}

/* It plays a tick at a time, for an even pace, and two while it is over half a second behind. */
static sp_source_status follow(void *context, bool paused, const sp_parallel *parallel) {
    sp_delayed_source *source = context;
    (void)paused;
    sp_world *world = source->match->world;
    int tick_rate = world->setup.rules.tick_rate;
    bool closed = source->closed; /* read first: `allowed` is then final */
    int behind = (int)(source->allowed - world->tick);
    int played = 0;
    sp_tick_input input;
    for (; played < sp_min(behind, 1 + (behind > tick_rate / 2)) &&
           sp_queue_read(&source->inputs, &input, sp_tick_input_size(world->teams));
         played++)
        sp_tick_input_play(&input, world, parallel);
    if (played) return SP_SOURCE_MOVED;
    return closed ? SP_SOURCE_ENDED : SP_SOURCE_STILL;
}

static void close_follower(void *context) {
    sp_delayed_source *source = context;
    sp_match_destroy(source->match);
    sp_layout_release(source->own_layout);
    source->on_end(source->context);
    sp_delayed_source_release(source);
}

sp_live_match *sp_delayed_source_follow(sp_delayed_source *source, void (*on_end)(void *context),
                                        void *context) {
    static const sp_match_source FOLLOWER = {
        .urgent = true, .open = open_follower, .advance = follow};
    source->on_end = on_end;
    source->context = context;
    sp_live_match *live = sp_live_create(
        &(sp_live_config){.source = &FOLLOWER, .on_end = close_follower, .context = source});
    if (live) sp_delayed_source_retain(source);
    return live;
}
