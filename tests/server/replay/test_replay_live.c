/* Matches on the real threads, and the real recorder. */
#include "server/recorder/recorder.h"
#include "server/runtime/runtime.h"
#include "server/stream/match_messages.h"
#include "tests/support/program.h"
#include "tests/support/sample_replay.h"
#include "tests/support/wait.h"

enum { MATCHES = 20 };

typedef struct {
    ground place;
    sp_live_match *live;
    sp_recording *recording;
    uint64_t chance, hash;
    uint32_t sequence, ticks;
    int lines;

    /* The ticker's, until the match is over. */
    int shots, late_fields;
    sp_leaf_id goals[3][SP_MAX_TEAMS]; /* of the last three ticks */
} room;

static void on_tick(void *context, const sp_match *match) {
    room *here = context;
    const sp_world *world = match->world;
    for (int team = 0; team < world->teams; team++) {
        here->shots += world->powers.shots[team] != SP_AURA_NONE;
        here->goals[world->tick % 3][team] = sp_world_goal(world, team);
        bool fresh = false;
        for (int i = 0; i < 3; i++)
            fresh |= here->goals[i][team] == world->followed[team];
        here->late_fields += !fresh && world->armies[team];
    }
    sp_recorder_ops_of(NULL).tick(here->recording, match);
}

static void on_end(void *context) {
    sp_recorder_ops_of(NULL).release_match(((room *)context)->recording);
}

static void wake_nobody(void *context) {
    (void)context;
}

static void hold_up(void *rounds) {
    uint64_t act_noise = sp_mix(atomic_fetch_add((atomic_uint *)rounds, 1));
    if (act_noise % 16 == 0) uv_sleep((unsigned)(act_noise >> 32) % 60);
}

static void open_room(room *here, int number, sp_recorder *recorder) {
    int teams = 2 + number % 4;
    open_ground(&here->place, number % MAP_KINDS, 96, 64, teams);
    if (number % 3 == 0) adorn_map(&here->place.map);
    sp_setup *setup = &here->place.setup;
    here->chance = setup->seed = (uint64_t)number + 1;
    setup->rules.tick_rate = 240;
    setup->rules.time_limit = 3;
    setup->rules.powers = setup->rules.power_cooldown = setup->rules.power_time = 1;
    setup->rules.power_radius = 8;
    if (teams == 5) setup->alliances[0] = setup->alliances[3] = 1;

    char name[16];
    snprintf(name, sizeof name, "%d", number);
    here->recording =
        sp_recorder_ops_of(NULL).record(recorder, &(sp_recording_request){name, "yard"});
    here->live = sp_live_create(&(sp_live_config){.map = &here->place.map,
                                                  .teams = teams,
                                                  .setup = *setup,
                                                  .on_tick = on_tick,
                                                  .on_end = on_end,
                                                  .context = here});
    require(here->recording && here->live);
}

/* One thing that a lobby might do: a join, a drop, a pause, a throw, a word or a move. */
static void meddle(room *here) {
    uint64_t *chance = &here->chance;
    int team = (int)sp_random(chance, (uint32_t)here->place.setup.layout->teams);
    uint32_t deed = sp_random(chance, 100);
    if (deed < 6) {
        sp_live_seat(here->live, team, deed < 4 ? SP_PLAYER : (int)sp_random(chance, 4));
        sp_recorder_ops_of(NULL).name(here->recording, team, deed < 4 ? "Ada" : "A bot");
    } else if (deed < 26) {
        sp_live_pause(here->live, deed < 8);
    } else if (deed < 36) {
        sp_live_fire(here->live, team, 1 + sp_random(chance, SP_AURA_KINDS - 1));
    } else if (deed < 37) {
        sp_recorder_ops_of(NULL).chat(here->recording, team, "Ada", "gg");
        here->lines++;
    } else {
        sp_live_steer(here->live, team, ++here->sequence, random_floor(&here->place.map, chance));
    }
}

/* Returns whether the room has closed. */
static bool update(room *here) {
    if (!here->live) return true;
    assert_int_not_equal(sp_live_state_of(here->live), SP_LIVE_FAILED);
    if (sp_live_state_of(here->live) != SP_LIVE_OVER) {
        meddle(here);
        return false;
    }
    const sp_match *match = sp_live_get_match(here->live);
    spate_Result result = {0};
    sp_describe_result(&result, match);
    here->hash = sp_world_hash(match->world);
    here->ticks = match->world->tick;
    sp_recorder_ops_of(NULL).finish(here->recording, &result);
    assert_null(sp_recorder_ops_of(NULL).failure(here->recording));
    sp_recorder_ops_of(NULL).release(here->recording);
    sp_live_release(here->live);
    here->live = NULL;
    return true;
}

static bool update_all(room *rooms) {
    bool closed = true;
    for (int i = 0; i < MATCHES; i++)
        closed &= update(&rooms[i]);
    return closed;
}

static void check_file(sp_recorder *recorder, const spate_RecordingInfo *info, const room *rooms) {
    const room *here = &rooms[strtol(info->room, NULL, 10)];
    char path[SP_RECORDING_PATH_BYTES];
    assert_true(sp_recorder_ops_of(NULL).find(recorder, info->name, path));
    sp_replay *replay = load_verified(path);
    assert_int_equal(replay->ticks, here->ticks);
    assert_int_equal(replay->state_hash, here->hash);
    assert_int_not_equal(replay->result.winners.words[0], 0);
    int lines = 0;
    for (int i = 0; i < replay->event_count; i++)
        lines += replay->events[i].kind == SP_REPLAY_EVENT_CHAT;
    assert_int_equal(lines, here->lines);
    sp_replay_release(replay);
}

TEST(twenty_live_matches_each_verify_to_the_live_hash) {
    scratch place = {0};
    sp_error error;
    atomic_uint rounds = 0;
    sp_recorder *recorder =
        sp_recorder_create(&(sp_recorder_config){.folder = scratch_path(&place, "")}, &error);
    sp_runtime *runtime = sp_runtime_create(&(sp_runtime_config){.tickers = 2,
                                                                 .workers = 2,
                                                                 .max_matches = MATCHES,
                                                                 .wake_lobby = wake_nobody,
                                                                 .before_solving = hold_up,
                                                                 .context = &rounds},
                                            &error);
    room *rooms = calloc(MATCHES, sizeof *rooms);
    require(recorder && runtime && rooms);
    for (int i = 0; i < MATCHES; i++) {
        open_room(&rooms[i], i, recorder);
        assert_true(sp_runtime_play(runtime, rooms[i].live));
    }
    WAIT_UNTIL(update_all(rooms));
    sp_runtime_destroy(runtime);

    spate_RecordingList list;
    WAIT_UNTIL((sp_recorder_ops_of(NULL).list(recorder, 0, &list), list.total == MATCHES));
    int shots = 0;
    int late_fields = 0;
    for (int i = 0; i < MATCHES; i++) {
        check_file(recorder, &list.recordings[i], rooms);
        shots += rooms[i].shots;
        late_fields += rooms[i].late_fields;
    }
    assert_true(shots >= MATCHES && late_fields >= MATCHES);
    sp_recorder_destroy(recorder);
    for (int i = 0; i < MATCHES; i++)
        close_ground(&rooms[i].place);
    free(rooms);
    remove_scratch(&place);
}

RUN_TESTS(CASE(twenty_live_matches_each_verify_to_the_live_hash))
