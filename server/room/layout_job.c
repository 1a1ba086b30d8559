/* Every atomic here is sequentially consistent. */
#include "server/room/layout_job.h"

#include <stdlib.h>

struct sp_layout_job {
    atomic_int references;
    const sp_map *map;
    sp_joins joins;
    int teams, max_leaves;
    atomic_bool done; /* publishes `layout` */
    sp_layout *layout;
};

void sp_layout_job_release(sp_layout_job *job) {
    if (!job || --job->references > 0) return;
    sp_layout_release(job->layout);
    free(job);
}

static bool is_wanted(void *context, sp_error *error) {
    const sp_layout_job *job = context;
    return job->references > 1 || sp_fail(error, "nobody needs it any more.");
}

static void build(void *argument) {
    sp_layout_job *job = argument;
    job->layout = sp_layout_create_while(job->map, job->joins, job->teams, job->max_leaves,
                                         is_wanted, job, &(sp_error){{0}});
    sp_map_count_user(job->map, -1);
    job->done = true;
    sp_layout_job_release(job);
}

sp_layout_job *sp_layout_job_start(const sp_settings *settings, const sp_game_context *game) {
    sp_layout_job *job = malloc(sizeof *job);
    if (!job) return NULL;
    *job = (sp_layout_job){.references = 2,
                           .map = &settings->map->map,
                           .joins = sp_rules_joins(&settings->rules),
                           .teams = settings->teams,
                           .max_leaves = game->config.limits.max_leaves};
    sp_map_count_user(job->map, 1);
    if (game->services.run_background_job)
        game->services.run_background_job(game->services.context, build, job);
    else
        build(job);
    return job; /* NOLINT(clang-analyzer-unix.Malloc): the caller's reference remains */
}

bool sp_layout_job_is_done(const sp_layout_job *job) {
    return job->done;
}

sp_layout *sp_layout_job_result(const sp_layout_job *job) {
    return job->layout;
}
