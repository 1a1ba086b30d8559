#include "client/render/messages/apply_message.h"

#include "common/base/limits.h"
#include "common/base/numbers.h"

#include <string.h>

static void add_ground(sp_scene *scene, const spate_GroundEffect *ground, uint32_t ticks_left) {
    sp_scene_add_ground(scene, ground->id, (int)ground->x, (int)ground->y, (int)ground->radius,
                        (int)ground->aura, ticks_left, ground->effect, ground->aura_effect,
                        ground->hurts);
}

static bool apply_map(sp_scene *scene, const spate_Map *map) {
    if (!sp_scene_read_map(scene, (int)map->width, (int)map->height, map->walls.data,
                           map->walls.size))
        return false;
    sp_scene_set_weather(scene, map->weather);
    for (int i = 0; i < map->ground_effects_count; i++)
        add_ground(scene, &map->ground_effects[i], 0);
    for (int team = 0; team < map->team_colours_count; team++)
        sp_scene_set_team_colour(scene, team, map->team_colours[team]);
    return sp_scene_set_look(scene, map->wall_colour, map->floor_colour, (int)map->texture_width,
                             (int)map->texture_height, map->texture.data, map->texture.size) &&
           sp_scene_read_auras(scene, map->auras.data, map->auras.size) &&
           sp_scene_read_currents(scene, map->currents.data, map->currents.size);
}

static bool apply_frame(sp_scene *scene, const spate_Frame *frame,
                        const sp_snapshot_reader *reader) {
    if (!sp_scene_show_frame(scene, frame->tick, reader ? &reader->picture : NULL,
                             reader ? &reader->overview : NULL))
        return false;
    for (int i = 0; i < frame->teams_count; i++) {
        const spate_Team *team = &frame->teams[i];
        int number = frame->team_count ? (int)team->team : i;
        sp_scene_set_team(scene, number, (int)team->cursor_x, (int)team->cursor_y, team->army);
        sp_scene_set_team_state(scene, number, (int)team->power, team->respawn);
    }
    for (int i = 0; i < frame->projectiles_count; i++) {
        const spate_Projectile *shot = &frame->projectiles[i];
        sp_scene_add_projectile(scene, shot->id, (int)shot->team, (int)shot->aura,
                                (int)shot->from_x, (int)shot->from_y, (int)shot->to_x,
                                (int)shot->to_y, shot->ticks, shot->ticks_left, (int)shot->radius,
                                shot->hurts);
    }
    for (int i = 0; i < frame->ground_effects_count; i++)
        if (frame->ground_effects[i].ticks_left)
            add_ground(scene, &frame->ground_effects[i], frame->ground_effects[i].ticks_left);
    return true;
}

int sp_room_rule(const spate_Room *room, const char *name, int default_value) {
    for (int i = 0; i < room->rules_count; i++)
        if (strcmp(room->rules[i].name, name) == 0) return room->rules[i].value;
    return default_value;
}

static void apply_room(sp_scene *scene, const spate_Room *room) {
    int speed = room->replay ? sp_clamp((int)room->speed, 1, 1000) : 100;
    sp_scene_set_tick_rate(scene,
                           sp_clamp(sp_room_rule(room, "tick-rate", 60), 1, 1000) * speed / 100);
    sp_scene_set_crowd(scene, sp_room_is_crowded(room), (int)room->sides);
    for (int team = 0; team < room->seats_count; team++)
        sp_scene_set_alliance(scene, team, (int)room->seats[team].alliance);
    sp_scene_set_joins(scene, sp_room_rule(room, "wrap", 0), sp_room_rule(room, "wrap-mirror", 0));
    if (room->phase == spate_PHASE_LOBBY) sp_scene_clear_match(scene);
}

static void apply_seats(sp_scene *scene, const spate_Seats *seats) {
    for (int i = 0; i < seats->seats_count; i++)
        sp_scene_set_alliance(scene, (int)seats->seats[i].team, (int)seats->seats[i].alliance);
}

static void apply_result(sp_scene *scene, const spate_Result *result) {
    sp_team_set winners = SP_NO_TEAMS;
    for (int i = 0; i < result->winners_count; i++)
        if (result->winners[i] < SP_MAX_TEAMS) sp_team_set_add(&winners, (int)result->winners[i]);
    sp_scene_set_result(scene, &winners);
}

bool sp_apply_message(sp_scene *scene, const spate_ServerMessage *message,
                      const sp_snapshot_reader *reader) {
    const spate_Field *field = &message->kind.field;
    switch (message->which_kind) {
    case spate_ServerMessage_map_tag: return apply_map(scene, &message->kind.map);
    case spate_ServerMessage_frame_tag: return apply_frame(scene, &message->kind.frame, reader);
    case spate_ServerMessage_room_tag: apply_room(scene, &message->kind.room); return true;
    case spate_ServerMessage_seats_tag: apply_seats(scene, &message->kind.seats); return true;
    case spate_ServerMessage_result_tag: apply_result(scene, &message->kind.result); return true;
    case spate_ServerMessage_effects_tag:
        return sp_scene_set_effects(scene, message->kind.effects.set.data,
                                    message->kind.effects.set.size);
    case spate_ServerMessage_leaves_tag:
        return sp_scene_set_leaves(scene, message->kind.leaves.leaves.data,
                                   message->kind.leaves.leaves.size);
    case spate_ServerMessage_field_tag:
        return sp_scene_set_field(scene, (int)field->team, field->ways.data, field->ways.size);
    default: return true;
    }
}
