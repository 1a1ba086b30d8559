#include "server/room/admission.h"

#include "common/text/text.h"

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

sp_cost sp_admit_reserve(const sp_room_plan *plan) {
    sp_settings settings = plan->settings;
    sp_cost reserve = cost_of(settings.map, settings.teams, &settings.rules, plan->spectator_delay);
    sp_cost experts = sp_experts_cost(&settings.rules);
    for (int i = 0; i < plan->rotation_count; i++) {
        sp_settings_set_map(&settings, plan->rotation[i]);
        reserve = sp_cost_max(
            reserve, cost_of(settings.map, settings.teams, &settings.rules, plan->spectator_delay));
    }
    return plan->bot == SP_BOT_EXPERT ? sp_cost_sum(reserve, experts) : reserve;
}

/* A replay's cost is known in full once it is open. Until then it is at least `cells`. */
static sp_claim claim_of_replay(const sp_room *room, int64_t cells) {
    sp_cost cost = {cells, 0};
    if (room->live && sp_live_state_of(room->live) == SP_LIVE_READY &&
        !sp_live_is_stopping(room->live))
        cost = sp_cost_max(cost, sp_live_cost(room->live));
    return (sp_claim){.cost = cost,
                      .payer = room->maker,
                      .reserved = room->plan != NULL,
                      .ordinary = sp_cost_is_ordinary(cost)};
}

static void add_room(sp_budget *budget, const sp_room *room) {
    sp_claim claims[2];
    int count = 0;
    bool watched = sp_spectator_delay_backlog(room->delay);
    if (room->live || watched)
        claims[count++] = room->kind->has_seats
                              ? room->budget.match
                              : claim_of_replay(room, sp_channel_cells(room->channel));
    if (watched && sp_room_now(room) < room->budget.earlier_ends)
        claims[count++] = room->budget.earlier;
    sp_budget_add(budget, room->budget.reserve.cells, claims, count);
}

/* `lingering` is what the room itself will go on holding, and may be NULL. */
static bool check_claim(const sp_room *room, sp_claim claim, const sp_claim *lingering,
                        const sp_member *asker, sp_error *error) {
    sp_budget budget = sp_budget_start(sp_room_limits(room), room->registry->context->config.cores,
                                       asker && asker->exempt ? NULL : claim.payer);
    const sp_room *other;
    SP_EACH_ROOM(other, room->registry)
        if (other != room) add_room(&budget, other);
    if (lingering && !claim.reserved) sp_budget_add(&budget, 0, lingering, 1);
    return sp_budget_check(&budget, claim, error);
}

bool sp_admit_replay(const sp_room *room, const sp_replay *replay, sp_error *error) {
    int cells = replay->map.width * replay->map.height;
    if (!check_claim(room, claim_of_replay(room, cells), NULL, room->host, error)) return false;
    return cells <= CELLS_TO_OPEN || !room->maker || (room->host && room->host->exempt) ||
           sp_budget_charge(room->maker, cells - CELLS_TO_OPEN, sp_room_now(room), error);
}

/* The room's own kind counts even if no seat has it, since it stands in for any player. */
static bool may_have_experts(const sp_room *room, int teams) {
    for (int team = 0; team < teams; team++)
        if (room->seats[team].bot == SP_BOT_EXPERT) return true;
    return room->bot == SP_BOT_EXPERT;
}

/* Whoever starts a match pays for it, unless the room's reserve covers it. */
static sp_claim claim_of_match(const sp_room *room, const sp_settings *settings,
                               const sp_member *asker) {
    const sp_rules *rules = &settings->rules;
    sp_cost single = cost_of(settings->map, settings->teams, rules, false);
    sp_claim claim = {.cost = cost_of(settings->map, settings->teams, rules, room->delay_seconds),
                      .ordinary = sp_cost_is_ordinary(single)};
    sp_cost experts =
        may_have_experts(room, settings->teams) ? sp_experts_cost(rules) : (sp_cost){0};
    claim.cost = sp_cost_sum(claim.cost, experts);
    claim.reserved = sp_cost_fits(claim.cost, room->budget.reserve);
    if (claim.reserved) return claim;
    if (room->delay) claim.cost = sp_cost_sum(sp_cost_sum(single, single), experts);
    /* Nobody asks when a room starts by itself. Its last payer then pays again. */
    claim.payer = asker ? asker->address : room->maker ? room->maker : room->budget.match.payer;
    return claim;
}

/* What the room holds once the claim is granted. */
static sp_room_budget budget_with(const sp_room *room, sp_claim claim, const sp_member *asker) {
    sp_room_budget next = room->budget;
    sp_time now = sp_room_now(room);
    bool watched = sp_spectator_delay_backlog(room->delay);
    if (!watched || now >= next.earlier_ends) next.earlier = (sp_claim){0};
    if (watched && !next.match.reserved && !sp_cost_fits(next.match.cost, claim.cost)) {
        sp_cost cost = sp_cost_max(next.earlier.cost, next.match.cost);
        next.earlier = next.match;
        next.earlier.cost = cost;
        next.earlier_ends = now + sp_spectator_delay_longest_wait(room->delay) * SP_SECOND;
    }
    next.match = claim;
    next.starter = asker && !asker->exempt ? asker->address : NULL;
    next.starts = next.starter && next.starter == room->budget.starter ? next.starts + 1 : 1;
    return next;
}

static bool check_tickers(const sp_room_registry *registry, sp_error *error) {
    int matches = 0;
    const sp_room *room;
    SP_EACH_ROOM(room, registry)
        matches += room->live && room->kind->has_seats;
    return !registry->saturated || matches < FEW_MATCHES ||
           sp_fail(error, "The server has no time for another match. Try again in a while.");
}

/* An operator who sets the limit on an address's connections sets its rooms with it. */
static int rooms_of_one_address(const sp_limits *limits) {
    int rooms = sp_divide_up(sp_limits_usual_connections(limits), 4) + 8;
    return limits->max_per_address ? rooms : sp_min(rooms, sp_budget_share_of(limits->max_rooms));
}

bool sp_admit_charge_match(const sp_room_registry *registry, sp_address_budget *address,
                           sp_error *error) {
    enum { SECONDS_A_MATCH = 80, MATCHES_IN_A_BURST = 20 }; /* for each room that it may have */
    int rooms = sp_max(rooms_of_one_address(&registry->context->config.limits), 1);
    return sp_rate_limit_spend(&address->matches, SECONDS_A_MATCH * SP_SECOND / rooms,
                               MATCHES_IN_A_BURST * rooms, registry->context->now) ||
           sp_fail(error, "Your address has started too many matches. Try again in a moment.");
}

bool sp_admit_match(sp_room *room, const sp_settings *settings, const sp_member *asker,
                    sp_error *error) {
    sp_room_budget next = budget_with(room, claim_of_match(room, settings, asker), asker);
    if (!check_claim(room, next.match, &next.earlier, asker, error)) {
        sp_text_append(error->text, sizeof error->text, " Choose a smaller map, or wait.");
        return false;
    }
    int unseen = sp_spectator_delay_backlog(room->delay);
    if (unseen >= MAX_UNSEEN_MATCHES || sp_min(unseen, next.starts - 1) >= MAX_UNSEEN_IN_A_ROW)
        return sp_fail(error, "Spectators are %d matches behind. Let them catch up.", unseen);
    int cells = settings->map->map.width * settings->map->map.height;
    if (!next.match.reserved &&
        (!check_tickers(room->registry, error) ||
         (asker && !asker->exempt &&
          !sp_budget_charge(asker->address, cells, sp_room_now(room), error))))
        return false;
    if (asker && !asker->exempt && !sp_admit_charge_match(room->registry, asker->address, error))
        return false;
    room->budget = next;
    return true;
}

static bool admit_replay_room(const sp_room_registry *registry, const sp_client *maker) {
    int max = registry->context->config.limits.max_replays;
    int all = 0;
    int own = 0;
    const sp_room *room;
    SP_EACH_ROOM(room, registry) {
        all += !room->kind->has_seats && room->maker;
        own += !room->kind->has_seats && room->maker == maker->address;
    }
    if (all >= max)
        return sp_viewer_disconnect(maker->viewer, spate_REASON_SERVER_FULL,
                                    "The server has reached its limit of %d replays at once. Try "
                                    "later, or download the recording.",
                                    max);
    if (maker->exempt) return true;
    if (own >= sp_budget_share_of(max))
        return sp_viewer_disconnect(maker->viewer, spate_REASON_SERVER_FULL,
                                    "Your address has reached the limit of %d replays at once. "
                                    "Close one, or download the recording.",
                                    sp_budget_share_of(max));
    sp_error error;
    return sp_budget_charge(maker->address, CELLS_TO_OPEN, registry->context->now, &error) ||
           sp_viewer_disconnect(maker->viewer, spate_REASON_TOO_FAST, "%s", error.text);
}

bool sp_admit_check_rooms(const sp_room_registry *registry, const sp_client *maker,
                          sp_error *error) {
    const sp_limits *limits = &registry->context->config.limits;
    if (registry->room_count >= limits->max_rooms)
        return sp_fail(
            error, "The server has reached its limit of %d rooms. Join one of them, or try later.",
            limits->max_rooms);
    return maker->exempt || maker->address->rooms < rooms_of_one_address(limits) ||
           sp_fail(error, "Your address has reached the limit of %d rooms.",
                   rooms_of_one_address(limits));
}

bool sp_admit_room(const sp_room_registry *registry, const sp_client *maker, bool replays) {
    sp_error error;
    if (!sp_admit_check_rooms(registry, maker, &error))
        return sp_viewer_disconnect(maker->viewer, spate_REASON_SERVER_FULL, "%s", error.text);
    return !replays || admit_replay_room(registry, maker);
}
