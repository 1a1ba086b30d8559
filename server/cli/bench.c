#include "server/bench/bench.h"

#include "common/text/text.h"
#include "server/cli/cli.h"
#include "server/cli/match_options.h"
#include "server/runtime/clock.h"
#include "server/runtime/task_pool.h"

typedef struct {
    int workload, ticks, simd;
    bool json;
} options;

static const char *const WORKLOAD_NAMES[] = {"small",   "standard", "million",
                                             "default", "all",      NULL};
enum { ALL_WORKLOADS = 4 };

static const sp_option OPTIONS[] = {
    SP_OPTION(CHOICE, "workload", "NAME", options, workload, "which to run", .default_value = "all",
              .choices = WORKLOAD_NAMES),
    SP_OPTION(NUMBER, "ticks", "N", options, ticks, "how much of each match to play",
              .default_value = "1,800", .min = 2, .max = 18000),
    SP_OPTION(CHOICE, "simd", "KIND", options, simd, "the step's instruction set",
              .default_value = "auto", .choices = SP_SIMD_NAMES),
    SP_JSON_OPTION(options),
    {0},
};

static sp_time thread_time(void *unused) {
    (void)unused;
    return sp_clock_thread_time();
}

static sp_time passed_time(void *unused) {
    (void)unused;
    return sp_clock_now();
}

static void print_text(const sp_workload *workload, const sp_figures *figures) {
    printf("%s: %s, %d teams, %s particles, %s leaves, %s ticks\n", workload->name, workload->map,
           workload->teams, sp_grouped(figures->particles).text, sp_grouped(figures->leaves).text,
           sp_grouped(figures->ticks).text);
    printf("  step      %7.2f ns a particle; %4.1f times as fast as a list of particles (%.2f)\n",
           figures->step_ns, figures->list_step_ns / figures->step_ns, figures->list_step_ns);
    printf("            %7.2f times as fast on two threads\n", figures->two_thread_speedup);
    if (figures->field_ms > 0)
        printf("  field     %7.2f ms a solve;    %4.1f times as fast as the flat grid (%.2f)\n",
               figures->field_ms, figures->flat_field_ms / figures->field_ms,
               figures->flat_field_ms);
    for (int i = 0; i < SP_PICTURE_LEVELS; i++)
        printf(
            "  detail %d  %7s bytes a frame, encoded in %.3f ms, decoded in %.3f; error %.1f%%\n",
            1 << i, sp_grouped((int64_t)figures->streams[i].bytes).text,
            figures->streams[i].encode_ms, figures->streams[i].decode_ms,
            100 * figures->streams[i].error);
    fflush(stdout);
}

static json_t *as_json(const sp_workload *workload, const sp_figures *figures) {
    json_t *details = json_array();
    for (int i = 0; i < SP_PICTURE_LEVELS; i++)
        json_array_append_new(details, json_pack("{si sf sf sf sf}", "detail", 1 << i,
                                                 "bytes_per_frame", figures->streams[i].bytes,
                                                 "encode_ms", figures->streams[i].encode_ms,
                                                 "decode_ms", figures->streams[i].decode_ms,
                                                 "error", figures->streams[i].error));
    return json_pack("{ss ss si si si si sf sf sf sf sf so}", "name", workload->name, "map",
                     workload->map, "teams", workload->teams, "particles", figures->particles,
                     "leaves", (int)figures->leaves, "ticks", (int)figures->ticks,
                     "step_ns_per_particle", figures->step_ns, "baseline_step_ns_per_particle",
                     figures->list_step_ns, "field_ms", figures->field_ms, "baseline_field_ms",
                     figures->flat_field_ms, "two_thread_speedup", figures->two_thread_speedup,
                     "details", details);
}

static bool measure(const sp_workload *workload, const options *chosen, sp_figures *figures,
                    sp_error *error) {
    sp_match_options match = sp_match_options_for(workload);
    match.simd = chosen->simd;
    bool done = sp_match_options_build(&match, INT32_MAX, error);
    sp_setup setup = sp_match_options_setup(&match);
    done = done && sp_bench_run(&setup, chosen->ticks, thread_time, figures, error);
    sp_task_pool *pool = done ? sp_task_pool_create(2) : NULL;
    done = done && (pool || sp_fail(error, "could not start a second thread.")) &&
           sp_bench_speedup(&setup, chosen->ticks, sp_task_pool_parallel(pool), passed_time,
                            &figures->two_thread_speedup, error);
    sp_task_pool_destroy(pool);
    sp_match_options_destroy(&match);
    return done;
}

int sp_bench_main(char **arguments) {
    options chosen = {0};
    sp_cli_read(arguments, SP_GROUPS({"Options", OPTIONS, &chosen}), NULL, "bench [OPTIONS]",
                "Times the step, the field and the snapshots on one thread. The baselines are a\n"
                "list of particles stepped one by one, and Dijkstra on the flat grid.");
    const char *simd = SP_SIMD_NAMES[sp_simd_resolve(chosen.simd)];
    if (!chosen.json) printf("Processor time of one thread, with the %s step.\n", simd);

    json_t *results = json_array();
    for (int i = 0; SP_WORKLOADS[i].name; i++) {
        if (chosen.workload != i && chosen.workload != ALL_WORKLOADS) continue;
        sp_figures figures;
        sp_error error;
        if (!measure(&SP_WORKLOADS[i], &chosen, &figures, &error)) {
            json_decref(results);
            return sp_cli_fail(SP_EXIT_FAILED, &error);
        }
        json_array_append_new(results, as_json(&SP_WORKLOADS[i], &figures));
        if (!chosen.json) print_text(&SP_WORKLOADS[i], &figures);
    }
    if (chosen.json) sp_cli_print_json(json_pack("{ss sO}", "simd", simd, "workloads", results));
    json_decref(results);
    return SP_EXIT_DONE;
}
