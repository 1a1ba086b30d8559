#include "server/engine/world/arena.h"

#include "server/engine/world/relocate.h"

#include <assert.h>

/* Arrivals share a pass over the board, so they come in batches: 120 a second at most. */
enum {
    BATCHES_A_SECOND = 15,
    MAX_BATCH = 8,
    MAX_HEIRS = 8,          /* of a leaver's army */
    MAX_LOSING_LEAVERS = 4, /* in a tick: each costs a search for the enemies that touch it */
};

static sp_team_set slots_in(const sp_world *world, sp_slot_state state) {
    sp_team_set slots = SP_NO_TEAMS;
    for (int slot = 0; slot < world->teams; slot++)
        if (world->arena.slots[slot].state == state) sp_team_set_add(&slots, slot);
    return slots;
}

static sp_team_set side_of(const sp_world *world, int slot) {
    sp_team_set side = SP_NO_TEAMS;
    for (int other = 0; other < world->teams; other++)
        if (world->sides[other] == world->sides[slot]) sp_team_set_add(&side, other);
    return side;
}

/* With no starter, the particles wait in slot 0. */
void sp_arena_begin(sp_world *world, int particles) {
    assert(world->setup.arena.sides >= 0 && world->setup.arena.sides <= SP_MAX_SIDES);
    sp_team_set *starters = &world->setup.arena.starters;
    *starters = sp_team_set_intersection(*starters, sp_team_set_all(world->teams));
    int left = sp_team_set_count(*starters);
    SP_EACH_TEAM(slot, *starters) {
        world->arena.slots[slot].state = SP_SLOT_FIGHTING;
        world->armies[slot] = particles / left--;
        particles -= world->armies[slot];
    }
    world->armies[0] += particles;
}

void sp_arena_ask(sp_world *world, int slot, sp_arena_request request) {
    uint8_t *asked = &world->arena.requests[slot];
    if (world->setup.arena.on && request != SP_ARENA_NOTHING &&
        (request != SP_ARENA_RETURN || !*asked))
        *asked = (uint8_t)request;
}

int sp_arena_shield_ticks(const sp_world *world, int slot) {
    const sp_slot *own = &world->arena.slots[slot];
    if (own->state != SP_SLOT_FIGHTING || !own->entered_at) return 0;
    int ticks = SP_ARENA_SHIELD_SECONDS * world->setup.rules.tick_rate;
    return sp_max((int)own->entered_at - 1 + ticks - (int)world->tick, 0);
}

static void vacate(sp_world *world, int slot) {
    if (world->setup.arena.sides) world->arena.banked[world->sides[slot]] += sp_score(world, slot);
    world->arena.slots[slot] = (sp_slot){SP_SLOT_VACANT};
    world->powers.triggers[slot] = SP_POWER_NONE;
    world->deathmatch.countdowns[slot] = 0;
    world->deathmatch.finishes[slot] = 0;
    world->deathmatch.held[slot] = 0;
}

/* Whether its army is under half the average. */
static bool is_losing(const sp_world *world, int slot) {
    return world->arena.slots[slot].state == SP_SLOT_FIGHTING &&
           world->armies[slot] <
               world->particles / 2 / sp_team_set_count(slots_in(world, SP_SLOT_FIGHTING));
}

static void take_requests(sp_world *world) {
    sp_arena *arena = &world->arena;
    int searches = 0;
    for (int slot = 0; slot < world->teams; slot++) {
        sp_arena_request request = arena->played[slot] = arena->requests[slot];
        arena->requests[slot] = SP_ARENA_NOTHING;
        if (request == SP_ARENA_JOIN || request == SP_ARENA_LEAVE) {
            if (is_losing(world, slot) && searches++ < MAX_LOSING_LEAVERS)
                sp_defeat_by_contact(world, slot);
            vacate(world, slot);
        }
        if (request == SP_ARENA_JOIN ||
            (request == SP_ARENA_RETURN && arena->slots[slot].state == SP_SLOT_BEATEN))
            arena->slots[slot].state = SP_SLOT_WAITING;
    }
}

static sp_team_set next_arrivals(const sp_world *world) {
    sp_team_set arrivals = SP_NO_TEAMS;
    if (world->tick % (uint32_t)sp_max(world->setup.rules.tick_rate / BATCHES_A_SECOND, 1))
        return arrivals;
    for (int slot = 0, count = 0; slot < world->teams && count < MAX_BATCH; slot++) {
        if (world->arena.slots[slot].state != SP_SLOT_WAITING || world->deathmatch.countdowns[slot])
            continue;
        sp_team_set_add(&arrivals, slot);
        count++;
    }
    return arrivals;
}

/* The sizes that the armies are to have, before the board is touched. */
typedef struct {
    int sizes[SP_MAX_TEAMS];
    sp_team_set armed;  /* the slots that fight, or are about to */
    sp_team_set wanted; /* those, and all that wait */
} plan;

/* The largest get even shares. */
static void share_out(const sp_world *world, plan *next, int leaver, int particles) {
    sp_team_set heirs = sp_team_set_intersection(next->armed, side_of(world, leaver));
    if (!sp_team_set_any(heirs)) heirs = next->armed;
    for (int left = sp_min(sp_team_set_count(heirs), MAX_HEIRS); left; left--) {
        int largest = sp_team_set_next(heirs, 0);
        SP_EACH_TEAM(slot, heirs)
            if (next->sizes[slot] > next->sizes[largest]) largest = slot;
        sp_team_set_remove(&heirs, largest);
        next->sizes[largest] += particles / left;
        particles -= particles / left;
    }
}

/* A new army is of average size. A side pays for its own, and for the average among its own, unless
 * that is under half the average of all. */
static void arm(const sp_world *world, plan *next, int slot) {
    int size = world->particles / sp_team_set_count(next->wanted);
    sp_team_set payers = next->armed;
    sp_team_set side = sp_team_set_intersection(next->wanted, side_of(world, slot));
    int own = 0;
    SP_EACH_TEAM(ally, side)
        own += next->sizes[ally];
    own /= sp_team_set_count(side);
    if (own > size / 2) {
        size = own;
        payers = side;
    }
    size = sp_take_from_largest(next->sizes, payers, size);
    next->sizes[slot] = size;
    sp_team_set_add(&next->armed, slot);
}

void sp_arena_before_step(sp_world *world) {
    take_requests(world);
    sp_team_set arrivals = next_arrivals(world);
    plan next = {.armed = slots_in(world, SP_SLOT_FIGHTING)};
    next.wanted = sp_team_set_union(next.armed, slots_in(world, SP_SLOT_WAITING));
    sp_team_set leavers = SP_NO_TEAMS;
    for (int slot = 0; slot < world->teams; slot++) {
        if (sp_team_set_has(next.armed, slot))
            next.sizes[slot] = world->armies[slot];
        else if (world->armies[slot])
            sp_team_set_add(&leavers, slot);
    }
    if (!sp_team_set_any(arrivals) && !(sp_team_set_any(leavers) && sp_team_set_any(next.armed)))
        return;
    /* If nobody fights, the first to arrive inherits everything. */
    if (!sp_team_set_any(next.armed)) next.armed = sp_team_set_of(sp_team_set_next(arrivals, 0));
    SP_EACH_TEAM(slot, leavers)
        share_out(world, &next, slot, world->armies[slot]);
    SP_EACH_TEAM(slot, arrivals) {
        if (!next.sizes[slot]) arm(world, &next, slot);
        world->arena.slots[slot].state = SP_SLOT_FIGHTING;
        world->arena.slots[slot].entered_at = world->tick + 1;
    }
    sp_resize_armies(world, next.sizes, arrivals);
}

void sp_arena_after_step(sp_world *world) {
    const sp_rules *rules = &world->setup.rules;
    sp_deathmatch *deathmatch = &world->deathmatch;
    int taken = world->teams - sp_team_set_count(slots_in(world, SP_SLOT_VACANT));
    for (int slot = 0; slot < world->teams; slot++) {
        deathmatch->countdowns[slot] -= deathmatch->countdowns[slot] > 0;
        if (world->arena.slots[slot].state != SP_SLOT_FIGHTING) continue;
        deathmatch->held[slot] += (uint64_t)world->armies[slot] * (uint64_t)taken;
        if (world->armies[slot]) continue;
        world->arena.slots[slot].state = SP_SLOT_BEATEN;
        deathmatch->countdowns[slot] = rules->respawn * rules->tick_rate;
    }
}

uint32_t sp_arena_side_score(const sp_world *world, int side) {
    uint32_t score = world->arena.banked[side];
    for (int slot = 0; slot < world->teams; slot++)
        if (world->sides[slot] == side) score += sp_score(world, slot);
    return score;
}

uint64_t sp_arena_hash(const sp_world *world, uint64_t hash) {
    for (int slot = 0; slot < world->teams; slot++) {
        const sp_slot *own = &world->arena.slots[slot];
        hash = sp_mix(
            hash ^ ((uint64_t)own->entered_at << 32 | (uint64_t)own->takeovers << 2 | own->state));
    }
    for (int side = 0; side < world->setup.arena.sides; side++)
        hash = sp_mix(hash ^ world->arena.banked[side]);
    return hash;
}
