/* The checks of launch.h: what each room holds of the budget, and whether more may be had. */
#include "server/lobby/match_launcher.h"

#include "common/text/text.h"
#include "server/lobby/room.h"
#include "server/lobby/spectator_delay.h"

enum {
    MAX_UNSEEN_MATCHES = 8,  /* by delayed spectators */
    MAX_UNSEEN_IN_A_ROW = 6, /* of those, from one address, so that others can still start */
    FEW_MATCHES = 4,         /* that may always run, however busy the tickers are */
    CELLS_TO_OPEN = 1 << 20, /* what a replay is charged before its map is known */
};

/* Delayed spectators watch a second simulation. */
static sp_cost cost_of(const sp_named_map *map, int teams, const sp_rules *rules, bool delayed) {
    sp_cost cost = sp_match_cost(&map->map, teams, rules);
    return delayed ? sp_cost_sum(cost, cost) : cost;
}

/* What covers any match that a persistent room plays with the operator's settings. */
static sp_cost reserve_of(const sp_room *room) {
    const sp_room_plan *plan = room->standing;
    if (!plan) return (sp_cost){0};
    const sp_replay *replay = room->lobby->config.replay;
    if (room->cinema) return sp_match_cost(&replay->map, replay->teams, &replay->setup.rules);
    sp_settings settings = plan->settings;
    sp_cost reserve = cost_of(settings.map, settings.teams, &settings.rules, plan->spectator_delay);
    for (int i = 0; i < plan->rotation_count; i++) {
        sp_settings_set_map(&settings, plan->rotation[i]);
        reserve = sp_cost_max(
            reserve, cost_of(settings.map, settings.teams, &settings.rules, plan->spectator_delay));
    }
    return reserve;
}

/* A replay's cost is known in full once it is open. Until then it is at least `cells`. */
static sp_claim claim_of_replay(const sp_room *room, int64_t cells) {
    sp_cost cost = {cells, 0};
    if (room->live && sp_live_state_of(room->live) == SP_LIVE_READY &&
        !sp_live_is_stopping(room->live))
        cost = sp_cost_max(cost, sp_live_cost(room->live));
    return (sp_claim){.cost = cost,
                      .payer = room->maker ? &room->maker->budget : NULL,
                      .reserved = room->standing != NULL,
                      .ordinary = sp_cost_is_ordinary(cost)};
}

static void add_room(sp_budget *budget, const sp_room *room) {
    sp_claim claims[2];
    int count = 0;
    bool watched = sp_spectator_delay_backlog(room->gallery);
    if (room->live || watched)
        claims[count++] =
            room->cinema ? claim_of_replay(room, room->screen.cells) : room->budget.match;
    if (watched && room->lobby->now < room->budget.earlier_ends)
        claims[count++] = room->budget.earlier;
    sp_budget_add(budget, reserve_of(room).cells, claims, count);
}

/* `lingering` is what the room itself will go on holding, and may be NULL. */
static bool check_claim(const sp_room *room, sp_claim claim, const sp_claim *lingering,
                        const sp_connection *asker, sp_error *error) {
    const sp_lobby_config *config = &room->lobby->config;
    sp_budget budget = {.limits = sp_budget_limits_for(config->limits.max_cells, config->cores,
                                                       config->limits.max_per_address),
                        .payer = asker && sp_connection_is_exempt(asker) ? NULL : claim.payer};
    const sp_room *other;
    TAILQ_FOREACH(other, &room->lobby->rooms, in_lobby)
        if (other != room) add_room(&budget, other);
    if (lingering && !claim.reserved) sp_budget_add(&budget, 0, lingering, 1);
    return sp_budget_check(&budget, claim, error);
}

bool sp_admission_charge(sp_connection *connection, int cells, sp_error *error) {
    return sp_connection_is_exempt(connection) ||
           sp_budget_charge(&connection->guard->budget, cells, connection->lobby->now, error);
}

bool sp_admission_check_cells(const sp_room *room, int64_t cells, const sp_connection *asker,
                              sp_error *error) {
    if (!check_claim(room, claim_of_replay(room, cells), NULL, asker, error)) return false;
    return cells <= CELLS_TO_OPEN || !room->maker || (asker && sp_connection_is_exempt(asker)) ||
           sp_budget_charge(&room->maker->budget, (int)(cells - CELLS_TO_OPEN), room->lobby->now,
                            error);
}

/* Whoever starts a match pays for it, unless the room's reserve covers it. */
static sp_claim claim_of_match(const sp_room *room, const sp_settings *settings,
                               const sp_connection *asker) {
    const sp_rules *rules = &settings->rules;
    sp_cost single = cost_of(settings->map, settings->teams, rules, false);
    sp_claim claim = {.cost = cost_of(settings->map, settings->teams, rules, room->spectator_delay),
                      .ordinary = sp_cost_is_ordinary(single)};
    claim.reserved = sp_cost_fits(claim.cost, reserve_of(room));
    if (claim.reserved) return claim;
    if (room->gallery) claim.cost = sp_cost_sum(single, single);
    /* Nobody asks when a room starts by itself. Its last payer then pays again. */
    claim.payer = asker         ? &asker->guard->budget
                  : room->maker ? &room->maker->budget
                                : room->budget.match.payer;
    return claim;
}

/* What the room holds once the claim is granted. */
static sp_room_budget budget_with(const sp_room *room, sp_claim claim, const sp_connection *asker) {
    sp_room_budget next = room->budget;
    sp_time now = room->lobby->now;
    bool watched = sp_spectator_delay_backlog(room->gallery);
    if (!watched || now >= next.earlier_ends) next.earlier = (sp_claim){0};
    if (watched && !next.match.reserved && !sp_cost_fits(next.match.cost, claim.cost)) {
        sp_cost cost = sp_cost_max(next.earlier.cost, next.match.cost);
        next.earlier = next.match;
        next.earlier.cost = cost;
        next.earlier_ends = now + sp_spectator_delay_longest_wait(room) * SP_SECOND;
    }
    next.match = claim;
    next.starter = asker && !sp_connection_is_exempt(asker) ? &asker->guard->budget : NULL;
    next.starts = next.starter && next.starter == room->budget.starter ? next.starts + 1 : 1;
    return next;
}

static bool check_tickers(const sp_lobby *lobby, sp_error *error) {
    int matches = 0;
    const sp_room *room;
    TAILQ_FOREACH(room, &lobby->rooms, in_lobby)
        matches += room->live && !room->cinema;
    return !lobby->strain.saturated || matches < FEW_MATCHES ||
           sp_fail(error, "The server has no time for another match. Try again in a while.");
}

bool sp_admission_check(sp_room *room, const sp_settings *settings, sp_connection *asker,
                        sp_error *error) {
    sp_room_budget next = budget_with(room, claim_of_match(room, settings, asker), asker);
    if (!check_claim(room, next.match, &next.earlier, asker, error)) {
        sp_text_append(error->text, sizeof error->text, " Choose a smaller map, or wait.");
        return false;
    }
    int unseen = sp_spectator_delay_backlog(room->gallery);
    if (unseen >= MAX_UNSEEN_MATCHES || sp_min(unseen, next.starts - 1) >= MAX_UNSEEN_IN_A_ROW)
        return sp_fail(error, "Spectators are %d matches behind. Let them catch up.", unseen);
    int cells = settings->map->map.width * settings->map->map.height;
    if (!next.match.reserved && (!check_tickers(room->lobby, error) ||
                                 (asker && !sp_admission_charge(asker, cells, error))))
        return false;
    room->budget = next;
    return true;
}

static bool check_new_replay(sp_connection *connection) {
    int max = connection->lobby->config.limits.max_replays;
    int all = 0;
    int own = 0;
    const sp_room *room;
    TAILQ_FOREACH(room, &connection->lobby->rooms, in_lobby) {
        all += room->cinema && !room->standing;
        own += room->cinema && room->maker == connection->guard;
    }
    if (all >= max)
        return sp_connection_disconnect(
            connection, spate_REASON_SERVER_FULL,
            "The server has reached its limit of %d replays at once. Try "
            "later, or download the recording.",
            max);
    if (own >= sp_budget_share_of(max) && !sp_connection_is_exempt(connection))
        return sp_connection_disconnect(connection, spate_REASON_SERVER_FULL,
                                        "Your address has reached the limit of %d replays at once. "
                                        "Close one, or download the recording.",
                                        sp_budget_share_of(max));
    sp_error error;
    return sp_admission_charge(connection, CELLS_TO_OPEN, &error) ||
           sp_connection_disconnect(connection, spate_REASON_TOO_FAST, "%s", error.text);
}

/* An operator who sets the limit on an address's connections sets its rooms with it. */
static int rooms_of_one_address(const sp_limits *limits) {
    int rooms = sp_divide_up(sp_guard_most_connections(limits), 4) + 8;
    return limits->max_per_address ? rooms : sp_min(rooms, sp_budget_share_of(limits->max_rooms));
}

bool sp_admission_check_new_room(sp_connection *connection, const spate_Join *join) {
    sp_lobby *lobby = connection->lobby;
    const sp_limits *limits = &lobby->config.limits;
    int rooms_each = rooms_of_one_address(limits);
    if (sp_lobby_is_closing(lobby))
        return sp_connection_disconnect(connection, spate_REASON_SHUTTING_DOWN,
                                        "The server is shutting down.");
    if (sp_room_find(lobby, join->room))
        return sp_connection_disconnect(connection, spate_REASON_ROOM_EXISTS,
                                        "There is already a room called %s.", join->room);
    if (lobby->room_count >= limits->max_rooms)
        return sp_connection_disconnect(
            connection, spate_REASON_SERVER_FULL,
            "The server has reached its limit of %d rooms. Join one of them, or try later.",
            limits->max_rooms);
    if (connection->guard->rooms >= rooms_each && !sp_guard_exempts(limits, &connection->address))
        return sp_connection_disconnect(connection, spate_REASON_SERVER_FULL,
                                        "Your address has reached the limit of %d rooms.",
                                        rooms_each);
    return !join->recording[0] || check_new_replay(connection);
}
