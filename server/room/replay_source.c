/* Every atomic here is sequentially consistent. */
#include "server/room/replay_source.h"

#include "common/text/text.h"

#include <stdlib.h>
#include <string.h>

#define NO_SEEK UINT32_MAX

/* A seek is done in slices of about this many cells stepped, so that replays share their thread.
 * A crowd's seek has no time to rest between slices, so each of those outlasts a tick. */
enum { CELLS_IN_A_SLICE = 8 << 20, MIN_CROWD_STEPS = 10 };

static sp_match *open_replay(void *context, sp_error *error) {
    sp_replay_source *source = context;
    if (!source->replay) source->replay = sp_replay_load(source->path, error);
    if (!source->replay) {
        size_t size = strlen(source->path); /* where the server keeps its files is its own affair */
        if (strncmp(error->text, source->path, size) == 0 && strlen(error->text) > size + 2)
            memmove(error->text, error->text + size + 2, strlen(error->text + size + 2) + 1);
        return NULL;
    }
    if (source->replay->map.width * source->replay->map.height > source->limits.max_cells) {
        sp_error_set(error, "its map is over the server's limit of %s cells. Download it instead.",
                     sp_grouped(source->limits.max_cells).text);
        return NULL;
    }
    source->player = sp_replay_player_create(source->replay, source->limits.max_leaves, error);
    return source->player ? sp_replay_player_match(source->player) : NULL;
}

static sp_source_status advance(void *context, bool paused, const sp_parallel *parallel) {
    sp_replay_source *source = context;
    const sp_replay *replay = source->replay;
    sp_match *match = sp_replay_player_match(source->player);
    uint32_t shown = match->world->tick;
    bool was_busy = source->state == SP_REPLAY_PLAYER_BUSY;
    uint32_t sought = atomic_exchange(&source->sought, NO_SEEK);
    if (sought != NO_SEEK) {
        source->position = (int64_t)sought * 100;
        match->perception.next_look = 0;
    } else if (!paused && !was_busy) {
        source->position += source->speed;
    }
    if (source->position > (int64_t)replay->ticks * 100)
        source->position = (int64_t)replay->ticks * 100;

    sp_replay_player_seek(source->player, (uint32_t)(source->position / 100));
    sp_replay_player_use(source->player, parallel);
    int steps = sp_clamp(CELLS_IN_A_SLICE / (replay->map.width * replay->map.height),
                         sp_replay_is_crowd(replay) ? MIN_CROWD_STEPS : 2, 100);
    source->state = sp_replay_player_work(source->player, steps);
    if (source->state != SP_REPLAY_PLAYER_ARRIVED)
        return source->state == SP_REPLAY_PLAYER_BUSY ? SP_SOURCE_BUSY : SP_SOURCE_FAILED;
    return was_busy || sought != NO_SEEK || match->world->tick != shown ? SP_SOURCE_MOVED
                                                                        : SP_SOURCE_STILL;
}

static void close_replay(void *context) {
    sp_replay_source *source = context;
    sp_replay_player_destroy(source->player);
    sp_replay_release(source->replay);
    free(source);
}

sp_live_match *sp_replay_source_start(sp_replay_source *source) {
    static const sp_match_source SOURCE = {.open = open_replay, .advance = advance};
    sp_live_match *live = sp_live_create(
        &(sp_live_config){.source = &SOURCE, .on_end = close_replay, .context = source});
    if (!live) close_replay(source);
    return live;
}

const char *sp_replay_source_failure(const sp_replay_source *source) {
    return source->state == SP_REPLAY_PLAYER_FAILED ? sp_replay_player_failure(source->player)->text
                                                    : NULL;
}

void sp_replay_source_seek(sp_replay_source *source, uint32_t tick) {
    source->sought = tick < NO_SEEK ? tick : NO_SEEK - 1;
}
