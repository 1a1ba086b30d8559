#include "server/lobby/settings.h"

#include "server/lobby/host.h"
#include "server/lobby/room_state.h"
#include "server/lobby/upload.h"

#include <string.h>

void sp_settings_set_map(sp_settings *settings, const sp_named_map *map) {
    sp_named_map undoing = {.own_rules = settings->map ? settings->map->own_rules : 0,
                            .rules = sp_rules_default()};
    settings->rules = sp_map_rules(&undoing, settings->rules, settings->given_rules);
    settings->rules = sp_map_rules(map, settings->rules, settings->given_rules);
    settings->map = map;
}

void sp_settings_reopen_lobby(sp_room *room) {
    for (int team = 0; team < room->settings.teams; team++)
        room->seats[team].ready = false;
    room->phase = spate_PHASE_LOBBY;
    sp_room_state_announce(room);
}

/* `upload` is where the map lies, or NULL if that is the catalog. */
static void adopt(sp_room *room, const sp_settings *settings, sp_upload *upload) {
    bool new_map = settings->map != room->settings.map || !room->screen.map;
    for (int team = settings->teams; team < SP_MAX_TEAMS; team++) {
        sp_host_lose_seat(room, team);
        room->seats[team] = (sp_seat){.bot = SP_NO_BOT};
    }
    room->settings = *settings;
    if (room->member_count) sp_host_update(room); /* the owner's kept seat may be gone */
    if (!new_map) return;
    sp_arena_release(room->arena);
    room->arena = NULL;
    sp_upload_release(room->own_map);
    room->own_map = sp_upload_retain(upload);
    sp_room_state_announce_map(room);
}

void sp_settings_adopt(sp_room *room, const sp_settings *settings) {
    adopt(room, settings, NULL);
}

static bool armies_fit(const sp_settings *settings, sp_error *error) {
    return sp_army_size(&settings->map->map, settings->teams, settings->rules.particles, error);
}

static bool apply(const sp_room *room, const spate_Configure *wish, sp_settings *settings,
                  sp_error *error) {
    if (wish->map[0] && strcmp(wish->map, settings->map->name) != 0) {
        const sp_named_map *map = sp_catalog_find(room->lobby->config.catalog, wish->map);
        if (!map) return sp_fail(error, "There is no map called %s.", wish->map);
        sp_settings_set_map(settings, map);
    }
    if (wish->teams == 1 || wish->teams > SP_MAX_TEAMS)
        return sp_fail(error, "A match has 2 to %d teams.", SP_MAX_TEAMS);
    if (wish->teams) settings->teams = (int)wish->teams;
    for (int team = settings->teams; team < room->settings.teams; team++)
        if (room->seats[team].connection)
            return sp_fail(error, "%s sits in seat %d, and must move first.",
                           room->seats[team].member.name, team + 1);
    for (const spate_Rule *rule = wish->rules; rule < wish->rules + wish->rules_count; rule++) {
        if (!sp_rules_set(&settings->rules, rule->name, rule->value, error)) return false;
        for (int i = 0; SP_RULE_OPTIONS[i].name; i++)
            settings->given_rules |= (uint64_t)(strcmp(SP_RULE_OPTIONS[i].name, rule->name) == 0)
                                     << i;
    }
    return armies_fit(settings, error);
}

bool sp_settings_configure(sp_room *room, const spate_Configure *wish, sp_error *error) {
    sp_settings settings = room->settings;
    if (!apply(room, wish, &settings, error)) return false;
    room->rotates &= !wish->map[0];
    adopt(room, &settings, NULL);
    sp_settings_reopen_lobby(room);
    return true;
}

bool sp_settings_use_upload(sp_room *room, sp_upload *upload, sp_error *error) {
    sp_settings settings = room->settings;
    sp_settings_set_map(&settings, sp_upload_map(upload));
    if (!armies_fit(&settings, error)) return false;
    room->rotates = false;
    adopt(room, &settings, upload);
    sp_settings_reopen_lobby(room);
    return true;
}

sp_settings sp_settings_next(const sp_room *room, unsigned *turn) {
    *turn = room->turn;
    for (int tried = 0; room->rotates && tried < room->standing->rotation_count; tried++) {
        sp_settings settings = room->settings;
        sp_settings_set_map(&settings,
                            room->standing->rotation[(*turn)++ % room->standing->rotation_count]);
        if (armies_fit(&settings, &(sp_error){{0}})) return settings;
    }
    return room->settings;
}

void sp_settings_reset(sp_room *room) {
    sp_settings settings = room->standing->settings;
    for (int team = 0; team < room->settings.teams; team++) {
        room->seats[team].alliance = 0;
        if (room->seats[team].connection) settings.teams = sp_max(settings.teams, team + 1);
    }
    room->rotates = room->standing->rotation_count > 0;
    adopt(room, &settings, NULL);
}
