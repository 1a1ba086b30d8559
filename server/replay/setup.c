#include "server/replay/setup.h"

#include "common/text/text.h"
#include "server/replay/container.h"

#include <stdlib.h>

enum { MAX_RULES = 1024, MAX_COLOUR = SP_COLOUR_GIVEN | 0xffffff };
_Static_assert((int)SP_RULE_COUNT <= MAX_RULES, "a reader must take every rule that is written");

static void write_rules(sp_byte_buffer *body, const sp_rules *rules) {
    sp_put_number(body, SP_RULE_COUNT);
    for (const sp_option *rule = SP_RULE_OPTIONS; rule->name; rule++) {
        sp_put_text(body, rule->name, SP_RULE_NAME_BYTES);
        sp_put_signed(body, sp_rule_value(rules, rule));
    }
}

static void write_ground(sp_byte_buffer *body, const sp_map *map) {
    size_t cells = (size_t)map->width * map->height;
    sp_put_number(body, (uint64_t)map->width);
    sp_put_number(body, (uint64_t)map->height);
    sp_put_packed(body, map->floor, cells);
    sp_put_number(body, map->auras != NULL);
    if (map->auras) sp_put_packed(body, map->auras, cells);
    sp_put_number(body, (uint64_t)map->disc_count);
    for (int i = 0; i < map->disc_count; i++) {
        const sp_disc *disc = &map->discs[i];
        sp_put_signed(body, disc->x);
        sp_put_signed(body, disc->y);
        sp_put_number(body, (uint64_t)disc->radius);
        sp_put_number(body, disc->aura);
        sp_put_text(body, disc->effect, sizeof disc->effect);
        sp_put_text(body, disc->aura_effect, sizeof disc->aura_effect);
    }
}

static void write_look(sp_byte_buffer *body, const sp_look *look) {
    sp_put_text(body, look->title, sizeof look->title);
    sp_put_text(body, look->weather, sizeof look->weather);
    sp_put_number(body, look->wall_colour);
    sp_put_number(body, look->floor_colour);
    sp_put_number(body, look->texture ? (uint64_t)look->texture_width : 0);
    sp_put_number(body, look->texture ? (uint64_t)look->texture_height : 0);
    if (look->texture)
        sp_put_packed(body, look->texture, (size_t)3 * look->texture_width * look->texture_height);
}

/* Files of release 1 end before this part. */
static void write_additions(sp_byte_buffer *body, const sp_setup *setup) {
    const sp_map *map = setup->layout->map;
    for (int team = 0; team < setup->layout->teams; team++) {
        sp_put_number(body, setup->traits[team]);
        sp_put_number(body, setup->handicaps[team]);
        sp_put_number(body, map->look.team_colours[team]);
    }
    sp_put_number(body, map->currents != NULL);
    if (map->currents) sp_put_packed(body, map->currents, (size_t)map->width * map->height);
}

static void write_arena(sp_byte_buffer *body, const sp_setup *setup) {
    sp_put_number(body, setup->arena.on);
    if (!setup->arena.on) return;
    sp_put_number(body, (uint64_t)setup->arena.sides);
    sp_put_teams(body, setup->arena.starters, setup->layout->teams);
}

void sp_setup_write(sp_byte_buffer *body, const sp_replay_label *label, const sp_setup *setup) {
    const sp_layout *layout = setup->layout;
    sp_put_text(body, label->room, sizeof label->room);
    sp_put_text(body, label->map, sizeof label->map);
    sp_put_number(body, label->started > 0 ? (uint64_t)label->started : 0);
    sp_put_fixed(body, setup->seed, 8);
    write_rules(body, &setup->rules);
    write_ground(body, layout->map);
    write_look(body, &layout->map->look);
    sp_put_number(body, (uint64_t)layout->teams);
    for (int team = 0; team < layout->teams; team++) {
        sp_put_number(body, setup->alliances[team]);
        sp_put_number(body, (uint64_t)layout->starts[team].x);
        sp_put_number(body, (uint64_t)layout->starts[team].y);
    }
    write_additions(body, setup);
    if (sp_setup_is_crowd(setup, layout->teams)) write_arena(body, setup);
}

#define TAKE_TEXT(reader, to) sp_text_copy(to, sizeof(to), sp_take_text(reader, sizeof(to)))

/* A rule that the file does not name came later, and has its frozen value. */
static bool read_rules(sp_byte_reader *reader, sp_replay *replay, sp_error *error) {
    replay->setup.rules = sp_rules_frozen();
    replay->setup.rules_version = replay->rules_version;
    for (int count = sp_take_int(reader, MAX_RULES); count > 0; count--) {
        const char *name = sp_take_text(reader, SP_RULE_NAME_BYTES);
        int64_t value = sp_take_signed(reader);
        if (reader->failed || sp_rules_set(&replay->setup.rules, name, value, error)) continue;
        char what[SP_RULE_NAME_BYTES + 48];
        snprintf(what, sizeof what, "a rule (%s = %lld)", name, (long long)value);
        return sp_refuse_newer(replay, what, error);
    }
    return true;
}

static uint8_t *take_plane(sp_byte_reader *reader, size_t size) {
    sp_bytes packed = sp_take_packed(reader);
    uint8_t *plane = reader->failed || !size ? NULL : malloc(size);
    reader->failed |= !plane || !sp_unpack(NULL, packed, plane, size);
    return plane;
}

/* Also counts the floor. */
static bool cells_are_valid(sp_map *map) {
    bool faulty = false;
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            int cell = y * map->width + x;
            bool inside = sp_box_holds((sp_box){1, 1, map->width - 1, map->height - 1}, x, y);
            faulty |= map->floor[cell] > inside;
            faulty |= map->auras && map->auras[cell] >= (map->floor[cell] ? SP_AURA_KINDS : 1);
            map->floor_cells += map->floor[cell] != 0;
        }
    }
    return !faulty;
}

static void read_ground(sp_byte_reader *reader, sp_map *map) {
    map->width = sp_take_int(reader, SP_MAX_MAP_SIDE);
    map->height = sp_take_int(reader, SP_MAX_MAP_SIDE);
    size_t cells = (size_t)map->width * map->height;
    map->floor = take_plane(reader, cells);
    if (sp_take_int(reader, 1)) map->auras = take_plane(reader, cells);
    reader->failed = reader->failed || !map->floor || !cells_are_valid(map);

    int count = sp_take_int(reader, SP_MAX_DISCS);
    if (count) map->discs = calloc((size_t)count, sizeof *map->discs);
    reader->failed |= count && !map->discs;
    while (map->discs && map->disc_count < count) {
        sp_disc *disc = &map->discs[map->disc_count++];
        disc->x = (int16_t)sp_take_signed(reader);
        disc->y = (int16_t)sp_take_signed(reader);
        disc->radius = sp_take_int(reader, INT16_MAX);
        disc->aura = sp_take_int(reader, SP_AURA_KINDS - 1);
        TAKE_TEXT(reader, disc->effect);
        TAKE_TEXT(reader, disc->aura_effect);
    }
}

static void read_look(sp_byte_reader *reader, sp_look *look) {
    TAKE_TEXT(reader, look->title);
    TAKE_TEXT(reader, look->weather);
    look->wall_colour = (uint32_t)sp_take_int(reader, MAX_COLOUR);
    look->floor_colour = (uint32_t)sp_take_int(reader, MAX_COLOUR);
    look->texture_width = sp_take_int(reader, SP_MAX_TEXTURE_SIDE);
    look->texture_height = sp_take_int(reader, SP_MAX_TEXTURE_SIDE);
    if (look->texture_width || look->texture_height)
        look->texture = take_plane(reader, (size_t)3 * look->texture_width * look->texture_height);
}

static void read_teams(sp_byte_reader *reader, sp_replay *replay) {
    sp_map *map = &replay->map;
    replay->teams = map->start_count =
        sp_take_int(reader, replay->container_version > 1 ? SP_MAX_TEAMS : SP_CROWD_TEAMS - 1);
    reader->failed |= replay->teams < 2;
    for (int team = 0; team < replay->teams && !reader->failed; team++) {
        sp_point *start = &map->starts[team];
        replay->setup.alliances[team] = (uint8_t)sp_take_int(reader, UINT8_MAX);
        start->x = sp_take_int(reader, map->width - 1);
        start->y = sp_take_int(reader, map->height - 1);
        reader->failed |= !map->floor[start->y * map->width + start->x];
    }
}

static void read_additions(sp_byte_reader *reader, sp_replay *replay) {
    sp_map *map = &replay->map;
    for (int team = 0; team < replay->teams; team++) {
        replay->setup.traits[team] = (uint8_t)sp_take_int(reader, SP_TRAIT_KINDS - 1);
        replay->setup.handicaps[team] = (uint8_t)sp_take_int(reader, SP_MAX_HANDICAP);
        map->look.team_colours[team] = (uint32_t)sp_take_int(reader, MAX_COLOUR);
    }
    size_t cells = (size_t)map->width * map->height;
    if (sp_take_int(reader, 1)) map->currents = take_plane(reader, cells);
    for (size_t cell = 0; map->currents && !reader->failed && cell < cells; cell++)
        reader->failed = map->currents[cell] > (map->floor[cell] ? SP_DIRECTIONS : 0);
}

static void read_arena(sp_byte_reader *reader, sp_replay *replay) {
    sp_arena_setup *arena = &replay->setup.arena;
    arena->on = sp_take_int(reader, replay->setup.rules.respawn > 0);
    if (!arena->on) return;
    arena->sides = sp_take_int(reader, SP_MAX_SIDES);
    arena->starters = sp_take_teams(reader, replay->teams);
}

bool sp_setup_read(sp_bytes body, sp_replay *replay, sp_error *error) {
    sp_byte_reader reader = {.rest = body};
    TAKE_TEXT(&reader, replay->label.room);
    TAKE_TEXT(&reader, replay->label.map);
    replay->label.started = (int64_t)sp_take_number(&reader, INT64_MAX);
    replay->setup.seed = sp_take_fixed(&reader, 8);
    replay->setup.simd = SP_SIMD_AUTO;
    if (!read_rules(&reader, replay, error)) return false;
    read_ground(&reader, &replay->map);
    read_look(&reader, &replay->map.look);
    read_teams(&reader, replay);
    if (!reader.failed && reader.rest.size) read_additions(&reader, replay);
    if (!reader.failed && replay->container_version > 1) read_arena(&reader, replay);
    sp_joins joins = replay->map.joins = sp_rules_joins(&replay->setup.rules);
    reader.failed |= joins.mirrored & ~joins.joined || !sp_map_can_join(&replay->map, joins);
    return !reader.failed || sp_fail(error, "the file is damaged: its map or teams make no sense.");
}

bool sp_setup_check_floor(const sp_map *map, sp_error *error) {
    bool connected;
    return sp_map_is_connected(map, map->joins, &connected, error) &&
           (connected || sp_fail(error, "the file is damaged: its map's floor is in pieces."));
}
