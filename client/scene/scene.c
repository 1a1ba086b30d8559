#include "client/scene/palette.h"
#include "client/scene/sound.h"
#include "client/scene/state.h"
#include "common/base/numbers.h"
#include "common/snapshot/walls.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_GLIDE 0.25F /* seconds */

sp_scene *sp_scene_create(void) {
    sp_scene *scene = calloc(1, sizeof *scene);
    if (!scene) return NULL;
    scene->show = sp_show_create();
    if (!scene->show) {
        free(scene);
        return NULL;
    }
    scene->tick_rate = 60;

    sp_view_settle(&scene->view);
    return scene;
}

void sp_scene_destroy(sp_scene *scene) {
    if (!scene) return;
    sp_show_destroy(scene->show);
    sp_snapshot_reader_reset(&scene->reader);
    sp_overlay_set_leaves(&scene->overlay, NULL, 0);
    sp_armies_set_map(&scene->armies, NULL, 0, 0);
    sp_backdrop_destroy(&scene->backdrop);
    free(scene->pixels);
    free(scene);
}

static uint8_t *make_floor(int width, int height) {
    if (width < 1 || width > SP_MAX_MAP_SIDE || height < 1 || height > SP_MAX_MAP_SIDE) return NULL;
    return malloc((size_t)width * height);
}

static void adopt_floor(sp_scene *scene, int width, int height, uint8_t *floor) {
    sp_scene_clear_match(scene);
    sp_backdrop_set_floor(&scene->backdrop, floor);
    sp_armies_set_map(&scene->armies, floor, width, height);
    sp_overlay_set_leaves(&scene->overlay, NULL, 0);
    sp_snapshot_reader_reset(&scene->reader);
    scene->view.map_width = scene->reader.map_width = width;
    scene->view.map_height = scene->reader.map_height = height;
    scene->view.zoom = 1;
    sp_view_settle(&scene->view);
    scene->weather[0] = '\0';
    scene->lasting_grounds.count = 0;
    scene->map_is_news = true;
}

bool sp_scene_set_map(sp_scene *scene, int width, int height, const uint8_t *floor) {
    uint8_t *copy = make_floor(width, height);
    if (copy) adopt_floor(scene, width, height, memcpy(copy, floor, (size_t)width * height));
    return copy;
}

bool sp_scene_read_map(sp_scene *scene, int width, int height, const uint8_t *walls, size_t size) {
    uint8_t *floor = make_floor(width, height);
    if (!floor || !sp_walls_decode(walls, size, floor, (size_t)width * height)) {
        free(floor);
        return false;
    }
    adopt_floor(scene, width, height, floor);
    return true;
}

bool sp_scene_set_look(sp_scene *scene, uint32_t wall_colour, uint32_t floor_colour,
                       int texture_width, int texture_height, const uint8_t *texture, size_t size) {
    bool textured = texture_width > 0 && texture_width <= SP_SCENE_MAX_TEXTURE_SIDE &&
                    texture_height > 0 && texture_height <= SP_SCENE_MAX_TEXTURE_SIDE &&
                    size == (size_t)3 * texture_width * texture_height;
    sp_backdrop_set_look(&scene->backdrop, wall_colour, floor_colour, textured ? texture_width : 0,
                         textured ? texture_height : 0, texture);
    return textured || !size;
}

bool sp_scene_read_auras(sp_scene *scene, const uint8_t *auras, size_t size) {
    size_t cells = (size_t)scene->view.map_width * scene->view.map_height;
    return cells && sp_backdrop_read_auras(&scene->backdrop, cells, auras, size);
}

bool sp_scene_set_effects(sp_scene *scene, const uint8_t *set, size_t size) {
    return sp_show_load(scene->show, set, size);
}

void sp_scene_set_weather(sp_scene *scene, const char *name) {
    strncpy(scene->weather, name ? name : "", sizeof scene->weather - 1);
    scene->map_is_news = true;
}

void sp_scene_set_effects_level(sp_scene *scene, sp_scene_effects level) {
    static const sp_show_level LEVELS[] = {SP_SHOW_OFF, SP_SHOW_LOW, SP_SHOW_FULL};
    sp_show_set_level(scene->show, LEVELS[sp_clamp((int)level, 0, SP_SCENE_EFFECTS_FULL)]);
}

void sp_scene_set_tick_rate(sp_scene *scene, int tick_rate) {
    scene->tick_rate = sp_clamp(tick_rate, 1, 10000);
}

static void sound(sp_scene *scene, sp_sound which) {
    if (!scene->cut) scene->sounds |= 1U << which;
}

static void listen_to_frame(sp_scene *scene) {
    const sp_pieces *pieces = &scene->pieces;
    int still_flying = 0;
    for (int i = 0; i < pieces->projectile_count; i++)
        for (int old = 0; old < scene->old_projectile_count; old++)
            still_flying += scene->old_projectiles[old] == pieces->projectiles[i].id;
    if (still_flying < pieces->projectile_count) sound(scene, SP_SOUND_FIRE);
    if (still_flying < scene->old_projectile_count) sound(scene, SP_SOUND_LAND);
    scene->old_projectile_count = pieces->projectile_count;
    for (int i = 0; i < pieces->projectile_count; i++)
        scene->old_projectiles[i] = pieces->projectiles[i].id;

    float total = 1;
    for (int team = 0; team < pieces->team_count; team++)
        total += (float)pieces->teams[team].army;
    /* A thousandth of all particles in a tick is a rout. */
    float pace = scene->cut ? 0
                            : 1000 * (float)scene->turned /
                                  (total * (float)(scene->tick_gap + !scene->tick_gap));
    scene->battle += (sqrtf(fminf(pace, 1)) - scene->battle) / 8;
}

void sp_scene_digest(sp_scene *scene) {
    const sp_pieces *pieces = &scene->pieces;
    if (scene->map_is_news && scene->backdrop.floor)
        sp_show_set_map(scene->show, &(sp_show_map){.width = scene->view.map_width,
                                                    .height = scene->view.map_height,
                                                    .floor = scene->backdrop.floor,
                                                    .weather = scene->weather,
                                                    .grounds = scene->lasting_grounds.each,
                                                    .ground_count = scene->lasting_grounds.count});
    scene->map_is_news = false;
    if (!scene->frame_is_news) return;
    scene->frame_is_news = false;
    listen_to_frame(scene);
    sp_show_take_frame(
        scene->show,
        &(sp_show_frame){.tick = scene->tick,
                         .tick_rate = scene->tick_rate,
                         .picture = scene->armies.picture.blocks ? &scene->armies.picture : NULL,
                         .teams = pieces->teams,
                         .team_count = pieces->team_count,
                         .projectiles = pieces->projectiles,
                         .projectile_count = pieces->projectile_count,
                         .grounds = pieces->grounds.each,
                         .ground_count = pieces->grounds.count});
}

bool sp_scene_show_frame(sp_scene *scene, uint32_t tick, const sp_picture *picture) {
    if (!scene->backdrop.floor) return false;
    sp_scene_digest(scene);
    sp_pieces_hold_cursors(&scene->pieces, sp_scene_progress(scene));
    scene->tick_gap = tick - scene->tick;
    scene->cut = !scene->has_frame || scene->tick_gap > (uint32_t)scene->tick_rate;
    /* Frames come unevenly, so a glide lasts as long as the gaps have lately been. */
    float gap = fminf(scene->since_frame, LONGEST_GLIDE);
    if (!scene->cut)
        scene->frame_gap += (gap - scene->frame_gap) / (scene->frame_gap > 0 ? 4.0F : 1.0F);
    scene->over &= !scene->cut;
    scene->since_frame = 0;
    scene->tick = tick;
    scene->turned = 0;
    scene->has_frame = scene->frame_is_news = true;
    scene->pieces.team_count = scene->pieces.projectile_count = scene->pieces.grounds.count = 0;
    return sp_armies_take(&scene->armies, picture, scene->cut);
}

bool sp_scene_read_frame(sp_scene *scene, uint32_t tick, int detail, bool keyframe,
                         const uint8_t *bytes, size_t size, uint32_t checksum) {
    sp_error error;
    return sp_snapshot_read(&scene->reader, &(sp_snapshot){detail, keyframe, bytes, size, checksum},
                            &error) &&
           sp_scene_show_frame(scene, tick, &scene->reader.picture);
}

static bool is_team(int team) {
    return team >= 0 && team < SP_MAX_TEAMS;
}

static int on_map(int place) {
    return sp_clamp(place, 0, SP_MAX_MAP_SIDE);
}

static int counted(uint32_t number) {
    return number < 1U << 25 ? (int)number : 1 << 25;
}

void sp_scene_set_team(sp_scene *scene, int team, int cursor_x, int cursor_y, uint32_t army) {
    if (!is_team(team)) return;
    sp_show_team *shown = &scene->pieces.teams[team];
    sp_shown_cursor *cursor = &scene->pieces.cursors[team];
    if (shown->army && !army) sound(scene, cursor->own ? SP_SOUND_LOSE : SP_SOUND_OUT);
    scene->turned += (uint32_t)sp_max(shown->army - counted(army), 0);
    *shown = (sp_show_team){on_map(cursor_x), on_map(cursor_y), counted(army), sp_team_rgb(team),
                            shown->side};
    scene->pieces.team_count = sp_max(scene->pieces.team_count, team + 1);
    if (!scene->cut) return;
    cursor->from_x = (float)shown->cursor_x + 0.5F;
    cursor->from_y = (float)shown->cursor_y + 0.5F;
}

void sp_scene_set_alliance(sp_scene *scene, int team, int alliance) {
    if (is_team(team)) scene->pieces.teams[team].side = alliance;
}

void sp_scene_add_projectile(sp_scene *scene, uint32_t id, int team, int aura, int from_x,
                             int from_y, int to_x, int to_y, uint32_t ticks, uint32_t ticks_left) {
    sp_pieces *pieces = &scene->pieces;
    if (is_team(team) && pieces->projectile_count < SP_MOST_PROJECTILES)
        pieces->projectiles[pieces->projectile_count++] = (sp_show_projectile){
            id,           team,         aura,           on_map(from_x),     on_map(from_y),
            on_map(to_x), on_map(to_y), counted(ticks), counted(ticks_left)};
}

void sp_scene_add_ground(sp_scene *scene, uint32_t id, int x, int y, int radius, int aura,
                         uint32_t ticks_left, const char *effect, const char *aura_effect) {
    sp_grounds_add(
        ticks_left ? &scene->pieces.grounds : &scene->lasting_grounds,
        (sp_show_ground){id, on_map(x), on_map(y), on_map(radius), aura, effect, aura_effect});
    scene->map_is_news |= !ticks_left;
}

void sp_scene_set_result(sp_scene *scene, uint32_t winners) {
    if (scene->over) return;
    sp_scene_digest(scene);
    scene->over = true;
    sp_show_take_result(scene->show, winners);
    bool played = false;
    bool won = false;
    for (int team = 0; team < scene->pieces.team_count; team++) {
        played |= scene->pieces.cursors[team].own;
        won |= scene->pieces.cursors[team].own && winners >> team & 1;
    }
    scene->sounds &= ~(1U << SP_SOUND_OUT);
    if (winners) sound(scene, played && !won ? SP_SOUND_LOSE : SP_SOUND_WIN);
}

void sp_scene_clear_match(sp_scene *scene) {
    sp_armies_take(&scene->armies, NULL, true);
    sp_scene_hide_field(scene);
    scene->pieces.team_count = scene->pieces.projectile_count = scene->pieces.grounds.count = 0;
    scene->map_is_news |= scene->has_frame;
    scene->has_frame = scene->frame_is_news = scene->over = false;
    scene->battle = 0;
}

bool sp_scene_set_leaves(sp_scene *scene, const uint8_t *leaves, size_t size) {
    return sp_overlay_set_leaves(&scene->overlay, leaves, size);
}

bool sp_scene_set_field(sp_scene *scene, int team, const uint8_t *ways, size_t size) {
    return sp_overlay_set_ways(&scene->overlay, team, ways, size);
}

void sp_scene_hide_field(sp_scene *scene) {
    sp_overlay_set_ways(&scene->overlay, 0, NULL, 0);
}

void sp_scene_aim(sp_scene *scene, int team, float x, float y) {
    if (!is_team(team)) return;
    sp_shown_cursor *cursor = &scene->pieces.cursors[team];
    cursor->own = true;
    cursor->aim_x = sp_limit(x, 0, (float)scene->view.map_width);
    cursor->aim_y = sp_limit(y, 0, (float)scene->view.map_height);
    for (int other = 0; other < team; other++)
        if (scene->pieces.cursors[other].own) return;
    sp_show_set_self(scene->show, cursor->aim_x, cursor->aim_y);
}

void sp_scene_release(sp_scene *scene, int team) {
    if (is_team(team)) scene->pieces.cursors[team].own = false;
}

void sp_scene_advance(sp_scene *scene, float seconds) {
    seconds = sp_limit(seconds, 0, 60);
    sp_scene_digest(scene);
    scene->since_frame += seconds;
    if (scene->since_frame > LONGEST_GLIDE) scene->battle *= fmaxf(1 - 8 * seconds, 0);
    sp_show_advance(scene->show, seconds);
}

uint32_t sp_scene_take_sounds(sp_scene *scene) {
    sp_scene_digest(scene);
    uint32_t sounds = scene->sounds;
    scene->sounds = 0;
    return sounds;
}

float sp_scene_battle(const sp_scene *scene) {
    return scene->battle;
}
