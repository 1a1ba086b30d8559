#include "server/config/rooms.h"

#include "common/options/declare.h"
#include "common/text/text.h"
#include "server/config/arena.h"
#include "server/config/reference.h"
#include "server/config/seat_lists.h"

#include <string.h>
#include <strings.h>

enum { MAX_PASSWORD_BYTES = 127 };

typedef struct {
    const char *map, *rotation;
    int bot;
    sp_seat_lists seats;
    sp_arena_options arena;
    sp_room_plan room;
} plan;

const sp_option SP_ROOM_OPTIONS[] = {
    SP_OPTION(TEXT, "map", "NAME|FILE", plan, map, "the room's map"),
    SP_OPTION(TEXT, "rotation", "LIST", plan, rotation, "maps to play in turn, between commas"),
    SP_OPTION(NUMBER, "teams", "N", plan, room.settings.teams, "how many armies", .min = 2,
              .max = SP_MAX_TEAMS),
    SP_OPTION(NUMBER, "bots", "N", plan, room.bots,
              "with one for every team the room plays by itself", .default_value = "0",
              .max = SP_MAX_TEAMS),
    SP_OPTION(CHOICE, "bot", "KIND", plan, bot, "the kind of bot", .choices = SP_BOT_NAMES),
    SP_OPTION(TEXT, "password", "SECRET", plan, room.password,
              "needed to join or watch; at most 127 bytes"),
    SP_FLAG("unlisted", plan, room.unlisted, "only those who know the room's name can find it"),
    SP_OPTION(NUMBER, "spectator-delay", "SECONDS", plan, room.spectator_delay,
              "hold back all that spectators get", .max = SP_MAX_DELAY_SECONDS),
    {0},
};

typedef struct {
    sp_config *config;
    sp_catalog *catalog;
    const sp_game_config *lobby;
} context;

const char *sp_rotation_next(sp_config *config, sp_source source, const char **list) {
    for (*list += strspn(*list, "[ \t,"); **list; *list += strspn(*list, " \t,")) {
        size_t size = strcspn(*list, ",");
        char *item = sp_config_keep(config, size + 1);
        if (!item) return NULL;
        memcpy(item, *list, size);
        *list += size;
        if (!**list && item[size - 1] == ']' && !strchr(item, '[')) item[size - 1] = '\0';
        sp_ini_unquote(item);
        if (*item) return source == SP_BY_FILE ? sp_config_resolve_map(config, item) : item;
    }
    return NULL;
}

static bool check_fit(const context *in, sp_settings settings, const sp_named_map *named,
                      sp_error *error) {
    sp_settings_set_map(&settings, named);
    bool fits = named->map.width * named->map.height <= in->lobby->limits.max_cells
                    ? sp_settings_check(&settings, error)
                    : sp_fail(error, "the map has more cells than max-cells allows.");
    if (!fits) sp_error_locate(error, named->name);
    return fits;
}

static bool load_rotation(const context *in, const char *list, sp_source source, sp_room_plan *room,
                          sp_error *error) {
    size_t capacity = 1;
    for (const char *comma = list; (comma = strchr(comma, ',')); comma++)
        capacity++;
    if (capacity > SP_MAX_MAPS)
        return sp_fail(error, "a rotation has at most %d maps.", SP_MAX_MAPS);
    const sp_named_map **maps = sp_config_keep(in->config, capacity * sizeof(void *));
    if (!maps) return sp_fail(error, "out of memory.");
    room->rotation = maps;
    for (const char *item; (item = sp_rotation_next(in->config, source, &list));) {
        const sp_named_map *map = sp_catalog_load(in->catalog, item, error);
        if (!map || !check_fit(in, room->settings, map, error)) return false;
        maps[room->rotation_count++] = map;
    }
    return room->rotation_count || sp_fail(error, "the rotation names no map.");
}

static bool check_name(const sp_game_config *lobby, const char *name, sp_error *error) {
    int characters = sp_text_characters(name);
    if (characters < 1 || characters > SP_MAX_NAME_CHARACTERS)
        return sp_fail(error, "a room needs a name of 1 to %d printable characters: [room NAME].",
                       SP_MAX_NAME_CHARACTERS);
    for (int i = 0; i < lobby->room_count; i++)
        if (strcasecmp(lobby->rooms[i].name, name) == 0)
            return sp_fail(error, "there is already a room called %s. Rename one of the two.",
                           name);
    return lobby->room_count < SP_MAX_PERSISTENT_ROOMS ||
           sp_fail(error, "a server has at most %d persistent rooms.", SP_MAX_PERSISTENT_ROOMS);
}

/* The server's traits and handicaps are for the seats of ordinary rooms. */
static bool apply_arena(plan *made, const sp_origins *origins, const char **culprit,
                        sp_error *error) {
    sp_settings *settings = &made->room.settings;
    sp_arena_values values = {&settings->teams, &made->room.bots, &made->rotation,
                              &settings->rules};
    if (!sp_arena_options_apply(made->arena, origins, values, culprit, error)) return false;
    sp_arena_options_mark(made->arena, settings);
    if (made->arena.on) made->seats = (sp_seat_lists){"", ""};
    return true;
}

/* Checks what no one key decides. `culprit` is the key to blame. */
static bool settle(const context *in, plan *made, const char **culprit, sp_error *error) {
    sp_room_plan *room = &made->room;
    *culprit = "password";
    if (room->password && strlen(room->password) > MAX_PASSWORD_BYTES)
        return sp_fail(error, "a password has at most %d bytes.", MAX_PASSWORD_BYTES);
    *culprit = "bots";
    if (room->bots > room->settings.teams)
        return sp_fail(error, "%d bots do not fit %d teams. Add teams = %d.", room->bots,
                       room->settings.teams, room->bots);
    if (!sp_seat_lists_apply(&made->seats, &room->settings, culprit, error)) return false;
    *culprit = "rotation";
    if (made->rotation && made->map)
        return sp_fail(error, "a room has a map or a rotation, not both. Remove one of the two.");
    if (made->rotation && !load_rotation(in, made->rotation, SP_BY_FILE, room, error)) return false;
    *culprit = "map";
    const sp_named_map *map = room->rotation_count ? room->rotation[0] : room->settings.map;
    if (made->map) map = sp_catalog_load(in->catalog, made->map, error);
    if (!map || !check_fit(in, room->settings, map, error)) return false;
    sp_settings_set_map(&room->settings, map);
    room->bot = made->bot;
    return true;
}

static bool read_room(const context *in, const sp_ini_entry *heading, sp_room_plan *room,
                      sp_error *error) {
    sp_config *config = in->config;
    plan made = {.bot = (int)in->lobby->main.bot,
                 .room = {.name = room->name,
                          .settings = *sp_default_settings(in->lobby),
                          .spectator_delay = in->lobby->main.spectator_delay}};
    const sp_option_group groups[] = {{NULL, SP_ROOM_OPTIONS, &made},
                                      {NULL, SP_ARENA_OPTIONS, &made.arena},
                                      {NULL, SP_SEAT_LIST_OPTIONS, &made.seats},
                                      {NULL, SP_RULE_OPTIONS, &made.room.settings.rules},
                                      {0}};
    sp_origins origins = {0};
    const sp_ini_entry *end = config->ini.entries + config->ini.count;
    for (const sp_ini_entry *entry = heading + 1; entry < end && entry->key; entry++) {
        if (sp_config_apply(config, entry, groups, &origins, error)) continue;
        if (sp_options_nearest(groups, entry->key).distance > 2)
            sp_text_append(error->text, sizeof error->text,
                           " The server's own keys go under [server].");
        return sp_config_blame_line(config, entry->line, error);
    }
    made.room.settings.given_rules |= sp_origins_given(&origins, SP_RULE_OPTIONS);
    const char *culprit;
    bool settled =
        apply_arena(&made, &origins, &culprit, error) && settle(in, &made, &culprit, error);
    *room = made.room;
    if (settled) return true;
    return sp_origins_source(&origins, culprit)
               ? sp_config_blame(config, &origins, culprit, error)
               : sp_config_blame_line(config, heading->line, error);
}

bool sp_rooms_read(sp_config *config, const char *rotation, sp_catalog *catalog,
                   sp_game_config *lobby, sp_error *error) {
    context in = {config, catalog, lobby};
    sp_room_plan first = {.settings = lobby->main.settings};
    if (rotation && !load_rotation(&in, rotation, sp_origins_source(&config->origins, "rotation"),
                                   &first, error))
        return sp_config_blame(config, &config->origins, "rotation", error);
    lobby->limits.expects_halls = lobby->main.settings.arena;
    lobby->main.rotation = first.rotation;
    lobby->main.rotation_count = first.rotation_count;

    sp_room_plan *rooms = sp_config_keep(config, SP_MAX_PERSISTENT_ROOMS * sizeof *rooms);
    if (!rooms) return sp_fail(error, "out of memory.");
    lobby->rooms = rooms;
    for (int i = 0; i < config->ini.count; i++) {
        const sp_ini_entry *entry = &config->ini.entries[i];
        const char *name = entry->key ? NULL : sp_config_room_name(config, entry->section);
        if (!name || strcasecmp(name, "main") == 0) continue;
        if (!check_name(lobby, name, error))
            return sp_config_blame_line(config, entry->line, error);
        rooms[lobby->room_count].name = name;
        if (!read_room(&in, entry, &rooms[lobby->room_count], error)) return false;
        lobby->limits.expects_halls |= rooms[lobby->room_count++].settings.arena;
    }
    return true;
}

void sp_rooms_print(const sp_game_config *lobby, FILE *out) {
    for (int i = 0; i < lobby->room_count; i++) {
        plan shown = {.bot = (int)lobby->rooms[i].bot, .room = lobby->rooms[i]};
        const sp_room_plan *room = &shown.room;
        if (!room->rotation_count) shown.map = room->settings.map->name;
        fprintf(out, "\n[room %s]\n", room->name);
        for (int map = 0; map < room->rotation_count; map++)
            fprintf(out, "%s%s%s", map ? ", " : "rotation = ", room->rotation[map]->name,
                    map + 1 == room->rotation_count ? "\n" : "");
        sp_reference_print_values(SP_ROOM_OPTIONS, &shown, UINT64_MAX, out);
        sp_arena_options arena = {room->settings.arena, room->settings.sides};
        if (arena.on)
            sp_reference_print_values(SP_ARENA_OPTIONS, &arena, UINT64_MAX, out);
        else
            sp_seat_lists_print(&room->settings, sp_default_settings(lobby), out);
        sp_reference_print_values(SP_RULE_OPTIONS, &room->settings.rules,
                                  room->settings.given_rules, out);
    }
}
