#include "server/bench/replay_bench.h"

#include "server/engine/match/lockstep.h"
#include "server/engine/world/checkpoint.h"
#include "server/replay/index.h"
#include "server/replay/replay_player.h"
#include "server/replay/writer.h"

static double to_ms(sp_time time) {
    return (double)time / SP_MILLISECOND;
}

static sp_replay *record(const sp_setup *setup, uint32_t ticks, sp_time (*now)(void),
                         sp_replay_figures *found, sp_error *error) {
    sp_lockstep game;
    if (!sp_lockstep_create(&game, setup, SP_BOT_CHASER, error)) return NULL;
    const sp_world *world = game.match->world;
    sp_writer writer;
    bool going = sp_writer_create(&writer, world, &(sp_replay_label){0});
    size_t minute_start = 0;
    while (going && world->result.ending == SP_PLAYING && world->tick < ticks) {
        sp_lockstep_tick(&game);
        sp_time start = now();
        sp_recorded_tick recorded;
        sp_recorded_tick_of(&recorded, world);
        bool due = sp_checkpoint_due(&writer, world->tick);
        if (due) sp_checkpoint_save(world, writer.state);
        found->tick_us += 1000 * to_ms(now() - start);
        sp_writer_tick(&writer, &recorded);
        if (world->tick % (setup->rules.tick_rate / 2) == 0) sp_writer_flush(&writer); /* as live */
        if (due) sp_writer_checkpoint(&writer);
        double minute = (double)(writer.output.size - minute_start) / 1000;
        if (minute > found->worst_minute_kilobytes) found->worst_minute_kilobytes = minute;
        if (world->tick % (60 * setup->rules.tick_rate) == 0) minute_start = writer.output.size;
    }
    if (going) sp_writer_finish(&writer, sp_replay_result_of(world));
    found->tick_us /= world->tick;
    found->seconds = (double)world->tick / setup->rules.tick_rate;
    found->kilobytes_a_minute = (double)writer.output.size / 1000 * 60 / found->seconds;
    sp_byte_buffer file = writer.output;
    writer.output = (sp_byte_buffer){0};
    sp_writer_destroy(&writer);
    sp_lockstep_destroy(&game);
    if (going && !file.failed) return sp_replay_open(file.bytes, file.size, error);
    sp_byte_buffer_destroy(&file);
    return sp_out_of_memory(error);
}

/* The slowest seeks are to the tick before a checkpoint. This makes them all, backwards. */
static bool seek_everywhere(const sp_replay *replay, sp_replay_player *player, sp_time (*now)(void),
                            sp_replay_figures *found) {
    int count = 0;
    const sp_index_entries *checkpoints = &replay->index->checkpoints;
    for (int next = checkpoints->count; next > 0; next--) {
        uint32_t tick = next == checkpoints->count ? replay->ticks
                                                   : sp_index_entry_at(checkpoints, next)->tick - 1;
        sp_time start = now();
        if (!sp_replay_player_go(player, tick)) return false;
        double ms = to_ms(now() - start);
        if (ms > found->worst_seek_ms) found->worst_seek_ms = ms;
        found->mean_seek_ms += (ms - found->mean_seek_ms) / ++count;
    }
    return true;
}

bool sp_replay_bench_run(const sp_setup *setup, uint32_t ticks, const sp_parallel *parallel,
                         sp_time (*now)(void), sp_replay_figures *found, sp_error *error) {
    *found = (sp_replay_figures){0};
    sp_replay *replay = record(setup, ticks, now, found, error);
    sp_time start = now();
    sp_replay_player *player = replay ? sp_replay_player_create(replay, INT32_MAX, error) : NULL;
    found->open_ms = to_ms(now() - start);
    if (player) sp_replay_player_use(player, parallel);
    bool done = player && seek_everywhere(replay, player, now, found);
    start = now();
    done = done && sp_replay_player_verify(player);
    found->verify_speed = 1000 * found->seconds / to_ms(now() - start);
    if (player && !done) *error = *sp_replay_player_failure(player);
    sp_replay_player_destroy(player);
    sp_replay_release(replay);
    return done;
}
