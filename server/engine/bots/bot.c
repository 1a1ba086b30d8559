#include "server/engine/bots/bot.h"

static const sp_skill SKILLS[SP_BOT_KINDS] = {
    [SP_BOT_EASY] = {.reaction = 60, .stroke = 16, .patience = 240},
    [SP_BOT_NORMAL] = {.reaction = 30, .stroke = 6, .ideas = 12, .warm_up = 14400, .patience = 600},
    [SP_BOT_HARD] = {.reaction = 12, .stroke = 3, .ideas = 24, .warm_up = 0, .patience = 600},
};

sp_bot sp_bot_take_seat(sp_bot_kind kind, const sp_world *world, int team) {
    return (sp_bot){.kind = kind,
                    .team = team,
                    .pointer = world->cursors[team].position,
                    .skill = SKILLS[kind],
                    .state = {.aim = sp_world_cursor(world, team),
                              .prey = team,
                              .chance = sp_mix(sp_mix(world->setup.seed) + team) + world->tick},
                    .next_thought = world->tick};
}

/* The enemy that it touches most, or else the nearest. It is slow to change its mind. */
static int choose_prey(const sp_bot_state *state, const sp_situation *now) {
    const sp_world *world = now->world;
    const sp_glimpse *own = &now->armies[now->team];
    int touches[SP_MAX_TEAMS] = {0};
    for (int i = 0; i < own->contact_count; i++)
        touches[own->contacts[i].enemy]++;
    int prey = now->team;
    int min = INT32_MAX;
    for (int team = 0; team < world->teams; team++) {
        if (!sp_is_foe(now, team)) continue;
        int cost = sp_distance(own->core, now->armies[team].core) *
                   (team == state->prey ? 12 : 16) / (touches[team] + 4);
        if (cost >= min) continue;
        min = cost;
        prey = team;
    }
    return prey;
}

static void think(sp_bot *bot, const sp_world *world, sp_perception *perception) {
    sp_bot_state *state = &bot->state;
    int reaction = bot->skill.reaction;
    bot->next_thought =
        world->tick + reaction * 3 / 4 + sp_random(&state->chance, reaction / 2 + 1);
    sp_perception_glance(perception, world);
    sp_situation now = {world, world->setup.arena->map, perception->glimpses, &bot->skill,
                        bot->team};
    state->prey = choose_prey(state, &now);
    if (state->prey == bot->team) return;
    if (!sp_bot_defend(state, &now)) sp_bot_attack(state, &now);
}

/* A stroke starts fast and slows as it arrives, and between strokes the pointer is still. That also
 * spares the field workers, who have nothing to do for a still cursor. */
static sp_point move_pointer(const sp_bot *bot) {
    sp_point aim = sp_cell_centre(bot->state.aim);
    int way = sp_distance(bot->state.aim, sp_cell_of(bot->pointer));
    return sp_point_approach(bot->pointer, aim,
                             SP_SUBCELLS + way * SP_SUBCELLS / bot->skill.stroke);
}

sp_point sp_bot_steer(sp_bot *bot, const sp_world *world, sp_perception *perception) {
    if (bot->kind == SP_BOT_CHASER) {
        sp_perception_refresh(perception, world);
        bot->pointer = sp_chaser_move(bot->pointer, world, &perception->census, bot->team);
    } else {
        if (world->tick >= bot->next_thought) think(bot, world, perception);
        bot->pointer = move_pointer(bot);
    }
    return sp_cell_of(bot->pointer);
}
