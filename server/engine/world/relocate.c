#include "server/engine/world/relocate.h"

#include <string.h>

/* Before armies land. */
static void survey(sp_world *world) {
    if (world->open_places)
        sp_open_places_survey(world->open_places, &world->board, world->armies, world->teams);
}

static sp_point find_place(sp_world *world, int team) {
    uint64_t chance = sp_mix(sp_mix(world->setup.seed ^ (uint64_t)team) + world->tick);
    if (world->open_places)
        return sp_open_places_take(world->open_places, world->armies[team], chance);
    sp_team_set enemies = SP_NO_TEAMS;
    for (int other = 0; other < world->teams; other++)
        if (world->sides[other] != world->sides[team]) sp_team_set_add(&enemies, other);
    return sp_safe_place(world->place_finder, &world->board, enemies, chance);
}

static void land(sp_world *world, int team, const sp_healths *healths) {
    sp_point place = find_place(world, team);
    sp_deploy_one(world->deployer, &world->board, team, place, *healths);
    sp_world_note_placement(world);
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
    survey(world);
    land(world, team, &healths);
}

static int particles_above(const int *sizes, sp_team_set payers, int level) {
    int sum = 0;
    SP_EACH_TEAM(team, payers)
        sum += sp_max(sizes[team] - level, 0);
    return sum;
}

/* The armies that bear the loss end within one particle of each other. */
int sp_take_from_largest(int *sizes, sp_team_set payers, int total) {
    total = sp_min(total, particles_above(sizes, payers, 1));
    int level = 1;
    for (int high = SP_MAX_MAP_SIDE * SP_MAX_MAP_SIDE; level < high;) {
        int middle = level + (high - level) / 2;
        if (particles_above(sizes, payers, middle) <= total)
            high = middle;
        else
            level = middle + 1;
    }
    int odd = total - particles_above(sizes, payers, level);
    SP_EACH_TEAM(team, payers) {
        bool one_more = odd && sizes[team] >= level;
        sizes[team] = sp_min(sizes[team], level) - one_more;
        odd -= one_more;
    }
    return total;
}

/* What one pass over the board does to an army, and learns of it. */
typedef struct {
    int size, loss, due;
    int thickest;  /* the most particles that it has in one span, up to THICK */
    sp_point edge; /* a cell of the first such span */
} change;

enum { THICK = 16 };

/* Takes particles at even steps through an army, so that it keeps its shape. */
static inline void change_span(sp_board *board, sp_point first, uint8_t owner, change *army) {
    const uint8_t *owners = &board->owners[first.y * board->stride + first.x];
    uint8_t count = 0;
    for (int i = 0; i < SP_SPAN; i++)
        count += owners[i] == owner;
    if (army->thickest < sp_min(count, THICK)) {
        army->thickest = sp_min(count, THICK);
        const uint8_t *own = memchr(owners, owner, SP_SPAN);
        army->edge = (sp_point){first.x + (int)(own - owners), first.y};
    }
    if (army->due + (int64_t)count * army->loss < army->size) {
        army->due += count * army->loss;
        return;
    }
    change own = *army; /* a copy that the planes cannot alias */
    for (int i = 0; i < SP_SPAN; i++) {
        own.due += -(owners[i] == owner) & own.loss; /* a branch would be mispredicted */
        if (own.due < own.size) continue;
        own.due -= own.size;
        sp_board_remove(board, first.x + i, first.y);
    }
    army->due = own.due;
}

static void pass_over_board(sp_board board, change *changes) {
    for (int y = 0; y < board.height; y++) {
        for (uint64_t spans = board.occupied[y]; spans; spans &= spans - 1) {
            sp_point first = {sp_lowest_bit(spans) * SP_SPAN, y};
            const uint8_t *owners = &board.owners[y * board.stride + first.x];
            for (uint8_t owner = UINT8_MAX;
                 (owner = sp_span_next_owner(owners, owner)) != SP_EMPTY;) {
                change *army = &changes[owner - 1];
                if (army->loss || army->thickest < THICK) change_span(&board, first, owner, army);
            }
        }
    }
}

void sp_resize_armies(sp_world *world, const int *sizes, sp_team_set arrivals) {
    change changes[SP_MAX_TEAMS] = {{0}};
    for (int team = 0; team < world->teams; team++) {
        int kept = sp_team_set_has(arrivals, team) ? 0 : sizes[team];
        changes[team] =
            (change){.size = world->armies[team], .loss = sp_max(world->armies[team] - kept, 0)};
    }
    pass_over_board(world->board, changes);
    sp_world_note_placement(world);
    for (int team = 0; team < world->teams; team++) {
        int gain = sizes[team] - world->armies[team];
        if (gain > 0 && !sp_team_set_has(arrivals, team))
            sp_deploy_one(world->deployer, &world->board, team, changes[team].edge,
                          (sp_healths){.counts[SP_FULL_HEALTH] = gain});
        world->armies[team] = sizes[team];
    }
    if (sp_team_set_any(arrivals)) survey(world);
    SP_EACH_TEAM(team, arrivals)
        land(world, team, &(sp_healths){.counts[SP_FULL_HEALTH] = sizes[team]});
}

void sp_respawn_army(sp_world *world, int team) {
    int sizes[SP_MAX_TEAMS];
    memcpy(sizes, world->armies, (size_t)world->teams * sizeof *sizes);
    int size = sp_take_from_largest(sizes, sp_team_set_all(world->teams), world->start_sizes[team]);
    sizes[team] = size;
    sp_resize_armies(world, sizes, sp_team_set_of(team));
}
