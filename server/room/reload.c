#include "server/room/reload.h"

#include "server/room/admission.h"
#include "server/room/configure.h"
#include "server/room/host.h"
#include "server/room/members.h"
#include "server/room/phase.h"
#include "server/room/room_state.h"

#include <string.h>

static bool same_settings(const sp_settings *a, const sp_settings *b) {
    return strcmp(a->map->name, b->map->name) == 0 && a->teams == b->teams &&
           memcmp(&a->rules, &b->rules, sizeof a->rules) == 0 && a->given_rules == b->given_rules &&
           memcmp(a->traits, b->traits, sizeof a->traits) == 0 &&
           memcmp(a->handicaps, b->handicaps, sizeof a->handicaps) == 0;
}

static bool same_play(const sp_room_plan *a, const sp_room_plan *b) {
    bool same = same_settings(&a->settings, &b->settings) && a->bots == b->bots &&
                a->bot == b->bot && a->spectator_delay == b->spectator_delay &&
                a->rotation_count == b->rotation_count;
    for (int i = 0; same && i < a->rotation_count; i++)
        same = strcmp(a->rotation[i]->name, b->rotation[i]->name) == 0;
    return same;
}

bool sp_reload_check_plan(const sp_room *room, const sp_room_plan *plan, sp_error *error) {
    const sp_settings *old = &room->plan->settings;
    if (old->arena != (plan && plan->settings.arena))
        return sp_fail(error, "the room %s can %s an arena only with a restart.", room->name,
                       old->arena ? "cease to be" : "become");
    return !old->arena ||
           (plan->settings.teams == old->teams && plan->settings.sides == old->sides) ||
           sp_fail(error, "the arena %s can change its teams or sides only with a restart.",
                   room->name);
}

void sp_reload_set_plan(sp_room *room, const sp_room_plan *plan) {
    room->plan_changed |= plan && !same_play(room->plan, plan);
    room->plan = plan;
    room->saving.changed = true;
    room->rotates &= plan && plan->rotation_count;
    if (room->kind->has_seats) room->budget.reserve = plan ? sp_admit_reserve(plan) : (sp_cost){0};
    if (plan) {
        room->password = sp_secret_of(plan->password);
        room->password_hash = sp_secret_of(NULL);
        room->unlisted = plan->unlisted;
        sp_room_state_changed(room);
    } else if (room->autoplay) {
        room->autoplay = false;
        if (!room->live) sp_phase_set_end(room, SP_NEVER);
        sp_host_update(room);
    }
}

static void take_bot_and_delay(sp_room *room) {
    room->bot = room->plan->bot;
    room->min_delay_seconds = room->plan->spectator_delay;
    if (!sp_room_set_delay(room, room->plan->spectator_delay))
        sp_room_warn(room, "spectators cannot be delayed", "out of memory.");
}

/* Players keep their seats. */
static void take_plan(sp_room *room) {
    const sp_room_plan *plan = room->plan;
    sp_configure_from_plan(room);
    take_bot_and_delay(room);
    for (int team = 0; team < room->settings.teams; team++)
        room->seats[team].bot =
            team >= plan->settings.teams - plan->bots ? (int)plan->bot : SP_NO_BOT;
    room->autoplay = plan->bots == plan->settings.teams;
    if (room->autoplay) room->owner = room->host = NULL;
    room->roles_changed = true;
    sp_host_update(room);
    sp_phase_set_end(room, room->autoplay ? sp_room_now(room) : SP_NEVER);
    sp_phase_take_back_ready(room);
}

/* It keeps a map that is gone, or that no longer suits its settings. */
static void take_new_map(sp_room *room) {
    const sp_named_map *map =
        sp_catalog_find(room->registry->context->config.catalog, room->settings.map->name);
    if (!map || (room->own_map && !room->own_map_is_copy)) return;
    sp_settings settings = room->settings;
    sp_settings_set_map(&settings, map);
    if (!sp_settings_check(&settings, &(sp_error){""})) return;
    sp_configure_adopt(room, &settings, NULL);
    sp_room_state_changed(room);
}

void sp_reload_apply(sp_room *room) {
    if (!room->reload_due) return;
    sp_member *member;
    SP_EACH_MEMBER(member, room) {
        member->has_effects &= !room->effects_changed;
        sp_members_send_effects(member);
    }
    if (room->kind->take_plan) {
        take_bot_and_delay(room);
        room->kind->take_plan(room);
    } else if (room->plan && room->plan_changed) {
        take_plan(room);
    } else {
        take_new_map(room);
    }
    room->reload_due = room->plan_changed = room->effects_changed = false;
}

void sp_reload_update(sp_room *room) {
    if (room->kind->has_seats && !room->live &&
        (room->kind->take_plan || room->phase == spate_PHASE_LOBBY ||
         (sp_room_is_empty(room) && !room->autoplay)))
        sp_reload_apply(room);
}
