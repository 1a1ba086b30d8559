#include "server/engine/world/relocate.h"

static void land(sp_world *world, int team, const sp_healths *healths) {
    sp_team_set enemies = SP_NO_TEAMS;
    for (int other = 0; other < world->teams; other++)
        if (world->sides[other] != world->sides[team]) sp_team_set_add(&enemies, other);
    uint64_t chance = sp_mix(sp_mix(world->setup.seed ^ (uint64_t)team) + world->tick);
    sp_point place = sp_safe_place(world->place_finder, &world->board, enemies, chance);
    sp_deploy_one(world->deployer, &world->board, team, place, *healths);
    world->cursors[team] = (sp_cursor){sp_cell_centre(place), sp_cell_centre(place)};
}

void sp_relocate_army(sp_world *world, int team) {
    sp_board board = world->board; /* a copy that the planes cannot alias */
    sp_healths healths = {{0}};
    for (sp_point first = {0, 0}; sp_board_next_span(&board, (uint8_t)(team + 1), &first);) {
        for (int x = first.x; x < first.x + SP_SPAN; x++) {
            if (sp_board_owner(&board, x, first.y) != team + 1) continue;
            healths.counts[sp_board_health(&board, x, first.y)]++;
            sp_board_remove(&board, x, first.y);
        }
    }
    land(world, team, &healths);
}

static int particles_above(const sp_world *world, int level) {
    int sum = 0;
    for (int team = 0; team < world->teams; team++)
        sum += sp_max(world->armies[team] - level, 0);
    return sum;
}

/* Shares out a loss of `total` so that the armies that bear it end within one particle of each
 * other. */
static void share_loss(const sp_world *world, int total, int *losses) {
    int level = 1;
    for (int high = SP_MAX_MAP_SIDE * SP_MAX_MAP_SIDE; level < high;) {
        int middle = level + (high - level) / 2;
        if (particles_above(world, middle) <= total)
            high = middle;
        else
            level = middle + 1;
    }
    int odd = total - particles_above(world, level);
    for (int team = 0; team < world->teams; team++) {
        bool one_more = odd && world->armies[team] >= level;
        losses[team] = sp_max(world->armies[team] - level, 0) + one_more;
        odd -= one_more;
    }
}

/* Takes particles at even steps through an army, so that it keeps its shape. */
static void thin_army(sp_world *world, int team, int loss) {
    sp_board board = world->board; /* a copy that the planes cannot alias */
    int size = world->armies[team];
    int due = 0;
    for (sp_point first = {0, 0}; sp_board_next_span(&board, (uint8_t)(team + 1), &first);) {
        for (int x = first.x; x < first.x + SP_SPAN; x++) {
            due += sp_board_owner(&board, x, first.y) == team + 1 ? loss : 0;
            if (due < size) continue;
            due -= size;
            sp_board_remove(&board, x, first.y);
        }
    }
    world->armies[team] -= loss;
}

void sp_respawn_army(sp_world *world, int team) {
    int size = sp_min(world->start_sizes[team], particles_above(world, 1));
    int losses[SP_MAX_TEAMS] = {0};
    share_loss(world, size, losses);
    for (int other = 0; other < world->teams; other++)
        if (losses[other]) thin_army(world, other, losses[other]);
    land(world, team, &(sp_healths){.counts[SP_FULL_HEALTH] = size});
    world->armies[team] = size;
}
