#include "common/text/text.h"
#include "server/cli/cli.h"
#include "server/cli/match_options.h"
#include "server/config/seat_lists.h"
#include "server/engine/match/lockstep.h"
#include "server/recorder/sim_recording.h"
#include "server/runtime/clock.h"
#include "server/runtime/task_pool.h"

#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

typedef struct {
    int ticks, threads, max_leaves;
    const char *record, *seat_bots;
    sp_seat_lists seats;
    int sides;
    bool arena, json;
} options;

static const sp_option SEAT_OPTIONS[] = {
    SP_OPTION(TEXT, "seat-bots", "LIST", options, seat_bots,
              "kinds of bot for each seat in turn, between commas; the rest get --bot"),
    {0},
};

static const sp_option OPTIONS[] = {
    SP_OPTION(NUMBER, "ticks", "N", options, ticks,
              "stop after this many, if the match has not ended", .max = 100000000),
    SP_OPTION(NUMBER, "threads", "N", options, threads,
              "for the step; unless this is given, only large maps get several", .min = 1,
              .max = SP_MAX_THREADS),
    SP_OPTION(TEXT, "record", "FILE", options, record,
              "write the match's replay, as in match.spate"),
    SP_OPTION(FLAG, "arena", NULL, options, arena,
              "play an arena round, in which each beaten bot asks to come back at once"),
    SP_OPTION(NUMBER, "sides", "N", options, sides, "of the arena, which the teams join in turn",
              .min = 2, .max = SP_MAX_SIDES),
    SP_MAX_LEAVES_OPTION(options),
    SP_JSON_OPTION(options),
    {0},
};

static const char *const ENDINGS[] = {
    [SP_PLAYING] = "unfinished", [SP_WON] = "win", [SP_WON_ON_TIME] = "time", [SP_TIED] = "tie"};

static void report(const sp_lockstep *game, double seconds, bool json) {
    const sp_world *world = game->match->world;
    int ending = (int)world->result.ending;
    int winner = ending == SP_WON || ending == SP_WON_ON_TIME
                     ? sp_team_set_next(world->result.winners, 0)
                     : -1;
    double particle_steps = 0;
    for (int team = 0; team < world->teams; team++)
        particle_steps += (double)world->armies[team] * world->tick;
    double step_ns = world->tick ? (double)game->costs.step / particle_steps : 0;
    double field_ms = (double)game->costs.fields / SP_MILLISECOND / sp_max(game->costs.solves, 1);
    const char *simd = SP_SIMD_NAMES[sp_simd_resolve(world->setup.simd)];
    int threads = game->parallel->threads;
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, sp_world_hash(world));
    if (json) {
        json_t *armies = json_array();
        json_t *scores = json_array();
        for (int team = 0; team < world->teams; team++) {
            json_array_append_new(armies, json_integer(world->armies[team]));
            json_array_append_new(scores, json_integer(sp_score(world, team)));
        }
        sp_cli_print_json(
            json_pack("{sI si so so so? ss ss sf sf sf ss si}", "ticks", (json_int_t)world->tick,
                      "tick_rate", world->setup.rules.tick_rate, "armies", armies, "scores", scores,
                      "winner", winner < 0 ? NULL : json_integer(winner), "ending", ENDINGS[ending],
                      "state_hash", hash, "step_ns_per_particle", step_ns, "field_ms", field_ms,
                      "seconds", seconds, "simd", simd, "threads", threads));
        return;
    }
    if (winner >= 0)
        printf("Team %d wins%s", winner, ending == SP_WON ? "" : " on time");
    else
        fputs(ending == SP_TIED ? "A tie" : "Unfinished", stdout);
    printf(" after %s ticks: %.1f s of play, in %.2f s.\narmies ", sp_grouped(world->tick).text,
           (double)world->tick / world->setup.rules.tick_rate, seconds);
    for (int team = 0; team < world->teams; team++)
        printf(" %s", sp_grouped(world->armies[team]).text);
    if (world->setup.rules.respawn) {
        fputs("\nscores ", stdout);
        for (int team = 0; team < world->teams; team++)
            printf(" %s", sp_grouped(sp_score(world, team)).text);
    }
    printf("\nstep    %.2f ns a particle (%s, %d thread%s)\nfield   %.3f ms a solve\nstate   %s\n",
           step_ns, simd, threads, threads == 1 ? "" : "s", field_ms, hash);
}

static atomic_bool interrupted; /* a signal's handler can reach nothing but a global */

static void interrupt(int signal) {
    (void)signal;
    interrupted = true;
}

/* The first SIGINT or SIGTERM ends the match, so that its recording is finished. */
static void catch_signals(void) {
    struct sigaction once = {.sa_handler = interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
    signal(SIGXFSZ, SIG_IGN);
}

/* Returns false if the recording failed. The match goes on without it. */
static bool run(sp_lockstep *game, uint32_t ticks, sp_sim_recording *file) {
    const sp_world *world = game->match->world;
    bool stopped = false;
    while (world->result.ending == SP_PLAYING && world->tick < ticks && !interrupted) {
        sp_lockstep_tick(game);
        if (!file || stopped) continue;
        stopped = !sp_sim_recording_tick(file, world);
        if (stopped) sp_cli_warn("%s", file->failure.text);
    }
    if (!file || sp_sim_recording_close(file, world)) return true;
    if (!stopped) sp_cli_warn("%s", file->failure.text);
    return false;
}

/* Gives each seat its trait, its handicap and its kind of bot. */
static bool fill_seats(const sp_match_options *match, const options *chosen, sp_setup *setup,
                       uint8_t *bots, sp_error *error) {
    static const sp_option BOT = {.name = "seat-bots",
                                  .kind = SP_OPTION_CHOICE,
                                  .value_name = "KIND",
                                  .choices = SP_BOT_NAMES};
    sp_settings settings = {match->map, match->teams, setup->rules};
    const char *culprit;
    if (!sp_seat_lists_apply(&chosen->seats, &settings, &culprit, error) ||
        !sp_settings_check(&settings, error))
        return false;
    memcpy(setup->traits, settings.traits, sizeof setup->traits);
    memcpy(setup->handicaps, settings.handicaps, sizeof setup->handicaps);
    memset(bots, match->bot, (size_t)match->teams);
    return sp_seat_list_read(&BOT, chosen->seat_bots, match->teams, bots, error);
}

static int play(const sp_match_options *match, const options *chosen) {
    sp_error error = {"could not start the threads."};
    sp_setup setup = sp_match_options_setup(match);
    setup.arena = (sp_arena_setup){chosen->arena, chosen->sides, sp_team_set_all(match->teams)};
    uint8_t bots[SP_MAX_TEAMS];
    if (!fill_seats(match, chosen, &setup, bots, &error))
        return sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    sp_task_pool *pool = sp_task_pool_create(
        chosen->threads ? chosen->threads : sp_task_pool_size_for(&match->map->map));
    sp_lockstep game;
    if (!pool || !sp_lockstep_create(&game, &setup, match->bot, &error)) {
        sp_task_pool_destroy(pool);
        return sp_cli_fail(SP_EXIT_FAILED, &error);
    }
    for (int team = 0; team < match->teams; team++)
        sp_match_seat(game.match, team, bots[team]);
    game.parallel = sp_task_pool_parallel(pool);
    game.clock = sp_task_pool_time;
    game.clock_context = pool;

    sp_sim_recording file;
    int status;
    if (chosen->record) catch_signals();
    if (chosen->record &&
        !sp_sim_recording_open(&file, chosen->record, game.match, match->map->name, &error)) {
        status = sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    } else {
        sp_time start = sp_clock_now();
        bool recorded = run(&game, (uint32_t)chosen->ticks, chosen->record ? &file : NULL);
        report(&game, (double)(sp_clock_now() - start) / SP_SECOND, chosen->json);
        status = recorded ? SP_EXIT_DONE : SP_EXIT_FAILED;
    }
    sp_lockstep_destroy(&game);
    sp_task_pool_destroy(pool);
    return status;
}

/* Sets a rule as if the user had, unless the user has. */
static void suggest_rule(sp_match_options *match, const char *name, int value) {
    for (int i = 0; SP_RULE_OPTIONS[i].name; i++) {
        if (strcmp(SP_RULE_OPTIONS[i].name, name) != 0 || match->given_rules >> i & 1) continue;
        sp_rules_set(&match->rules, name, value, &(sp_error){0});
        match->given_rules |= UINT64_C(1) << i;
    }
}

/* The usual map is too small for a crowd, which gets the arena workload's. */
static bool suit_crowd(sp_match_options *match, const options *chosen, bool map_given,
                       sp_error *error) {
    if (match->teams >= SP_CROWD_TEAMS && !map_given) {
        match->map_name = "pillars-2560x1440";
        suggest_rule(match, "particles", 1000000);
    }
    if (!chosen->arena) return !chosen->sides || sp_fail(error, "--sides needs --arena.");
    suggest_rule(match, "respawn", 1);
    suggest_rule(match, "advantage", 0);
    if (chosen->sides > match->teams)
        return sp_fail(error, "%d sides need at least as many --teams.", chosen->sides);
    return match->rules.respawn || sp_fail(error, "--arena needs --respawn to be at least 1.");
}

int sp_sim_main(char **arguments) {
    options chosen = {.ticks = INT32_MAX};
    sp_match_options match = {.seed = 1};
    sp_cli_read(arguments,
                SP_GROUPS({"Options", OPTIONS, &chosen}, SP_MATCH_OPTION_GROUPS(&match),
                          {"Seats", SP_SEAT_LIST_OPTIONS, &chosen.seats},
                          {NULL, SEAT_OPTIONS, &chosen}),
                NULL, "sim [OPTIONS]",
                "Plays one match between bots, as fast as it will go. The same options\n"
                "give the same match on every machine. Teams are numbered from 0.\n"
                "Above 32 teams, the default is a million particles on pillars-2560x1440.");
    match.given_rules = sp_options_given(SP_RULE_OPTIONS, arguments);
    sp_error error;
    bool map_given = sp_options_given(SP_MATCH_OPTIONS, arguments) & 1;
    int status = suit_crowd(&match, &chosen, map_given, &error) &&
                         sp_match_options_build(&match, chosen.max_leaves, &error) &&
                         sp_inputs_check_output(&match.catalog.inputs, chosen.record, &error)
                     ? play(&match, &chosen)
                     : sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    sp_match_options_destroy(&match);
    return status;
}
