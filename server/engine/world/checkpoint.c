#include "server/engine/world/checkpoint.h"

#include "server/engine/world/referee.h"

#include <string.h>

/* The numbers of a world. */
typedef struct {
    uint32_t tick;
    sp_cursor cursors[SP_MAX_TEAMS];
    sp_leaf_id followed[SP_MAX_TEAMS];
    sp_powers powers;
    sp_deathmatch deathmatch;
    sp_defeat defeats[SP_MAX_TEAMS];
    sp_arena arena;
} state;

/* One list of the numbers serves to measure, write and read them. */
typedef struct {
    const uint8_t *input;
    uint8_t *output;
    size_t size;
    bool faulty; /* sticky: a number was out of its range */
} serializer;

static uint32_t serialize(serializer *io, uint32_t value, uint32_t max) {
    for (int i = 0; i < 4; i++, io->size++) {
        if (io->output) io->output[io->size] = (uint8_t)(value >> 8 * i);
        if (io->input) value = (i ? value : 0) | (uint32_t)io->input[io->size] << 8 * i;
    }
    io->faulty |= value > max;
    return value > max ? 0 : value;
}

static void serialize_int(serializer *io, int *value, int max) {
    *value = (int)serialize(io, (uint32_t)*value, (uint32_t)max);
}

static void serialize_point(serializer *io, sp_point *point, const sp_board *board, int scale) {
    serialize_int(io, &point->x, board->width * scale - 1);
    serialize_int(io, &point->y, board->height * scale - 1);
}

/* One number holds the last power used, whether it was thrown or not. */
static void serialize_last_power(serializer *io, sp_power *boost, sp_aura *thrown) {
    sp_power power = *boost ? *boost : (sp_power)*thrown;
    serialize_int(io, &power, SP_POWER_KINDS - 1);
    *boost = power >= SP_POWER_RAGE ? power : SP_POWER_NONE;
    *thrown = *boost ? SP_AURA_NONE : (sp_aura)power;
}

static void serialize_powers(serializer *io, sp_powers *powers, const sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    powers->last_id = serialize(io, powers->last_id, UINT32_MAX);
    for (int team = 0; team < world->teams; team++) {
        sp_projectile *projectile = &powers->projectiles[team];
        serialize_int(io, &powers->cooldowns[team], rules->power_cooldown * rules->tick_rate);
        projectile->id = serialize(io, projectile->id, UINT32_MAX);
        serialize_last_power(io, &powers->boosts[team], &projectile->aura);
        serialize_point(io, &projectile->from, &world->board, 1);
        serialize_point(io, &projectile->to, &world->board, 1);
        serialize_int(io, &projectile->ticks, rules->tick_rate);
        serialize_int(io, &projectile->ticks_left, projectile->ticks);
    }
    serialize_int(io, &powers->effect_count, SP_MAX_GROUND_EFFECTS);
    for (int i = 0; i < SP_MAX_GROUND_EFFECTS; i++) {
        sp_ground_effect *effect = &powers->effects[i];
        if (i >= powers->effect_count) *effect = (sp_ground_effect){0};
        effect->id = serialize(io, effect->id, UINT32_MAX);
        effect->aura = serialize(io, effect->aura, SP_AURA_KINDS - 1);
        serialize_point(io, &effect->centre, &world->board, 1);
        serialize_int(io, &effect->radius, rules->power_radius);
        serialize_int(io, &effect->ticks_left, rules->power_time * rules->tick_rate);
    }
}

static void serialize_deathmatch(serializer *io, sp_deathmatch *deathmatch, const sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    for (int team = 0; team < world->teams; team++) {
        serialize_int(io, &deathmatch->countdowns[team], rules->respawn * rules->tick_rate);
        deathmatch->finishes[team] = serialize(io, deathmatch->finishes[team], UINT32_MAX);
        uint64_t low = serialize(io, (uint32_t)deathmatch->held[team], UINT32_MAX);
        uint64_t high = serialize(io, (uint32_t)(deathmatch->held[team] >> 32), UINT32_MAX);
        deathmatch->held[team] = high << 32 | low;
    }
}

static void serialize_defeats(serializer *io, state *numbers, const sp_world *world) {
    for (int team = 0; team < world->teams; team++) {
        sp_defeat *defeat = &numbers->defeats[team];
        defeat->tick = serialize(io, world->defeats[team].tick, numbers->tick);
        defeat->taker =
            (int)serialize(io, (uint32_t)world->defeats[team].taker, (uint32_t)world->teams - 1);
    }
}

static void serialize_arena(serializer *io, state *numbers, const sp_world *world) {
    for (int team = 0; team < world->teams; team++) {
        const sp_slot *now = &world->arena.slots[team];
        sp_slot *slot = &numbers->arena.slots[team];
        slot->state = serialize(io, now->state, SP_SLOT_STATES - 1);
        slot->entered_at = serialize(io, now->entered_at, numbers->tick);
        slot->takeovers = (int)serialize(io, (uint32_t)now->takeovers, INT32_MAX / 2);
    }
    for (int side = 0; side < world->setup.arena.sides; side++)
        numbers->arena.banked[side] = serialize(io, world->arena.banked[side], UINT32_MAX);
}

static state serialize_state(serializer *io, const sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    state numbers = {.powers = world->powers, .deathmatch = world->deathmatch};
    memcpy(numbers.cursors, world->cursors, sizeof numbers.cursors);
    numbers.tick = serialize(io, world->tick, (uint32_t)(rules->time_limit * rules->tick_rate));
    for (int team = 0; team < world->teams; team++) {
        serialize_point(io, &numbers.cursors[team].position, &world->board, SP_SUBCELLS);
        serialize_point(io, &numbers.cursors[team].target, &world->board, SP_SUBCELLS);
        numbers.followed[team] =
            serialize(io, world->followed[team], world->setup.layout->tree.leaf_count - 1);
    }
    if (rules->powers) serialize_powers(io, &numbers.powers, world);
    if (rules->respawn) serialize_deathmatch(io, &numbers.deathmatch, world);
    if (sp_setup_is_crowd(&world->setup, world->teams)) serialize_defeats(io, &numbers, world);
    if (world->setup.arena.on) serialize_arena(io, &numbers, world);
    return numbers;
}

static size_t cells_of(const sp_world *world) {
    return (size_t)world->board.width * world->board.height;
}

size_t sp_checkpoint_size(const sp_world *world) {
    serializer io = {0};
    serialize_state(&io, world);
    return io.size + 2 * cells_of(world);
}

void sp_checkpoint_save(const sp_world *world, uint8_t *bytes) {
    serializer io = {.output = bytes};
    serialize_state(&io, world);
    const sp_board *board = &world->board;
    size_t width = (size_t)board->width;
    for (size_t y = 0; y < (size_t)board->height; y++) {
        uint8_t *row = bytes + io.size + y * width;
        memcpy(row, board->owners + y * board->stride, width);
        sp_board_health_row(board, (int)y, row + cells_of(world));
    }
}

static bool cells_are_valid(const sp_world *world, const uint8_t *owners, const uint8_t *health) {
    const uint8_t *floor = world->setup.layout->map->floor;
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
    world->particles = 0;
    for (int team = 0; team < world->teams; team++) {
        world->particles += world->armies[team];
        sp_slot *slot = &world->arena.slots[team];
        if (!world->armies[team] && slot->state == SP_SLOT_FIGHTING) slot->state = SP_SLOT_BEATEN;
    }
}

bool sp_checkpoint_restore(sp_world *world, const uint8_t *bytes, size_t size) {
    if (size != sp_checkpoint_size(world)) return false;
    serializer io = {.input = bytes};
    state numbers = serialize_state(&io, world);
    const uint8_t *owners = bytes + io.size;
    const uint8_t *health = owners + cells_of(world);
    if (io.faulty || !cells_are_valid(world, owners, health)) return false;

    world->tick = numbers.tick;
    memcpy(world->cursors, numbers.cursors, sizeof world->cursors);
    world->powers = numbers.powers;
    world->deathmatch = numbers.deathmatch;
    memcpy(world->defeats, numbers.defeats, sizeof world->defeats);
    world->arena = numbers.arena;
    memset(world->powers.triggers, 0, sizeof world->powers.triggers);
    restore_board(world, owners, health);
    sp_world_note_placement(world);
    if (world->setup.rules.powers)
        sp_ground_paint(&world->ground, (sp_box){0, 0, world->board.width, world->board.height},
                        world->powers.effects, world->powers.effect_count);
    for (int team = 0; team < world->teams; team++)
        if (numbers.followed[team] != world->followed[team])
            sp_world_follow(world, team, numbers.followed[team]);
    world->result = sp_referee_judge(world);
    return true;
}
