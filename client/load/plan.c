#include "client/load/plan.h"

#include "common/options/declare.h"
#include "common/text/text.h"

enum { DEFAULT_PLAYERS = 4, DEFAULT_SPECTATORS = 100, ARRIVALS_A_SECOND = 1000 };

const char *const SP_PLAN_TRANSPORTS[] = {"tcp", "websocket", "both", NULL};

#define DAY (86400 * SP_SECOND)

const sp_option SP_PLAN_LOAD_OPTIONS[] = {
    SP_OPTION(
        NUMBER, "players", "N", sp_plan, players,
        "clients that take seats, start matches and steer; with neither this nor --spectators "
        "there are 4 players a room and 100 spectators",
        .max = SP_MAX_CLIENTS),
    SP_OPTION(NUMBER, "spectators", "N", sp_plan, spectators, "clients that read every frame",
              .max = SP_MAX_CLIENTS),
    SP_OPTION(NUMBER, "rooms", "N", sp_plan, rooms,
              "rooms that share the clients evenly: main, and new ones", .default_value = "1",
              .min = 1, .max = SP_MAX_LOAD_ROOMS),
    SP_OPTION(CHOICE, "detail", "N", sp_plan, detail, "cells a side in each block of the picture",
              .default_value = "auto", .choices = SP_DETAIL_WORDS),
    SP_OPTION(TEXT, "view", "WxH", sp_plan, view,
              "each client shows only this many cells, round its own cursor or, as a spectator, "
              "round one player's; by default the whole map"),
    SP_OPTION(CHOICE, "frame-rate", "RATE", sp_plan, frame_rate,
              "the frames a second that every client asks for", .default_value = "auto",
              .choices = SP_FRAME_RATE_WORDS),
    SP_OPTION(CHOICE, "transport", "KIND", sp_plan, transport,
              "how clients connect; tcp unless the address starts with ws://",
              .choices = SP_PLAN_TRANSPORTS),
    SP_OPTION(NUMBER, "decode", "N", sp_plan, decode,
              "clients that decode their frames and check the checksums", .default_value = "2",
              .max = SP_MAX_CLIENTS),
    SP_OPTION(NUMBER, "input-rate", "N", sp_plan, input_rate,
              "a player's inputs a second; one that is out of step with the frames samples every "
              "moment between them",
              .default_value = "37", .min = 1, .max = 240),
    {0},
};

const sp_option SP_PLAN_TIME_OPTIONS[] = {
    SP_OPTION(SECONDS, "ramp", "S", sp_plan, ramp,
              "how long the clients take to arrive; by default a second for each 1,000",
              .max = DAY),
    SP_OPTION(SECONDS, "warm-up", "S", sp_plan, warm_up,
              "how long to wait, once every room plays, before measuring", .default_value = "0",
              .max = DAY),
    SP_OPTION(SECONDS, "seconds", "S", sp_plan, seconds, "how long to measure",
              .default_value = "10", .min = SP_SECOND / 10, .max = DAY),
    SP_OPTION(SECONDS, "ramp-down", "S", sp_plan, ramp_down, "how long the clients take to leave",
              .default_value = "0", .max = DAY),
    SP_OPTION(SECONDS, "timeout", "S", sp_plan, timeout,
              "a client fails if a join, an input or a frame takes this long", .default_value = "5",
              .min = SP_SECOND / 10, .max = 600 * SP_SECOND),
    {0},
};

const sp_option SP_PLAN_IMPAIRMENT_OPTIONS[] = {
    SP_OPTION(NUMBER, "slow", "PERCENT", sp_plan, slow, "of the spectators read at --slow-rate",
              .default_value = "0", .max = 100),
    SP_OPTION(NUMBER, "slow-rate", "KBITS", sp_plan, slow_rate, "kilobits a second",
              .default_value = "100", .min = 1, .max = 1000000),
    SP_OPTION(NUMBER, "stall", "PERCENT", sp_plan, stall,
              "of the spectators stop reading for --stall-time, again and again",
              .default_value = "0", .max = 100),
    SP_OPTION(SECONDS, "stall-time", "S", sp_plan, stall_time, "a server drops them after 10",
              .default_value = "5", .min = SP_SECOND / 10, .max = DAY),
    SP_OPTION(NUMBER, "churn", "PERCENT", sp_plan, churn,
              "of the players and spectators leave and come back, again and again",
              .default_value = "0", .max = 100),
    SP_OPTION(SECONDS, "stay", "S", sp_plan, stay, "the mean time before a client stalls or leaves",
              .default_value = "5", .min = SP_SECOND / 10, .max = DAY),
    {0},
};

const sp_option SP_PLAN_GENERATOR_OPTIONS[] = {
    SP_OPTION(NUMBER, "threads", "N", sp_plan, threads,
              "threads for the spectators, by default half of the cores; the players have another",
              .min = 1, .max = SP_MAX_LOAD_THREADS),
    SP_OPTION(
        NUMBER, "max-lag", "MS", sp_plan, max_lag_ms,
        "the generator is overloaded if its own p99 lag passes this for the players, or twice "
        "this for the spectators",
        .default_value = "100", .min = 1, .max = 600000),
    {0},
};

bool sp_plan_complete(sp_plan *plan, sp_error *error) {
    if (plan->players < 0 && plan->spectators < 0) {
        plan->players = DEFAULT_PLAYERS * plan->rooms;
        plan->spectators = DEFAULT_SPECTATORS;
    }
    plan->players = sp_max(plan->players, 0);
    plan->spectators = sp_max(plan->spectators, 0);
    if (!plan->players && !plan->spectators)
        return sp_fail(error, "there is no load. Add --players N or --spectators N.");
    if (plan->players + plan->spectators > SP_MAX_CLIENTS)
        return sp_fail(error, "one generator runs at most %s clients. Run several, and merge them.",
                       sp_grouped(SP_MAX_CLIENTS).text);
    if (sp_max(plan->players, plan->spectators) < plan->rooms)
        return sp_fail(error, "%d rooms need at least %d players or %d spectators.", plan->rooms,
                       plan->rooms, plan->rooms);
    int shares = plan->slow + plan->stall + plan->churn;
    if (shares > 100)
        return sp_fail(error, "--slow, --stall and --churn come to %d percent; the most is 100.",
                       shares);
    if (!plan->spectators && (plan->slow || plan->stall))
        return sp_fail(error, "--slow and --stall are shares of the spectators. Add --spectators.");
    return true;
}

sp_time sp_plan_ramp(const sp_plan *plan) {
    if (plan->ramp >= 0) return plan->ramp;
    return (plan->players + plan->spectators) * SP_SECOND / ARRIVALS_A_SECOND;
}

/* Of `count` clients who fill the rooms in order, the first in this room or a later one. */
static int first_in(const sp_plan *plan, int room, int count) {
    return sp_divide_up(room * count, plan->rooms);
}

static int common_factor(int a, int b) {
    return b ? common_factor(b, a % b) : a;
}

/* Deals the impairments in a scattered order, so that each room and each part of a ramp has its
 * share. */
static sp_impairment impairment_of(const sp_plan *plan, bool player, int index, int count) {
    int stride = count * 618 / 1000 + 1;
    while (common_factor(stride, count) > 1)
        stride++;
    int64_t rank = (int64_t)(index + 1) * stride % count;
    const int shares[] = {[SP_CHURNS] = plan->churn,
                          [SP_READS_SLOWLY] = player ? 0 : plan->slow,
                          [SP_STALLS] = player ? 0 : plan->stall};
    int percent = 0;
    for (sp_impairment impairment = SP_CHURNS; impairment <= SP_STALLS; impairment++) {
        percent += shares[impairment];
        if (rank < sp_divide_up(percent * count, 100)) return impairment;
    }
    return SP_STEADY;
}

sp_role sp_plan_role(const sp_plan *plan, int client) {
    bool player = client < plan->players;
    int index = player ? client : client - plan->players;
    int count = player ? plan->players : plan->spectators;
    int room = (int)((int64_t)index * plan->rooms / count);
    bool has_players =
        first_in(plan, room, plan->players) < first_in(plan, room + 1, plan->players);
    int decoders = plan->decode - (player ? plan->spectators : 0);
    sp_role role = {.player = player,
                    .websocket = plan->transport == SP_OVER_BOTH ? client % 2 : plan->transport,
                    .decodes = decoders > 0 && (int64_t)index * decoders % count < decoders,
                    .room = room,
                    .creator =
                        room && index == first_in(plan, room, count) && (player || !has_players),
                    .place = (double)index / count};
    if (role.creator)
        role.place = (double)room / plan->rooms;
    else
        role.impairment = impairment_of(plan, player, index, count);
    return role;
}
