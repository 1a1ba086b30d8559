#include "server/engine/bots/bot.h"

#include "server/engine/bots/passage.h"

enum {
    ALL_POWERS = (1 << SP_POWER_KINDS) - 1,
    MILD_POWERS =
        1 << SP_AURA_HEAL | 1 << SP_AURA_HASTE | 1 << SP_POWER_SPRINT | 1 << SP_POWER_ESCAPE,
};

/* clang-format off */
static const sp_skill SKILLS[SP_BOT_KINDS] = {
    [SP_BOT_BEGINNER] = {.reaction = 120, .stroke = 40, .timid = true, .powers = MILD_POWERS},
    [SP_BOT_EASY]     = {.reaction = 60, .stroke = 16, .patience = 240, .powers = ALL_POWERS},
    [SP_BOT_NORMAL]   = {.reaction = 30, .stroke = 6, .ideas = 12, .warm_up = 14400,
                         .patience = 600, .powers = ALL_POWERS},
    [SP_BOT_HARD]     = {.reaction = 12, .stroke = 3, .ideas = 24, .patience = 600,
                         .powers = ALL_POWERS},
    [SP_BOT_EXPERT]   = {.reaction = 12, .stroke = 1, .ideas = 24, .searches = true,
                         .powers = ALL_POWERS},
};
/* clang-format on */

sp_bot sp_bot_take_seat(sp_bot_kind kind, const sp_world *world, int team) {
    return (sp_bot){.kind = kind,
                    .team = team,
                    .pointer = world->cursors[team].position,
                    .skill = SKILLS[kind],
                    .state = {.aim = sp_world_cursor(world, team),
                              .prey = team,
                              .room = SP_AMPLE_ROOM,
                              .chance = sp_mix(sp_mix(world->setup.seed) + team) + world->tick},
                    .next_thought = world->tick,
                    .next_steer = world->tick};
}

/* The enemy that it touches most, or else the nearest. It is slow to change its mind. Where
 * finishing an army off scores, a small one seems nearer. An arena's newcomer seems far. */
static int choose_prey(const sp_bot_state *state, const sp_situation *now) {
    const sp_world *world = now->world;
    const sp_glimpse *own = &now->armies[now->team];
    int touches[SP_MAX_TEAMS] = {0};
    for (int i = 0; i < own->contact_count; i++)
        touches[own->contacts[i].enemy]++;
    int prey = now->team;
    int64_t min = INT64_MAX;
    SP_EACH_TEAM(team, now->neighbours) {
        if (!sp_is_foe(now, team)) continue;
        int64_t cost = sp_distance(own->core, now->armies[team].core) *
                       (team == state->prey ? 12 : 16) / (touches[team] + 4);
        if (world->setup.rules.respawn) cost *= sp_army_radius(world, team);
        if (sp_arena_shield_ticks(world, team)) cost *= 4;
        if (cost >= min) continue;
        min = cost;
        prey = team;
    }
    return prey;
}

static sp_situation look(const sp_bot *bot, const sp_world *world, const sp_glimpse *armies,
                         sp_perception *perception) {
    return (sp_situation){.world = world,
                          .map = world->setup.layout->map,
                          .armies = armies,
                          .neighbours = bot->state.neighbours,
                          .skill = &bot->skill,
                          .team = bot->team,
                          .trials = &perception->trials};
}

/* A manoeuvre takes longer with a larger army, so a searching bot then holds to it for longer.
 * In a large crowd all bots think less often, so that a tick holds few thoughts. */
static int reaction_of(const sp_bot *bot, const sp_world *world, const sp_perception *perception) {
    enum { MIN_REACTION = 6, MAX_REACTION = 40, TICKS_FOR_100_CELLS = 43, THOUGHTS_A_TICK = 5 };
    if (!bot->skill.searches || !sp_trial_fields_suffice(&perception->trials))
        return sp_max(bot->skill.reaction, world->teams / THOUGHTS_A_TICK);
    return sp_clamp(sp_army_radius(world, bot->team) * TICKS_FOR_100_CELLS / 100, MIN_REACTION,
                    MAX_REACTION);
}

static void decide(sp_bot_state *state, const sp_situation *now) {
    sp_point home = now->armies[now->team].core;
    state->prey = choose_prey(state, now);
    if (state->prey == now->team) { /* every enemy is beaten: it gathers for their return */
        state->aim = home;
        return;
    }
    state->aim = sp_place_near(now->map, state->aim, home);
    state->gap = (sp_gap){sp_place_near(now->map, state->gap.mouth, home),
                          sp_place_near(now->map, state->gap.trap, home),
                          sp_place_near(now->map, state->gap.post, home)};
    if (!sp_bot_defend(state, now)) sp_bot_attack(state, now);
    state->aim = sp_fold(now->map, state->aim);
    state->power = sp_bot_choose_boost(state, now);
}

static void renew_neighbours(sp_bot *bot, const sp_world *world, const sp_perception *perception) {
    enum { TICKS_BETWEEN_RENEWALS = 60 };
    sp_bot_state *state = &bot->state;
    if (world->tick < state->next_neighbours) return;
    state->next_neighbours = world->tick + TICKS_BETWEEN_RENEWALS;
    state->neighbours = sp_find_neighbours(perception->glimpses, world, bot->team);
}

static void think(sp_bot *bot, const sp_world *world, sp_perception *perception) {
    sp_bot_state *state = &bot->state;
    int reaction = reaction_of(bot, world, perception);
    bot->next_thought =
        world->tick + reaction * 3 / 4 + sp_random(&state->chance, reaction / 2 + 1);
    sp_perception_glance(perception, world);
    if (!perception->glimpses[bot->team].scout_count) return; /* it came back after that glance */
    renew_neighbours(bot, world, perception);
    sp_situation now =
        look(bot, world, sp_unfold_glimpses(perception, world, bot->team, state->neighbours),
             perception);
    decide(state, &now);
    state->last_army = world->armies[bot->team];
}

static void try_a_place(sp_bot *bot, const sp_world *world, sp_perception *perception) {
    sp_situation now = look(bot, world, perception->glimpses, perception);
    if (!sp_is_foe(&now, bot->state.prey) ||
        !sp_trial_fields_ready(&perception->trials, bot->team, world->tick))
        return;
    sp_trial_fields_add(&perception->trials, bot->team, world->tick,
                        sp_search_propose(&bot->state, &now), bot->state.aim);
}

/* A stroke starts fast and slows as it arrives, and between strokes the pointer is still. That also
 * spares the field workers, who have nothing to do for a still cursor. */
static sp_point move_pointer(const sp_bot *bot, const sp_map *map) {
    sp_point from = sp_cell_of(bot->pointer);
    sp_point aim = sp_place_near(map, bot->state.aim, from);
    int reach = SP_SUBCELLS + sp_distance(aim, from) * SP_SUBCELLS / bot->skill.stroke;
    return sp_wrap_fold(sp_wrap_scaled(sp_map_wrap(map), SP_SUBCELLS),
                        sp_point_approach(bot->pointer, sp_cell_centre(aim), reach));
}

/* An army that has entered, come back or escaped is somewhere else, with its cursor on it. */
static bool has_moved(const sp_bot *bot, const sp_world *world) {
    return world->tick > bot->next_steer || world->powers.shots[bot->team] == SP_POWER_ESCAPE ||
           (world->tick && world->arena.slots[bot->team].entered_at == world->tick);
}

static void start_afresh(sp_bot *bot, const sp_world *world) {
    sp_skill skill = bot->skill;
    *bot = sp_bot_take_seat(bot->kind, world, bot->team);
    bot->skill = skill;
}

sp_point sp_bot_steer(sp_bot *bot, const sp_world *world, sp_perception *perception) {
    if (bot->kind == SP_BOT_CHASER) {
        sp_perception_refresh(perception, world);
        bot->pointer = sp_chaser_move(bot->pointer, world, &perception->census, bot->team);
        return sp_cell_of(bot->pointer);
    }
    if (has_moved(bot, world)) start_afresh(bot, world);
    bot->next_steer = world->tick + 1;
    bot->state.power = SP_POWER_NONE;
    sp_perception_watch_crowd(perception, world);
    if (world->tick >= bot->next_thought) think(bot, world, perception);
    if (bot->skill.searches) try_a_place(bot, world, perception);
    bot->pointer = move_pointer(bot, world->setup.layout->map);
    return sp_cell_of(bot->pointer);
}
