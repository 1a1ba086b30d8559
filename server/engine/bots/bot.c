#include "server/engine/bots/bot.h"

#include "server/engine/bots/chaser.h"

static const sp_skill SKILLS[SP_BOT_KINDS] = {
    [SP_BOT_EASY] = {.reaction = 60, .stroke = 16, .patience = 240},
    [SP_BOT_NORMAL] = {.reaction = 30, .stroke = 6, .ideas = 12, .warm_up = 14400, .patience = 600},
    [SP_BOT_HARD] = {.reaction = 12, .stroke = 3, .ideas = 24, .warm_up = 0, .patience = 600},
};

sp_bot sp_bot_take_seat(sp_bot_kind kind, const sp_world *world, int team) {
    return (sp_bot){.kind = kind,
                    .team = team,
                    .hand = world->cursors[team].position,
                    .skill = SKILLS[kind],
                    .mind = {.aim = sp_world_cursor(world, team),
                             .prey = team,
                             .chance = sp_mix(sp_mix(world->setup.seed) + team) + world->tick},
                    .next_thought = world->tick};
}

/* The enemy that it touches most, or else the nearest. It is slow to change its mind. */
static int choose_prey(const sp_bot_state *mind, const sp_situation *now) {
    const sp_world *world = now->world;
    const sp_glimpse *own = &now->armies[now->team];
    int touches[SP_MAX_TEAMS] = {0};
    for (int i = 0; i < own->contact_count; i++)
        touches[own->contacts[i].enemy]++;
    int prey = now->team;
    int least = INT32_MAX;
    for (int team = 0; team < world->teams; team++) {
        if (!sp_is_foe(now, team)) continue;
        int cost = sp_distance(own->core, now->armies[team].core) * (team == mind->prey ? 12 : 16) /
                   (touches[team] + 4);
        if (cost >= least) continue;
        least = cost;
        prey = team;
    }
    return prey;
}

static void think(sp_bot *bot, const sp_world *world, sp_perception *sight) {
    sp_bot_state *mind = &bot->mind;
    int reaction = bot->skill.reaction;
    bot->next_thought = world->tick + reaction * 3 / 4 + sp_random(&mind->chance, reaction / 2 + 1);
    sp_perception_glance(sight, world);
    sp_situation now = {world, world->setup.arena->map, sight->glimpses, &bot->skill, bot->team};
    mind->prey = choose_prey(mind, &now);
    if (mind->prey == bot->team) return;
    if (!sp_bot_defend(mind, &now)) sp_bot_attack(mind, &now);
}

/* A stroke starts fast and slows as it arrives, and between strokes the hand is still. That also
 * spares the field workers, who have nothing to do for a still cursor. */
static sp_point move_hand(const sp_bot *bot) {
    sp_point aim = sp_cell_centre(bot->mind.aim);
    int way = sp_distance(bot->mind.aim, sp_cell_of(bot->hand));
    return sp_point_approach(bot->hand, aim, SP_SUBCELLS + way * SP_SUBCELLS / bot->skill.stroke);
}

sp_point sp_bot_steer(sp_bot *bot, const sp_world *world, sp_perception *sight) {
    if (bot->kind == SP_BOT_CHASER) {
        sp_perception_refresh(sight, world);
        bot->hand = sp_chaser_move(bot->hand, world, &sight->census, bot->team);
    } else {
        if (world->tick >= bot->next_thought) think(bot, world, sight);
        bot->hand = move_hand(bot);
    }
    return sp_cell_of(bot->hand);
}
