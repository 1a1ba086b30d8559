#include "server/stream/match_messages.h"

#include "common/snapshot/auras.h"
#include "common/snapshot/walls.h"
#include "common/text/text.h"
#include "server/replay/writer.h"
#include "server/rules/rule_options.h"
#include "server/stream/standings.h"

#include <stdlib.h>
#include <string.h>

static uint32_t wire_colour(uint32_t colour) {
    return colour ? colour | 0xff000000U : 0;
}

static void describe_look(spate_Map *out, const sp_look *look) {
    SP_TEXT_SET(out->title, look->title);
    SP_TEXT_SET(out->weather, look->weather);
    out->wall_colour = wire_colour(look->wall_colour);
    out->floor_colour = wire_colour(look->floor_colour);
    for (int team = 0; team < SP_MAX_LISTED_TEAMS; team++) {
        out->team_colours[team] = wire_colour(look->team_colours[team]);
        if (look->team_colours[team]) out->team_colours_count = (pb_size_t)(team + 1);
    }
    if (!look->texture) return;
    out->texture_width = (uint32_t)look->texture_width;
    out->texture_height = (uint32_t)look->texture_height;
    out->texture = (sp_bytes){look->texture, (size_t)3 * out->texture_width * out->texture_height};
}

static void describe_discs(spate_Map *out, const sp_map *map) {
    for (const sp_disc *disc = map->discs; out->ground_effects_count < map->disc_count; disc++) {
        spate_GroundEffect *effect = &out->ground_effects[out->ground_effects_count++];
        *effect = (spate_GroundEffect){.id = out->ground_effects_count,
                                       .x = (uint32_t)disc->x,
                                       .y = (uint32_t)disc->y,
                                       .radius = (uint32_t)disc->radius,
                                       .aura = (spate_Aura)disc->aura};
        SP_TEXT_SET(effect->effect, disc->effect);
        SP_TEXT_SET(effect->aura_effect, disc->aura_effect);
    }
}

sp_packet *sp_describe_map(const char *name, const sp_map *map) {
    size_t cells = (size_t)map->width * map->height;
    size_t wall_bytes = sp_walls_encode(map->floor, cells, NULL);
    size_t aura_bytes = map->auras ? sp_auras_encode(map->auras, cells, NULL) : 0;
    size_t current_bytes = map->currents ? sp_auras_encode(map->currents, cells, NULL) : 0;
    uint8_t *runs = malloc(wall_bytes + aura_bytes + current_bytes);
    if (!runs) return NULL;
    uint8_t *auras = runs + wall_bytes;
    uint8_t *currents = auras + aura_bytes;
    sp_walls_encode(map->floor, cells, runs);
    if (map->auras) sp_auras_encode(map->auras, cells, auras);
    if (map->currents) sp_auras_encode(map->currents, cells, currents);
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_map_tag,
                                   .kind.map = {.width = (uint32_t)map->width,
                                                .height = (uint32_t)map->height,
                                                .walls = {runs, wall_bytes},
                                                .auras = {auras, aura_bytes},
                                                .currents = {currents, current_bytes}}};
    SP_TEXT_SET(message.kind.map.name, name);
    describe_look(&message.kind.map, &map->look);
    describe_discs(&message.kind.map, map);
    sp_packet *packet = sp_packet_of(&message);
    free(runs);
    return packet;
}

static void describe_powers(spate_Frame *frame, const sp_world *world) {
    const sp_powers *powers = &world->powers;
    frame->projectiles_count = 0;
    for (int team = 0; team < world->teams; team++) {
        const sp_projectile *flying = &powers->projectiles[team];
        if (!flying->ticks_left) continue;
        frame->projectiles[frame->projectiles_count++] =
            (spate_Projectile){.id = flying->id,
                               .team = (uint32_t)team,
                               .aura = (spate_Aura)flying->aura,
                               .from_x = (uint32_t)flying->from.x,
                               .from_y = (uint32_t)flying->from.y,
                               .to_x = (uint32_t)flying->to.x,
                               .to_y = (uint32_t)flying->to.y,
                               .ticks = (uint32_t)flying->ticks,
                               .ticks_left = (uint32_t)flying->ticks_left,
                               .radius = (uint32_t)world->setup.rules.power_radius,
                               .hurts = (uint32_t)sp_powers_victims(world, flying->aura).words[0]};
    }
    frame->ground_effects_count = (pb_size_t)powers->effect_count;
    for (int i = 0; i < powers->effect_count; i++) {
        const sp_ground_effect *effect = &powers->effects[i];
        frame->ground_effects[i] = (spate_GroundEffect){
            .id = effect->id,
            .x = (uint32_t)effect->centre.x,
            .y = (uint32_t)effect->centre.y,
            .radius = (uint32_t)effect->radius,
            .aura = (spate_Aura)effect->aura,
            .ticks_left = (uint32_t)effect->ticks_left,
            .hurts = (uint32_t)sp_powers_victims(world, effect->aura).words[0]};
    }
}

void sp_describe_frame(spate_Frame *frame, sp_match *match, bool with_centres) {
    const sp_world *world = match->world;
    frame->teams_count = (pb_size_t)world->teams;
    if (with_centres) sp_perception_refresh(&match->perception, world);
    for (int team = 0; team < world->teams; team++) {
        sp_point cursor = sp_world_cursor(world, team);
        sp_point centre = with_centres ? match->perception.census.centres[team] : (sp_point){0};
        sp_active_power active = sp_powers_active(world, team);
        frame->teams[team] =
            (spate_Team){.cursor_x = (uint32_t)cursor.x,
                         .cursor_y = (uint32_t)cursor.y,
                         .army = (uint32_t)world->armies[team],
                         .sequence = match->sequences[team],
                         .centre_x = (uint32_t)centre.x,
                         .centre_y = (uint32_t)centre.y,
                         .cooldown = (uint32_t)world->powers.cooldowns[team],
                         .score = world->setup.rules.respawn ? sp_score(world, team) : 0,
                         .respawn = (uint32_t)world->deathmatch.countdowns[team],
                         .power = (spate_Power)active.power,
                         .power_ticks = (uint32_t)active.ticks_left};
    }
    describe_powers(frame, world);
    sp_describe_standings(frame, world);
}

void sp_describe_ending(spate_Result *result, spate_Ending ending, sp_team_set winners) {
    result->ending = ending;
    result->winners_count = 0;
    SP_EACH_TEAM(team, winners)
        result->winners[result->winners_count++] = (uint32_t)team;
}

void sp_describe_result(spate_Result *result, const sp_match *match) {
    const sp_world *world = match->world;
    sp_replay_result ended = sp_replay_result_of(world);
    if (world->result.ending != SP_PLAYING) sp_describe_ending(result, ended.ending, ended.winners);
    const sp_history *history = &match->history;
    result->ticks = world->tick;
    result->history_step = history->step;
    result->scores_count = (pb_size_t)world->teams;
    for (int team = 0; team < world->teams; team++)
        result->scores[team] = sp_score(world, team);
    result->team_count = sp_setup_is_crowd(&world->setup, world->teams) ? result->scores_count : 0;
    result->teams_count = sp_list_standings(result->teams, result->team_count,
                                            sp_ranked_teams(world), result->scores, world->armies);
    for (int i = 0; i < result->teams_count; i++) {
        spate_Standing *standing = &result->teams[i];
        standing->history_count = (pb_size_t)history->count;
        _Static_assert(sizeof standing->history == sizeof history->armies[0], "see spate.options");
        memcpy(standing->history, history->armies[sp_result_team(result, i)],
               sizeof standing->history);
    }
}

_Static_assert(SP_RULE_COUNT <= SP_COUNT((spate_Room){0}.rules) &&
                   SP_RULE_NAME_BYTES <= sizeof((spate_Rule){0}.name),
               "proto/spate.options must leave room for every rule");

void sp_describe_seat_count(spate_Room *room, int teams) {
    room->seats_count = (pb_size_t)teams;
    room->team_count = teams > SP_MAX_LISTED_TEAMS ? (uint32_t)teams : 0;
}

void sp_describe_rules(spate_Room *room, const sp_rules *rules) {
    room->rules_count = 0;
    for (const sp_option *rule = SP_RULE_OPTIONS; rule->name; rule++) {
        spate_Rule *out = &room->rules[room->rules_count++];
        out->value = sp_rule_value(rules, rule);
        SP_TEXT_SET(out->name, rule->name);
    }
}
