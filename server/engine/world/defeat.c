#include "server/engine/world/defeat.h"

#include "server/engine/world/world.h"

/* `parts` is by owner. An army that its holder has left earns nothing. */
static void share_credit(sp_world *world, int beaten, uint32_t *parts) {
    uint64_t total = 0;
    int taker = 0;
    for (int team = 0; team < world->teams; team++) {
        if (world->setup.arena.on && world->arena.slots[team].state != SP_SLOT_FIGHTING)
            parts[team + 1] = 0;
        total += parts[team + 1];
        if (parts[team + 1] > parts[taker + 1]) taker = team;
    }
    if (!total) return;
    world->defeats[beaten] = (sp_defeat){world->tick + 1, taker};
    for (int team = 0; world->setup.rules.respawn && team < world->teams; team++)
        world->deathmatch.finishes[team] +=
            (uint32_t)((uint64_t)SP_POINTS * parts[team + 1] / total);
    if (world->setup.arena.on) world->arena.slots[taker].takeovers++;
}

void sp_defeat_by_conversion(sp_world *world, int beaten) {
    const sp_board *before = &world->spare_board;
    uint32_t parts[SP_MAX_TEAMS + 1] = {0};
    for (sp_point first = {0, 0}; sp_board_next_span(before, (uint8_t)(beaten + 1), &first);)
        for (int x = first.x; x < first.x + SP_SPAN; x++)
            if (sp_board_owner(before, x, first.y) == beaten + 1)
                parts[sp_board_owner(&world->board, x, first.y)]++;
    share_credit(world, beaten, parts);
}

void sp_defeat_by_contact(sp_world *world, int beaten) {
    const sp_board *board = &world->board;
    uint32_t parts[SP_MAX_TEAMS + 1] = {0};
    for (sp_point first = {0, 0}; sp_board_next_span(board, (uint8_t)(beaten + 1), &first);)
        for (int x = first.x; x < first.x + SP_SPAN; x++)
            for (int d = 0; sp_board_owner(board, x, first.y) == beaten + 1 && d < SP_DIRECTIONS;
                 d++)
                parts[sp_board_owner(board, x + SP_DX[d], first.y + SP_DY[d])]++;
    for (int team = 0; team < world->teams; team++)
        if (world->sides[team] == world->sides[beaten]) parts[team + 1] = 0;
    share_credit(world, beaten, parts);
}
