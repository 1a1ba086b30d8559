/* What passes between real threads. These matter most under ThreadSanitizer. */
#include "common/base/queue.h"
#include "server/live/field_triple_buffer.h"
#include "server/runtime/runtime.h"
#include "server/runtime/task_pool.h"
#include "tests/support/any_match.h"
#include "tests/support/wait.h"

#include <sched.h>

enum { QUEUED_WORDS = 20000 };

static void write_words(void *queue) {
    for (uint64_t i = 0; i < QUEUED_WORDS; i++)
        while (!sp_queue_write(queue, &(uint64_t){sp_mix(i)}, sizeof(uint64_t)))
            uv_sleep(1);
}

TEST(a_queue_carries_every_byte_in_order_between_two_threads) {
    sp_queue queue;
    uv_thread_t writer;
    require(sp_queue_create(&queue, 1001) && uv_thread_create(&writer, write_words, &queue) == 0);
    for (uint64_t i = 0, word = 0; i < QUEUED_WORDS; i++) {
        WAIT_UNTIL(sp_queue_read(&queue, &word, sizeof word));
        require(word == sp_mix(i));
    }
    uv_thread_join(&writer);
    sp_queue_destroy(&queue);
}

typedef struct {
    const sp_quadtree *tree;
    sp_field_triple_buffer buffer;
    atomic_bool done;
} workshop;

static void serve_fields(void *argument) {
    workshop *shop = argument;
    sp_field_cache *cache = sp_field_cache_create(shop->tree);
    sp_field_cache_set_limit(cache, 1 << 20);
    while (!shop->done)
        if (!sp_field_triple_buffer_serve(&shop->buffer, cache)) sched_yield();
    sp_field_cache_destroy(cache);
}

static uint64_t digest(const sp_field *field, const sp_quadtree *tree) {
    uint64_t sum = sp_mix((uint64_t)field->goal_box.left << 32 | (uint32_t)field->goal_box.bottom);
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++)
        sum = sp_mix(sum ^ sp_field_entry(field, leaf));
    return sum;
}

TEST(the_tick_never_sees_a_torn_field_and_gets_the_last_that_it_asked_for) {
    enum { GOALS = 64 };
    ground place;
    open_ground(&place, MAP_PILLARS, 96, 64, 2);
    workshop shop = {.tree = &place.setup.layout->tree};
    sp_solver *solver = sp_solver_create(shop.tree);
    sp_field scratch;
    require(solver && sp_field_create(&scratch, shop.tree));
    uint64_t digests[GOALS];
    for (sp_leaf_id goal = 0; goal < GOALS; goal++) {
        sp_solver_run(solver, goal, &scratch);
        digests[goal] = digest(&scratch, shop.tree);
    }
    require(sp_field_triple_buffer_create(&shop.buffer, shop.tree, solver, 0));
    uv_thread_t workers[2];
    for (int i = 0; i < SP_COUNT(workers); i++)
        require(uv_thread_create(&workers[i], serve_fields, &shop) == 0);

    sp_leaf_id asked = 0;
    for (int taken = 0; taken < 300; taken += sp_field_triple_buffer_take(&shop.buffer)) {
        asked = (asked + 1) % GOALS;
        sp_field_triple_buffer_ask(&shop.buffer, asked);
        const sp_field *field = sp_field_triple_buffer_field(&shop.buffer);
        require(digest(field, shop.tree) == digests[field->goal]);
        sched_yield();
    }
    WAIT_UNTIL((sp_field_triple_buffer_take(&shop.buffer),
                sp_field_triple_buffer_field(&shop.buffer)->goal == asked));
    shop.done = true;
    for (int i = 0; i < SP_COUNT(workers); i++)
        uv_thread_join(&workers[i]);
    sp_field_triple_buffer_destroy(&shop.buffer);
    sp_field_destroy(&scratch);
    sp_solver_destroy(solver);
    close_ground(&place);
}

enum { TEAMS = 3, MAX_TICKS = 240 * 300 };

/* A match of bots on the real runtime, with the record of each tick. */
typedef struct {
    ground place;
    sp_runtime *runtime;
    sp_live_match *live;
    sp_tick_input *records;
    atomic_uint ticks, last_goal;
    atomic_bool hold_workers, worker_held, hold_encoder;
    bool partial; /* its fields */
} table;

static void keep_record(void *context, const sp_match *match) {
    table *game = context;
    sp_tick_input record;
    sp_tick_input_of(&record, match->world);
    uint32_t tick = match->world->tick;
    if (tick >= 1 && tick <= MAX_TICKS) game->records[tick - 1] = record;
    game->last_goal = record.teams[0].goal;
    game->ticks = tick;
}

static void hold_up(void *context) {
    table *game = context;
    for (; game->hold_workers; uv_sleep(1))
        game->worker_held = true;
}

static void hold_encoder(void *context) {
    const table *game = context;
    while (game->hold_encoder)
        uv_sleep(1);
}

static void ignore(void *context) {
    (void)context;
}

static void start_match(table *game) {
    game->records = calloc(MAX_TICKS, sizeof *game->records);
    game->live = sp_live_create(&(sp_live_config){.map = &game->place.map,
                                                  .teams = TEAMS,
                                                  .setup = game->place.setup,
                                                  .on_tick = keep_record,
                                                  .context = game});
    require(game->records && game->runtime && game->live);
    for (int team = 1; team < TEAMS; team++)
        sp_live_seat(game->live, team, SP_BOT_CHASER);
    sp_live_pause(game->live, false);
    require(sp_runtime_play(game->runtime, game->live));
}

static void open_table(table *game, int workers) {
    open_ground(&game->place, MAP_PILLARS, 128, 96, TEAMS);
    sp_layout *layout = game->place.setup.layout;
    if (game->partial) sp_terrain_make_fields_partial(&layout->terrain, &layout->tree);
    require(game->partial == (layout->terrain.partial_index != NULL));
    sp_rules *rules = &game->place.setup.rules;
    rules->tick_rate = 240;
    rules->attack = 2; /* so that the match outlasts the test */
    rules->advantage = -1000;
    game->runtime = sp_runtime_create(&(sp_runtime_config){.tickers = 1,
                                                           .workers = workers,
                                                           .max_matches = 2,
                                                           .wake_lobby = ignore,
                                                           .before_solving = hold_up,
                                                           .before_encoding = hold_encoder,
                                                           .context = game},
                                      &(sp_error){0});
    start_match(game);
}

/* Stops the match, and requires that its records play it again exactly. */
static void end_match(table *game) {
    sp_live_stop(game->live);
    WAIT_UNTIL(sp_live_state_of(game->live) == SP_LIVE_OVER);
    sp_world *again = make_world(&game->place.setup);
    for (uint32_t tick = 0; tick < game->ticks; tick++)
        sp_tick_input_play(&game->records[tick], again, NULL);
    assert_int_equal(sp_world_hash(again), sp_world_hash(sp_live_get_match(game->live)->world));

    sp_world_destroy(again);
    sp_live_release(game->live);
    free(game->records);
}

static void close_table(table *game) {
    end_match(game);
    sp_runtime_destroy(game->runtime);
    close_ground(&game->place);
}

static void demand_level(sp_live_match *live, const sp_map *map, int level) {
    sp_point size = {map->width, map->height};
    sp_selection corner = sp_select(SP_FAST, level, (sp_box){0, 0, 60, 60}, size);
    sp_demand demand = {.fields = sp_team_set_of(0)};
    sp_demand_add(&demand, &corner, NULL);
    sp_live_demand(live, &demand);
}

/* Returns how many there were. */
static int take_frames(sp_live_match *live) {
    int count = 0;
    for (sp_coded_frame *frame; (frame = sp_live_receive(live)); count++)
        sp_coded_frame_destroy(frame);
    return count;
}

TEST(ticks_go_on_while_the_worker_is_held_up_and_the_field_follows_afterwards) {
    table game = {.hold_workers = true};
    open_table(&game, 1);
    WAIT_UNTIL(game.worker_held && game.ticks > 0);
    sp_leaf_id start = game.last_goal;
    sp_point target = {63, 47};
    sp_leaf_id goal = sp_quadtree_leaf_at(&game.place.setup.layout->tree, target);
    require(goal != start);
    sp_live_steer(game.live, 0, 1, target);
    uint32_t steered = game.ticks;
    WAIT_UNTIL(game.ticks > steered + 120);
    assert_int_equal(game.last_goal, start);
    game.hold_workers = false;
    WAIT_UNTIL(game.last_goal == goal);
    close_table(&game);
}

TEST(ticks_go_on_while_the_encoder_is_held_up_and_frames_follow_afterwards) {
    table game = {.hold_encoder = true};
    open_table(&game, 1);
    demand_level(game.live, &game.place.map, 0);
    uint32_t asked = game.ticks;
    WAIT_UNTIL(game.ticks > asked + 120);
    assert_int_equal(take_frames(game.live), 0);
    game.hold_encoder = false;
    WAIT_UNTIL(sp_live_shown_tick(game.live) > asked + 120);
    assert_true(take_frames(game.live) > 0);
    close_table(&game);
}

static void play_with_threads_held_up_at_random(bool partial) {
    table game = {.partial = partial};
    open_table(&game, 2);
    uint64_t chance = 1;
    for (uint32_t round = 1; round <= 40; round++) {
        game.hold_workers = sp_random(&chance, 3) == 0;
        game.hold_encoder = sp_random(&chance, 3) == 0;
        sp_live_steer(game.live, 0, round, random_floor(&game.place.map, &chance));
        demand_level(game.live, &game.place.map, (int)sp_random(&chance, SP_NO_PICTURE + 1));
        take_frames(game.live);
        WAIT_UNTIL(game.ticks > 8 * round);
    }
    game.hold_workers = game.hold_encoder = false;
    close_table(&game);
}

TEST(a_live_match_is_played_again_from_its_records_however_the_threads_ran) {
    play_with_threads_held_up_at_random(false);
    play_with_threads_held_up_at_random(true);
}

TEST(a_world_solves_its_own_tiles_alike_on_any_number_of_threads) {
    enum { ARMIES = 24, TICKS = 30 };
    ground place;
    open_ground(&place, MAP_OPEN, 200, 150, ARMIES);
    uint64_t whole = hash_any_match(place.setup, SP_SIMD_AUTO, NULL, TICKS);
    sp_terrain_make_fields_partial(&place.setup.layout->terrain, &place.setup.layout->tree);
    sp_task_pool *pool = sp_task_pool_create(SP_MAX_COVER_TASKS + 1);
    require(pool && place.setup.layout->terrain.partial_index);
    assert_int_equal(hash_any_match(place.setup, SP_SIMD_AUTO, sp_task_pool_parallel(pool), TICKS),
                     whole);
    sp_task_pool_destroy(pool);
    close_ground(&place);
}

TEST(matches_that_share_a_layouts_fields_come_and_go_and_are_played_again_exactly) {
    table first = {0};
    open_table(&first, 2);
    table guests[2] = {{first.place, first.runtime}, {first.place, first.runtime}};
    start_match(&guests[0]);
    for (int round = 1; round <= 4; round++) {
        table *newcomer = &guests[round % 2];
        newcomer->ticks = 0;
        start_match(newcomer);
        WAIT_UNTIL(newcomer->ticks > 60);
        end_match(&guests[1 - round % 2]);
    }
    end_match(&guests[0]);
    close_table(&first);
}

/* A match of bots that a test can hold up for as long as it likes, in its build or in a tick. */
typedef struct {
    ground place;
    sp_live_match *live;
    sp_match *replayed;
    atomic_uint ticks;
    atomic_bool hold, held;
} held_match;

static void count_and_hold(void *context, const sp_match *match) {
    held_match *game = context;
    game->ticks = match->world->tick;
    for (; game->hold; uv_sleep(1))
        game->held = true;
}

static sp_match *open_source(void *context, sp_error *error) {
    held_match *game = context;
    return game->replayed = sp_match_create(&game->place.setup, error);
}

static sp_source_status advance_source(void *context, bool paused, const sp_parallel *parallel) {
    (void)parallel;
    held_match *game = context;
    (void)paused;
    sp_match_step(game->replayed, NULL);
    count_and_hold(game, game->replayed);
    return SP_SOURCE_MOVED;
}

static const sp_match_source FOLLOWER = {true, open_source, advance_source};
static const sp_match_source REPLAY = {false, open_source, advance_source};

static void start_held(held_match *game, sp_runtime *runtime, bool costly, sp_live_config config) {
    config.teams = costly ? 32 : 2;
    open_ground(&game->place, MAP_PILLARS, costly ? 320 : 96, costly ? 240 : 64, config.teams);
    game->place.setup.rules.tick_rate = 240;
    game->place.setup.rules.attack = 2;
    config.map = &game->place.map;
    config.on_tick = count_and_hold;
    config.context = game;
    if (!config.source) config.setup = game->place.setup;
    require(sp_cost_is_ordinary(
                sp_match_cost(config.map, config.teams, &game->place.setup.rules)) != costly);
    game->live = sp_live_create(&config);
    require(game->live);
    sp_live_pause(game->live, false);
    require(sp_runtime_play(runtime, game->live));
}

static sp_runtime *create_smallest_runtime(void) {
    sp_runtime *runtime = sp_runtime_create(
        &(sp_runtime_config){.cores = 1, .max_matches = 4, .wake_lobby = ignore}, &(sp_error){0});
    require(runtime);
    return runtime;
}

static void end_held(sp_runtime *runtime, held_match *games, int count) {
    for (int i = 0; i < count; i++)
        games[i].hold = false;
    sp_runtime_destroy(runtime);
    for (int i = 0; i < count; i++) {
        sp_live_release(games[i].live);
        sp_match_destroy(games[i].replayed);
        close_ground(&games[i].place);
    }
}

TEST(an_ordinary_match_never_waits_for_a_tick_of_a_costly_one_live_delayed_or_replayed) {
    const sp_match_source *const directors[] = {NULL, &FOLLOWER, &REPLAY};
    for (int kind = 0; kind < SP_COUNT(directors); kind++) {
        sp_runtime *runtime = create_smallest_runtime();
        held_match games[2] = {0};
        start_held(&games[0], runtime, true, (sp_live_config){.source = directors[kind]});
        WAIT_UNTIL(games[0].ticks > 0);
        games[0].hold = true;
        WAIT_UNTIL(games[0].held);
        start_held(&games[1], runtime, false, (sp_live_config){.source = directors[kind]});
        WAIT_UNTIL(games[1].ticks > 10);
        end_held(runtime, games, SP_COUNT(games));
    }
}

TEST(a_large_build_holds_up_no_small_one_no_persistent_room_and_no_abort) {
    sp_runtime *runtime = create_smallest_runtime();
    held_match games[4] = {{.hold = true}};
    start_held(&games[0], runtime, true, (sp_live_config){0});
    WAIT_UNTIL(games[0].held);
    start_held(&games[1], runtime, true, (sp_live_config){0});
    start_held(&games[2], runtime, false, (sp_live_config){0});
    start_held(&games[3], runtime, true, (sp_live_config){.reserved = true});
    WAIT_UNTIL(games[2].ticks > 0 && games[3].ticks > 0);
    assert_int_equal(sp_live_state_of(games[1].live), SP_LIVE_PREPARING);
    sp_live_stop(games[1].live);
    WAIT_UNTIL(sp_live_state_of(games[1].live) == SP_LIVE_FAILED);
    assert_null(sp_live_get_match(games[1].live));
    end_held(runtime, games, SP_COUNT(games));
}

static void keep_goal(void *context, const sp_match *match) {
    *(atomic_uint *)context = match->world->followed[0];
}

TEST(a_costly_match_gets_its_fields_and_frames_and_ends_when_it_is_stopped) {
    ground place;
    open_ground(&place, MAP_PILLARS, 320, 240, 32);
    place.setup.rules.tick_rate = 240;
    atomic_uint followed = UINT32_MAX;
    sp_runtime *runtime = create_smallest_runtime();
    sp_live_match *live = sp_live_create(&(sp_live_config){.map = &place.map,
                                                           .teams = 32,
                                                           .setup = place.setup,
                                                           .on_tick = keep_goal,
                                                           .context = &followed});
    require(live && !sp_cost_is_ordinary(sp_live_cost(live)) && sp_runtime_play(runtime, live));
    WAIT_UNTIL(atomic_load(&followed) != UINT32_MAX);
    sp_point target = {1, 1};
    sp_leaf_id goal = sp_quadtree_leaf_at(&place.setup.layout->tree, target);
    require(goal != followed);
    sp_live_steer(live, 0, 1, target);
    sp_live_pause(live, false);
    WAIT_UNTIL(atomic_load(&followed) == goal);
    for (int level = 0; level <= SP_NO_PICTURE; level++) {
        demand_level(live, &place.map, level);
        WAIT_UNTIL(take_frames(live) > 0);
    }
    sp_live_stop(live);
    WAIT_UNTIL(sp_live_state_of(live) == SP_LIVE_OVER);
    sp_runtime_destroy(runtime);
    sp_live_release(live);
    close_ground(&place);
}

RUN_TESTS(CASE(a_queue_carries_every_byte_in_order_between_two_threads),
          CASE(the_tick_never_sees_a_torn_field_and_gets_the_last_that_it_asked_for),
          CASE(ticks_go_on_while_the_worker_is_held_up_and_the_field_follows_afterwards),
          CASE(ticks_go_on_while_the_encoder_is_held_up_and_frames_follow_afterwards),
          CASE(a_live_match_is_played_again_from_its_records_however_the_threads_ran),
          CASE(a_world_solves_its_own_tiles_alike_on_any_number_of_threads),
          CASE(matches_that_share_a_layouts_fields_come_and_go_and_are_played_again_exactly),
          CASE(an_ordinary_match_never_waits_for_a_tick_of_a_costly_one_live_delayed_or_replayed),
          CASE(a_large_build_holds_up_no_small_one_no_persistent_room_and_no_abort),
          CASE(a_costly_match_gets_its_fields_and_frames_and_ends_when_it_is_stopped))
