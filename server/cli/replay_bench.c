#include "server/bench/replay_bench.h"

#include "server/cli/cli.h"
#include "server/cli/match_options.h"
#include "server/runtime/clock.h"
#include "server/runtime/task_pool.h"

typedef struct {
    sp_time length;
    bool arena, json;
} options;

static const sp_option OPTIONS[] = {
    SP_OPTION(SECONDS, "seconds", "SECONDS", options, length, "the length of the long match",
              .default_value = "1800", .min = SP_SECOND, .max = 7200 * SP_SECOND),
    SP_OPTION(FLAG, "arena", NULL, options, arena,
              "measure only a minute of the arena workload, or less with --seconds; it plays back "
              "on several threads, as a server does, and times are by the clock"),
    SP_JSON_OPTION(options),
    {0},
};

static void print_text(const char *name, const sp_replay_figures *found) {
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

static json_t *as_json(const sp_replay_figures *found) {
    return json_pack("{sf sf sf sf sf sf sf sf}", "seconds", found->seconds, "kb_per_minute",
                     found->kilobytes_a_minute, "max_kb_per_minute", found->worst_minute_kilobytes,
                     "record_us_per_tick", found->tick_us, "prepare_ms", found->open_ms,
                     "mean_seek_ms", found->mean_seek_ms, "max_seek_ms", found->worst_seek_ms,
                     "verify_speed", found->verify_speed);
}

static bool run(sp_setup setup, const options *chosen, sp_error *error) {
    uint32_t ticks = (uint32_t)(chosen->length * setup.rules.tick_rate / SP_SECOND);
    sp_replay_figures standard;
    sp_replay_figures endless;
    if (!sp_replay_bench_run(&setup, ticks, NULL, sp_clock_thread_time, &standard, error))
        return false;
    if (!chosen->json) print_text("standard", &standard);
    setup.rules.time_limit = (int)(chosen->length / SP_SECOND) + 1;
    setup.rules.advantage = -100;
    if (!sp_replay_bench_run(&setup, ticks, NULL, sp_clock_thread_time, &endless, error))
        return false;
    if (chosen->json)
        sp_cli_print_json(
            json_pack("{so so}", "standard", as_json(&standard), "long", as_json(&endless)));
    else
        print_text("long", &endless);
    return true;
}

static bool run_arena(sp_setup setup, const options *chosen, sp_error *error) {
    setup.arena = (sp_arena_setup){.on = true, .starters = sp_team_set_all(setup.layout->teams)};
    setup.rules.respawn = 1;
    setup.rules.advantage = 0;
    sp_time length = sp_min64(chosen->length, 60 * SP_SECOND);
    sp_replay_figures found;
    sp_task_pool *pool = sp_task_pool_create(sp_task_pool_size_for(setup.layout->map));
    if (!pool) return sp_fail(error, "could not start threads.");
    bool done = sp_replay_bench_run(&setup, (uint32_t)(length * setup.rules.tick_rate / SP_SECOND),
                                    sp_task_pool_parallel(pool), sp_clock_now, &found, error);
    sp_task_pool_destroy(pool);
    if (!done) return false;
    if (chosen->json)
        sp_cli_print_json(json_pack("{so}", "arena", as_json(&found)));
    else
        print_text("arena", &found);
    return true;
}

int sp_replay_bench_main(char **arguments) {
    options chosen = {0};
    sp_cli_read(arguments, SP_GROUPS({"Options", OPTIONS, &chosen}), NULL, "replay bench [OPTIONS]",
                "Records the standard workload, seeks in it and verifies it, in the processor\n"
                "time of one thread. Then it does the same for a long match, which lasts because\n"
                "its advantage favours the loser. Allow a few minutes.");
    sp_match_options match =
        sp_match_options_for(sp_workload_named(chosen.arena ? "million" : "standard"));
    if (chosen.arena) match.teams = 200;
    sp_error error;
    bool done = sp_match_options_build(&match, INT32_MAX, &error) &&
                (chosen.arena ? run_arena : run)(sp_match_options_setup(&match), &chosen, &error);
    sp_match_options_destroy(&match);
    return done ? SP_EXIT_DONE : sp_cli_fail(SP_EXIT_FAILED, &error);
}
