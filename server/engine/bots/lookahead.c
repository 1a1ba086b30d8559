#include "server/engine/bots/lookahead.h"

#include <stdlib.h>
#include <string.h>

/* With its spare spans. */
static size_t plane_size(const sp_board *board) {
    return (size_t)board->stride * board->height + (size_t)2 * SP_SPAN;
}

bool sp_lookahead_create(sp_lookahead *ahead, const sp_world *world) {
    *ahead = (sp_lookahead){0};
    if (world->coverage.reached) return true;
    size_t size = plane_size(&world->board);
    size_t height = (size_t)world->board.height;
    ahead->planes = aligned_alloc(SP_SPAN, 4 * size);
    ahead->masks = malloc(4 * height * sizeof *ahead->masks);
    ahead->headings = malloc((size_t)world->setup.layout->terrain.run_count + SP_CELL_GROUP);
    if (!ahead->planes || !ahead->masks || !ahead->headings) return false;
    for (size_t i = 0; i < 2; i++) {
        sp_board *board = &ahead->boards[i];
        *board = world->board;
        board->owners = ahead->planes + 2 * i * size + SP_SPAN;
        board->wounds = board->owners + size;
        board->occupied = ahead->masks + 2 * i * height;
        board->wounded = board->occupied + height;
    }
    return true;
}

void sp_lookahead_destroy(sp_lookahead *ahead) {
    free(ahead->planes);
    free(ahead->masks);
    free(ahead->headings);
    *ahead = (sp_lookahead){0};
}

static void copy_board(sp_board *to, const sp_board *from) {
    size_t height = (size_t)from->height;
    memcpy(to->owners - SP_SPAN, from->owners - SP_SPAN, plane_size(from));
    memcpy(to->wounds - SP_SPAN, from->wounds - SP_SPAN, plane_size(from));
    memcpy(to->occupied, from->occupied, height * sizeof *to->occupied);
    memcpy(to->wounded, from->wounded, height * sizeof *to->wounded);
}

int sp_lookahead_begin(sp_lookahead *ahead, const sp_world *world, int top, int middle,
                       int bottom) {
    const sp_board *board = &world->board;
    for (int i = 0; i < 2; i++)
        copy_board(&ahead->boards[i], board);
    top = sp_max(top, 1);
    bottom = sp_min(bottom, board->height - 1);
    ahead->top = ahead->bottom = middle;
    int spans = 0;
    while (spans < SP_LOOKAHEAD_SPANS && (ahead->top > top || ahead->bottom < bottom)) {
        bool upward = ahead->bottom == bottom ||
                      (ahead->top > top && middle - ahead->top < ahead->bottom - middle);
        spans += __builtin_popcountll(board->occupied[upward ? --ahead->top : ahead->bottom++]);
    }
    return spans;
}

/* The step with the strengths of the last tick, and every cursor where it is. Fills `params`. */
static sp_step steady_step(const sp_world *world, sp_team_params *params) {
    for (int team = 0; team < world->teams; team++) {
        params[team] = world->params[team];
        params[team].target = sp_box_nearest(params[team].goal_box, sp_world_cursor(world, team));
    }
    sp_step step = sp_world_describe_step(world);
    step.params = params;
    return step;
}

static void follow_trial(sp_team_params *params, sp_heading *headings, const sp_terrain *terrain,
                         const sp_trial *trial) {
    for (uint32_t run = 0, count = terrain->run_count; run < count; run++)
        headings[run] = trial->headings[terrain->run_leaves[run]];
    memset(headings + terrain->run_count, 0, SP_CELL_GROUP);
    params->headings = headings;
    params->goal_box = trial->goal_box;
    params->target = sp_box_nearest(trial->goal_box, trial->place);
}

/* The enemies' wounds, less those of the team's side. */
static int lead_in_wounds(const sp_lookahead *ahead, const sp_board *board, const uint8_t *sides,
                          int team) {
    int lead = 0;
    for (int y = ahead->top; y < ahead->bottom; y++) {
        for (uint64_t spans = board->wounded[y]; spans; spans &= spans - 1) {
            int first = y * board->stride + sp_lowest_bit(spans) * SP_SPAN;
            for (int cell = first; cell < first + SP_SPAN; cell++) {
                int wounds = board->wounds[cell];
                if (wounds)
                    lead += sides[board->owners[cell] - 1] == sides[team] ? -wounds : wounds;
            }
        }
    }
    return lead;
}

int sp_lookahead_play(sp_lookahead *ahead, const sp_world *world, int team, const sp_trial *trial,
                      uint64_t chance) {
    enum { PARTICLE_WORTH = SP_FULL_HEALTH * 5 / 4 }; /* in full health */
    sp_team_params params[SP_MAX_TEAMS];
    sp_step step = steady_step(world, params);
    follow_trial(&params[team], ahead->headings, step.terrain, trial);

    sp_step_kernel *kernel = sp_simd_kernel(world->setup.simd);
    int gains[SP_MAX_TEAMS] = {0};
    for (int tick = 0; tick < SP_LOOKAHEAD_TICKS; tick++) {
        step.after = &ahead->boards[tick % 2];
        step.tick_seed = sp_mix(chance + (uint64_t)tick);
        kernel(&step, ahead->top, ahead->bottom, gains);
        sp_ground_apply_auras(step.ground, step.after, SP_NO_TEAMS, ahead->top, ahead->bottom);
        step.before = step.after;
    }
    int lead = lead_in_wounds(ahead, step.before, world->sides, team);
    for (int other = 0; other < world->teams; other++)
        if (world->sides[other] == world->sides[team]) lead += 2 * PARTICLE_WORTH * gains[other];
    return lead;
}
