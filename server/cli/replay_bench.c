/* `spate replay bench`: what replays of the standard workload cost. */
#include "common/text/text.h"
#include "server/bench/bench.h"
#include "server/cli/match_options.h"
#include "server/cli/replay.h"
#include "server/engine/world/checkpoint.h"
#include "server/replay/writer.h"
#include "server/runtime/clock.h"

#include <string.h>

typedef struct {
    sp_time length;
    bool json;
} options;

static const sp_option OPTIONS[] = {
    {.name = "seconds",
     .kind = SP_OPTION_SECONDS,
     .offset = offsetof(options, length),
     .value_name = "SECONDS",
     .default_value = "1800",
     .min = SP_SECOND,
     .max = 7200 * SP_SECOND,
     .help = "the length of the long match"},
    SP_JSON_OPTION(options),
    {0},
};

typedef struct {
    double seconds; /* of play */
    double kilobytes_a_minute, worst_minute_kilobytes;
    double tick_us; /* that recording adds to the tick's thread */
    double open_ms, mean_seek_ms, worst_seek_ms;
    double verify_speed; /* times real time */
} figures;

static double ms_since(sp_time start) {
    return (double)(sp_clock_thread_time() - start) / SP_MILLISECOND;
}

static sp_replay *record(const sp_setup *setup, uint32_t ticks, figures *found, sp_error *error) {
    int chaser = 0;
    while (strcmp(SP_BOT_NAMES[chaser], "chaser") != 0)
        chaser++;
    sp_lockstep game;
    if (!sp_lockstep_create(&game, setup, chaser, error)) return NULL;
    const sp_world *world = game.match->world;
    sp_writer writer;
    bool going = sp_writer_create(&writer, world, &(sp_replay_label){0});
    size_t minute_start = 0;
    while (going && world->outcome.ending == SP_PLAYING && world->tick < ticks) {
        sp_lockstep_tick(&game);
        sp_time start = sp_clock_thread_time();
        sp_recorded_tick note = sp_recorded_tick_of(world);
        if (sp_checkpoint_due(world->tick)) sp_checkpoint_save(world, writer.state);
        found->tick_us += 1000 * ms_since(start);
        sp_writer_tick(&writer, &note);
        if (world->tick % (setup->rules.tick_rate / 2) == 0) sp_writer_flush(&writer); /* as live */
        if (sp_checkpoint_due(world->tick)) sp_writer_checkpoint(&writer);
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
    sp_error_set(error, "out of memory.");
    return NULL;
}

/* The slowest seeks are to the tick before a checkpoint. This makes every one of them, backwards.
 */
static bool seek_everywhere(const sp_replay *replay, sp_replay_player *player, figures *found) {
    int count = 0;
    for (int64_t tick = replay->ticks; tick >= 0; tick -= tick % SP_CHECKPOINT_TICKS + 1) {
        sp_time start = sp_clock_thread_time();
        if (!sp_replay_player_go(player, (uint32_t)tick)) return false;
        double ms = ms_since(start);
        if (ms > found->worst_seek_ms) found->worst_seek_ms = ms;
        found->mean_seek_ms += (ms - found->mean_seek_ms) / ++count;
    }
    return true;
}

static bool measure(const sp_setup *setup, uint32_t ticks, figures *found, sp_error *error) {
    *found = (figures){0};
    sp_replay *replay = record(setup, ticks, found, error);
    sp_time start = sp_clock_thread_time();
    sp_replay_player *player = replay ? sp_replay_player_create(replay, INT32_MAX, error) : NULL;
    found->open_ms = ms_since(start);
    bool done = player && seek_everywhere(replay, player, found);
    start = sp_clock_thread_time();
    done = done && sp_replay_player_verify(player);
    found->verify_speed = 1000 * found->seconds / ms_since(start);
    if (player && !done) *error = *sp_replay_player_failure(player);
    sp_replay_player_destroy(player);
    sp_replay_release(replay);
    return done;
}

static void print_text(const char *name, const figures *found) {
    printf("%s: %.0f s of play\n", name, found->seconds);
    printf("  size    %6.0f KB a minute; %.0f in the largest minute\n", found->kilobytes_a_minute,
           found->worst_minute_kilobytes);
    printf("  record  %6.0f microseconds more for each tick\n", found->tick_us);
    printf("  seek    %6.0f ms at worst; %.0f on average to the tick before a checkpoint\n",
           found->worst_seek_ms, found->mean_seek_ms);
    printf("  verify  %6.1f times real time, after %.0f ms to prepare\n", found->verify_speed,
           found->open_ms);
    fflush(stdout);
}

static json_t *as_json(const figures *found) {
    return json_pack("{sf sf sf sf sf sf sf sf}", "seconds", found->seconds, "kb_per_minute",
                     found->kilobytes_a_minute, "max_kb_per_minute", found->worst_minute_kilobytes,
                     "record_us_per_tick", found->tick_us, "prepare_ms", found->open_ms,
                     "mean_seek_ms", found->mean_seek_ms, "max_seek_ms", found->worst_seek_ms,
                     "verify_speed", found->verify_speed);
}

static bool run(sp_setup setup, const options *chosen, sp_error *error) {
    uint32_t ticks = (uint32_t)(chosen->length * setup.rules.tick_rate / SP_SECOND);
    figures standard;
    figures endless;
    if (!measure(&setup, ticks, &standard, error)) return false;
    if (!chosen->json) print_text("standard", &standard);
    setup.rules.time_limit = (int)(chosen->length / SP_SECOND) + 1;
    setup.rules.advantage = -100;
    if (!measure(&setup, ticks, &endless, error)) return false;
    if (chosen->json)
        sp_cli_print_json(
            json_pack("{so so}", "standard", as_json(&standard), "long", as_json(&endless)));
    else
        print_text("long", &endless);
    return true;
}

int sp_replay_bench_main(char **arguments) {
    options chosen = {0};
    const sp_option_group groups[] = {{"Options", OPTIONS, &chosen}, {0}};
    sp_command_line line = {
        "replay bench [OPTIONS]",
        "Records the standard workload, seeks in it and verifies it, in the processor\n"
        "time of one thread. Then it does the same for a long match, which lasts because\n"
        "its advantage favours the loser. Allow a few minutes.",
        groups, NULL};
    int status;
    if (!sp_cli_parse(&line, arguments, &status)) return status;
    const sp_workload *workload = SP_WORKLOADS;
    while (strcmp(workload->name, "standard") != 0)
        workload++;
    sp_match_options match = {.map_name = workload->map,
                              .teams = workload->teams,
                              .seed = 1,
                              .rules = sp_rules_default()};
    match.rules.particles = workload->particles;
    sp_error error;
    bool done = sp_match_options_build(&match, INT32_MAX, &error) &&
                run(sp_match_options_setup(&match), &chosen, &error);
    sp_match_options_destroy(&match);
    return done ? SP_EXIT_DONE : sp_cli_fail(SP_EXIT_FAILED, &error);
}
