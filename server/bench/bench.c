#include "server/bench/bench.h"

#include "common/snapshot/reader.h"
#include "server/bench/flat_field.h"
#include "server/bench/particle_list.h"

#include <stdlib.h>

/* The baselines are too slow to play a whole match. So now and then they take over a copy of the
 * real one for a few ticks, and are timed on the same armies and goals. */
enum { BASELINE_SAMPLES = 12, BASELINE_TICKS = 10, ERROR_SAMPLES = 12 };

const sp_workload SP_WORKLOADS[] = {{"small", "pillars-320x240", 4, 12000},
                                    {"standard", "pillars-640x480", 4, 60000},
                                    {"million", "pillars-2560x1440", 8, 1000000},
                                    {"default", "confluence", 4, 0},
                                    {0}};

typedef struct {
    sp_time (*clock)(void *);
    sp_lockstep game;
    sp_whole_stream streams[SP_PICTURE_LEVELS];
    sp_snapshot_reader readers[SP_PICTURE_LEVELS];
    sp_flat_solver flat;
    uint32_t *distances;
    sp_heading *headings[SP_MAX_TEAMS];
    int particles;
    sp_costs baseline;
    int baseline_ticks, frames, error_samples;
    sp_stream_figures totals[SP_PICTURE_LEVELS];
} bench;

static sp_time now(const bench *run) {
    return run->clock(NULL);
}

static bool sample_baselines(bench *run) {
    const sp_world *world = run->game.match->world;
    for (int team = 0; team < world->teams; team++) {
        sp_leaf goal = world->setup.layout->tree.leaves[world->followed[team]];
        sp_time start = now(run);
        sp_flat_solver_run(&run->flat, (sp_point){goal.x, goal.y}, run->distances,
                           run->headings[team]);
        run->baseline.fields += now(run) - start;
        run->baseline.solves++;
    }
    sp_particle_list list;
    bool created = sp_particle_list_create(&list, world);
    sp_time start = now(run);
    for (int tick = 0; created && tick < BASELINE_TICKS; tick++)
        sp_particle_list_step(&list, run->headings);
    run->baseline.step += now(run) - start;
    run->baseline_ticks += BASELINE_TICKS;
    sp_particle_list_destroy(&list);
    return created;
}

/* A block stands for some number of its team's particles, and none of any other's. */
static double wrong_cells(const sp_board *board, const sp_picture *picture, int column, int row) {
    int detail = picture->detail;
    uint16_t block = picture->blocks[row * picture->stride + column];
    double shown = detail == 1 ? block != 0
                               : SP_DENSITY_FILL[sp_block_density(block)] * detail * detail / 64.0;
    int own = 0;
    int all = 0;
    for (int y = row * detail; y < sp_min((row + 1) * detail, board->height); y++) {
        for (int x = column * detail; x < (column + 1) * detail; x++) {
            all += sp_board_owner(board, x, y) != SP_EMPTY;
            own += sp_board_owner(board, x, y) == sp_block_team(block) + 1;
        }
    }
    return (shown > all ? shown : all) - (shown < own ? shown : own);
}

static void sample_errors(bench *run) {
    for (int stream = 0; stream < SP_PICTURE_LEVELS; stream++) {
        const sp_picture *picture = &run->readers[stream].picture;
        for (int row = 0; row < picture->height; row++)
            for (int column = 0; column < picture->width; column++)
                run->totals[stream].error +=
                    wrong_cells(&run->game.match->world->board, picture, column, row);
    }
    run->error_samples++;
}

static void decode_frame(bench *run, int stream, const sp_packet *packet) {
    const sp_board *board = &run->game.match->world->board;
    sp_snapshot_reader *reader = &run->readers[stream];
    spate_ServerMessage message;
    const spate_Frame *frame = &message.kind.frame;
    sp_error error;
    reader->map_width = board->width;
    reader->map_height = board->height;
    if (sp_message_decode(spate_ServerMessage_fields, &message,
                          (sp_bytes){packet->bytes + 4, packet->size - 4}, &error))
        sp_snapshot_read(reader,
                         &(sp_snapshot){(int)frame->detail, frame->picture.data,
                                        frame->picture.size, frame->checksum},
                         &error);
}

static void encode_frames(bench *run) {
    for (int stream = 0; stream < SP_PICTURE_LEVELS; stream++) {
        sp_time start = now(run);
        sp_packet *packet = sp_whole_stream_next(&run->streams[stream], run->game.match, false);
        run->totals[stream].encode_ms += (double)(now(run) - start) / SP_MILLISECOND;
        if (packet) run->totals[stream].bytes += (double)packet->size;
        start = now(run);
        if (packet) decode_frame(run, stream, packet);
        run->totals[stream].decode_ms += (double)(now(run) - start) / SP_MILLISECOND;
        sp_packet_release(packet);
    }
    run->frames++;
}

/* Whether this is the middle frame of one of `samples` equal parts of the run. */
static bool is_sampled(int frame, int frames, int samples) {
    int part = sp_max(frames / samples, 1);
    return frame % part == part / 2;
}

/* The match is played twice, so that the encoders do not evict the step's data from the cache. */
static bool play(bench *run, const sp_setup *setup, int ticks, bool encoding, sp_error *error) {
    sp_lockstep_destroy(&run->game);
    if (!sp_lockstep_create(&run->game, setup, SP_BOT_CHASER, error)) return false;
    run->game.clock = run->clock;
    const sp_world *world = run->game.match->world;
    run->particles = world->armies[0] * world->teams;
    for (int frame = 0; frame < ticks / 2 && world->result.ending == SP_PLAYING; frame++) {
        sp_lockstep_tick(&run->game);
        sp_lockstep_tick(&run->game);
        if (encoding) encode_frames(run);
        if (encoding && is_sampled(frame, ticks / 2, ERROR_SAMPLES)) sample_errors(run);
        if (!encoding && is_sampled(frame, ticks / 2, BASELINE_SAMPLES) && !sample_baselines(run))
            return sp_fail(error, "out of memory.");
    }
    return true;
}

static double share(double total, double parts) {
    return parts > 0 ? total / parts : 0;
}

static sp_figures sum_up(const bench *run) {
    const sp_world *world = run->game.match->world;
    const sp_costs *costs = &run->game.costs;
    sp_figures figures = {
        .ticks = world->tick,
        .leaves = world->setup.layout->tree.leaf_count,
        .particles = run->particles,
        .step_ns = share((double)costs->step / run->particles, world->tick),
        .list_step_ns = share((double)run->baseline.step / run->particles, run->baseline_ticks),
        .field_ms = share((double)costs->fields / SP_MILLISECOND, costs->solves),
        .flat_field_ms =
            share((double)run->baseline.fields / SP_MILLISECOND, run->baseline.solves)};
    for (int stream = 0; stream < SP_PICTURE_LEVELS; stream++) {
        sp_stream_figures total = run->totals[stream];
        figures.streams[stream] = (sp_stream_figures){
            share(total.bytes, run->frames), share(total.encode_ms, run->frames),
            share(total.decode_ms, run->frames),
            share(total.error / run->particles, run->error_samples)};
    }
    return figures;
}

bool sp_bench_run(const sp_setup *setup, int ticks, sp_time (*clock)(void *), sp_figures *figures,
                  sp_error *error) {
    const sp_layout *layout = setup->layout;
    bench run = {.clock = clock};
    run.distances =
        malloc((size_t)layout->terrain.stride * layout->terrain.height * sizeof *run.distances);
    bool done = run.distances && sp_flat_solver_create(&run.flat, &layout->terrain);
    for (int stream = 0; stream < SP_PICTURE_LEVELS; stream++)
        done = done && sp_whole_stream_create(&run.streams[stream], layout, 1 << stream);
    for (int team = 0; team < layout->teams; team++) {
        run.headings[team] = sp_plane_create(&layout->terrain);
        done = done && run.headings[team];
    }
    if (!done) sp_error_set(error, "out of memory.");
    done = done && play(&run, setup, ticks, true, error) && play(&run, setup, ticks, false, error);
    if (done) *figures = sum_up(&run);

    for (int team = 0; team < layout->teams; team++)
        sp_plane_destroy(run.headings[team]);
    for (int stream = 0; stream < SP_PICTURE_LEVELS; stream++) {
        sp_whole_stream_destroy(&run.streams[stream]);
        sp_snapshot_reader_reset(&run.readers[stream]);
    }
    sp_flat_solver_destroy(&run.flat);
    free(run.distances);
    sp_lockstep_destroy(&run.game);
    return done;
}

static double time_steps(sp_lockstep *game, const sp_parallel *parallel, int ticks) {
    game->parallel = parallel;
    game->costs.step = 0;
    for (int tick = 0; tick < ticks; tick++)
        sp_lockstep_tick(game);
    return (double)game->costs.step;
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median of the rounds, since a virtual machine may be without its second core for a while. */
bool sp_bench_speedup(const sp_setup *setup, int ticks, const sp_parallel *parallel,
                      sp_time (*clock)(void *), double *speedup, sp_error *error) {
    enum { TURN = 12, MAX_ROUNDS = 100 };
    sp_lockstep game;
    if (!sp_lockstep_create(&game, setup, SP_BOT_CHASER, error)) return false;
    game.clock = clock;
    double ratios[MAX_ROUNDS];
    int max = sp_min(ticks / (2 * TURN), MAX_ROUNDS);
    int rounds = 0;
    do {
        double alone = time_steps(&game, NULL, TURN);
        ratios[rounds++] = share(alone, time_steps(&game, parallel, TURN));
    } while (rounds < max && game.match->world->result.ending == SP_PLAYING);
    qsort(ratios, (size_t)rounds, sizeof *ratios, rising);
    *speedup = ratios[rounds / 2];
    sp_lockstep_destroy(&game);
    return true;
}
