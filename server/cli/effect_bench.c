#include "server/bench/effect_bench.h"

#include "common/text/text.h"
#include "server/cli/cli.h"
#include "server/runtime/clock.h"

typedef struct {
    int particles, frames;
    bool json;
} options;

static const sp_option OPTIONS[] = {
    SP_OPTION(NUMBER, "particles", "N", options, particles, "how many to update",
              .default_value = "200,000", .min = 1, .max = SP_EFFECT_MAX_NUMBER),
    SP_OPTION(NUMBER, "frames", "N", options, frames, "how many 60 Hz frames to time",
              .default_value = "600", .min = 1, .max = 3600),
    SP_JSON_OPTION(options),
    {0},
};

static void print_text(const sp_effect_figures *found) {
    printf("Processor time of one thread.\nUpdating %s particles:\n",
           sp_grouped(found->alive).text);
    printf("  structure of arrays, SIMD  %6.2f ms, %4.1f%% of a 60 Hz frame\n", found->update_ms,
           found->update_ms * SP_BENCH_FRAME_RATE / 10);
    printf("  array of structs, scalar   %6.2f ms, %4.1f%%\n", found->baseline_ms,
           found->baseline_ms * SP_BENCH_FRAME_RATE / 10);
    printf("Colliding %s particles with %d segments:\n", sp_grouped(SP_BENCH_PATHS).text,
           SP_BENCH_WALLS);
    printf("  quadtree     %6.2f tests a particle (%d at worst), %4.0f ns, %d hits\n", found->tests,
           found->max_tests, found->tree_ns, found->hits);
    printf("  brute force  %6d tests a particle, %4.0f ns, %d hits\n", SP_BENCH_WALLS,
           found->brute_ns, found->brute_hits);
}

int sp_effect_bench_main(char **arguments) {
    options chosen = {0};
    sp_cli_read(arguments, SP_GROUPS({"Options", OPTIONS, &chosen}), NULL, "effect bench [OPTIONS]",
                "Times the particle update and the wall collider on one thread. The\n"
                "baselines are a scalar array of structs, and testing every segment.");
    sp_effect_figures found;
    if (!sp_effect_bench_run(chosen.particles, chosen.frames, sp_clock_thread_time, &found))
        return sp_cli_fail(SP_EXIT_FAILED, &(sp_error){"out of memory."});
    if (chosen.json)
        sp_cli_print_json(json_pack(
            "{si si sf sf si sf si sf sf si si}", "particles", found.alive, "baseline_particles",
            found.baseline_alive, "update_ms", found.update_ms, "baseline_update_ms",
            found.baseline_ms, "segments", SP_BENCH_WALLS, "tests_per_particle", found.tests,
            "most_tests", found.max_tests, "collide_ns", found.tree_ns, "baseline_collide_ns",
            found.brute_ns, "hits", found.hits, "baseline_hits", found.brute_hits));
    else
        print_text(&found);
    return SP_EXIT_DONE;
}
