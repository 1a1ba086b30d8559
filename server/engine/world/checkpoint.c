#include "server/engine/world/checkpoint.h"

#include "server/engine/world/referee.h"

#include <string.h>

/* The numbers of a world. */
typedef struct {
    uint32_t tick;
    sp_cursor cursors[SP_MAX_TEAMS];
    sp_leaf_id followed[SP_MAX_TEAMS];
    sp_powers powers;
} state;

/* One list of the numbers serves to measure, write and read them. */
typedef struct {
    const uint8_t *input;
    uint8_t *output;
    size_t size;
    bool faulty; /* sticky: a number was out of its range */
} tape;

static uint32_t pass(tape *reel, uint32_t value, uint32_t most) {
    for (int i = 0; i < 4; i++, reel->size++) {
        if (reel->output) reel->output[reel->size] = (uint8_t)(value >> 8 * i);
        if (reel->input) value = (i ? value : 0) | (uint32_t)reel->input[reel->size] << 8 * i;
    }
    reel->faulty |= value > most;
    return value > most ? 0 : value;
}

static void pass_int(tape *reel, int *value, int most) {
    *value = (int)pass(reel, (uint32_t)*value, (uint32_t)most);
}

static void pass_point(tape *reel, sp_point *point, const sp_board *board, int scale) {
    pass_int(reel, &point->x, board->width * scale - 1);
    pass_int(reel, &point->y, board->height * scale - 1);
}

static void pass_powers(tape *reel, sp_powers *powers, const sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    powers->last_id = pass(reel, powers->last_id, UINT32_MAX);
    for (int team = 0; team < world->teams; team++) {
        sp_projectile *projectile = &powers->projectiles[team];
        pass_int(reel, &powers->cooldowns[team], rules->power_cooldown * rules->tick_rate);
        projectile->id = pass(reel, projectile->id, UINT32_MAX);
        projectile->aura = pass(reel, projectile->aura, SP_AURA_KINDS - 1);
        pass_point(reel, &projectile->from, &world->board, 1);
        pass_point(reel, &projectile->to, &world->board, 1);
        pass_int(reel, &projectile->ticks, rules->tick_rate);
        pass_int(reel, &projectile->ticks_left, projectile->ticks);
    }
    pass_int(reel, &powers->effect_count, SP_MAX_GROUND_EFFECTS);
    for (int i = 0; i < SP_MAX_GROUND_EFFECTS; i++) {
        sp_ground_effect *effect = &powers->effects[i];
        if (i >= powers->effect_count) *effect = (sp_ground_effect){0};
        effect->id = pass(reel, effect->id, UINT32_MAX);
        effect->aura = pass(reel, effect->aura, SP_AURA_KINDS - 1);
        pass_point(reel, &effect->centre, &world->board, 1);
        pass_int(reel, &effect->radius, rules->power_radius);
        pass_int(reel, &effect->ticks_left, rules->power_time * rules->tick_rate);
    }
}

static state pass_state(tape *reel, const sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    state numbers = {.powers = world->powers};
    memcpy(numbers.cursors, world->cursors, sizeof numbers.cursors);
    numbers.tick = pass(reel, world->tick, (uint32_t)(rules->time_limit * rules->tick_rate));
    for (int team = 0; team < world->teams; team++) {
        pass_point(reel, &numbers.cursors[team].position, &world->board, SP_SUBCELLS);
        pass_point(reel, &numbers.cursors[team].target, &world->board, SP_SUBCELLS);
        numbers.followed[team] =
            pass(reel, world->followed[team], world->setup.arena->tree.leaf_count - 1);
    }
    if (rules->powers) pass_powers(reel, &numbers.powers, world);
    return numbers;
}

static size_t cells_of(const sp_world *world) {
    return (size_t)world->board.width * world->board.height;
}

size_t sp_checkpoint_size(const sp_world *world) {
    tape reel = {0};
    pass_state(&reel, world);
    return reel.size + 2 * cells_of(world);
}

void sp_checkpoint_save(const sp_world *world, uint8_t *bytes) {
    tape reel = {.output = bytes};
    pass_state(&reel, world);
    const sp_board *board = &world->board;
    size_t width = (size_t)board->width;
    for (size_t y = 0; y < (size_t)board->height; y++) {
        uint8_t *row = bytes + reel.size + y * width;
        memcpy(row, board->owners + y * board->stride, width);
        sp_board_health_row(board, (int)y, row + cells_of(world));
    }
}

static bool cells_are_lawful(const sp_world *world, const uint8_t *owners, const uint8_t *health) {
    const uint8_t *floor = world->setup.arena->map->floor;
    uint8_t teams = (uint8_t)world->teams;
    uint8_t faulty = 0;
    uint8_t anyone = 0;
    for (size_t cell = 0, cells = cells_of(world); cell < cells; cell++) {
        faulty |= (owners[cell] > (floor[cell] ? teams : 0)) | (!owners[cell] != !health[cell]);
        anyone |= owners[cell];
    }
    return anyone && !faulty;
}

static void restore_board(sp_world *world, const uint8_t *owners, const uint8_t *health) {
    sp_board *board = &world->board;
    for (int y = 0; y < board->height; y++) {
        board->occupied[y] = board->wounded[y] = 0;
        for (int x = 0; x < board->width; x++)
            sp_board_put(board, x, y, *owners++, *health++);
    }
    memcpy(world->armies, sp_board_census(board).armies, sizeof world->armies);
}

bool sp_checkpoint_restore(sp_world *world, const uint8_t *bytes, size_t size, sp_solver *solver,
                           sp_field *field, sp_error *error) {
    if (size != sp_checkpoint_size(world))
        return sp_fail(error, "a checkpoint's size does not fit its match.");
    tape reel = {.input = bytes};
    state numbers = pass_state(&reel, world);
    const uint8_t *owners = bytes + reel.size;
    const uint8_t *health = owners + cells_of(world);
    if (reel.faulty || !cells_are_lawful(world, owners, health))
        return sp_fail(error, "a checkpoint holds a state that its match cannot reach.");

    world->tick = numbers.tick;
    memcpy(world->cursors, numbers.cursors, sizeof world->cursors);
    world->powers = numbers.powers;
    memset(world->powers.triggers, 0, sizeof world->powers.triggers);
    restore_board(world, owners, health);
    if (world->setup.rules.powers)
        sp_ground_paint(&world->ground, (sp_box){0, 0, world->board.width, world->board.height},
                        world->powers.effects, world->powers.effect_count);
    for (int team = 0; team < world->teams; team++) {
        if (numbers.followed[team] == world->followed[team]) continue;
        sp_solver_run(solver, numbers.followed[team], field);
        sp_world_take_field(world, team, field);
    }
    world->outcome = sp_referee_judge(world);
    return true;
}
