/* Every atomic here is sequentially consistent: each is touched a few times a tick at most. */
#include "server/live/live_match.h"

#include "server/live/live_fields.h"
#include "server/replay/resume.h"

#include <stdlib.h>

/* An input in one word: 1 bit to say that there is one, 32 of sequence, and 12 each of x and y. */
enum { SIDE_BITS = 12, SEQUENCE_SHIFT = 2 * SIDE_BITS };
#define HAS_INPUT (UINT64_C(1) << 63)
_Static_assert(SP_MAX_MAP_SIDE <= 1 << SIDE_BITS, "a target must fit in its bits");

struct sp_live_match {
    sp_live_config config;
    atomic_int references;
    atomic_int state;
    sp_frame_pipeline *frames;

    /* From the lobby to the ticker. */
    atomic_int controllers[SP_MAX_TEAMS];
    atomic_uint_least64_t inputs[SP_MAX_TEAMS];
    atomic_int triggers[SP_MAX_TEAMS];
    atomic_int requests[SP_MAX_TEAMS];
    atomic_bool paused, stopping;

    /* Made by the builder, and published by the change of `state`. */
    sp_match *match;
    sp_live_fields *fields; /* NULL with a source */
    sp_error failure;

    atomic_uint_least64_t living[SP_TEAM_SET_WORDS];
    atomic_bool has_news;
    atomic_bool slowed;

    /* The ticker's. */
    sp_source_status status; /* of the last tick; it is not advanced once that has ended */
};

static void publish_living(sp_live_match *live, sp_team_set living) {
    for (int i = 0; i * 64 < live->config.teams; i++)
        live->living[i] = living.words[i];
}

sp_live_match *sp_live_create(const sp_live_config *config) {
    sp_live_match *live = calloc(1, sizeof *live);
    if (!live) return NULL;
    const sp_replay *past = config->resumes;
    uint32_t first_tick = past ? past->ticks : 0;
    live->frames =
        sp_frame_pipeline_create(config->source ? SP_NOTHING_SHOWN : first_tick, config->metrics);
    if (!live->frames) {
        free(live);
        return NULL;
    }
    live->config = *config;
    sp_layout_retain(config->setup.layout);
    if (config->map) sp_map_count_user(config->map, 1);
    live->references = 1;
    live->paused = true;
    sp_team_set living = SP_NO_TEAMS;
    for (int team = 0; team < config->teams; team++)
        if (!past || past->armies[team]) sp_team_set_add(&living, team);
    publish_living(live, living);
    for (int team = 0; team < config->teams; team++)
        live->controllers[team] = SP_PLAYER;
    return live;
}

sp_live_match *sp_live_retain(sp_live_match *live) {
    live->references++;
    return live;
}

void sp_live_release(sp_live_match *live) {
    if (!live || --live->references > 0) return;
    if (live->config.map) sp_map_count_user(live->config.map, -1);
    if (live->config.on_end) live->config.on_end(live->config.context);
    sp_frame_pipeline_destroy(live->frames);
    sp_live_fields_destroy(live->fields);
    if (!live->config.source) sp_match_destroy(live->match);
    sp_layout_release(live->config.setup.layout);
    free(live);
}

sp_live_state sp_live_state_of(const sp_live_match *live) {
    return live->state;
}

const sp_live_config *sp_live_config_of(const sp_live_match *live) {
    return &live->config;
}

const sp_match_source *sp_live_source(const sp_live_match *live) {
    return live->config.source;
}

bool sp_live_is_stopping(const sp_live_match *live) {
    return live->stopping;
}

bool sp_live_is_slowed(const sp_live_match *live) {
    return live->slowed;
}

void sp_live_set_slowed(sp_live_match *live, bool slowed) {
    live->slowed = slowed;
}

sp_cost sp_live_cost(const sp_live_match *live) {
    const sp_live_config *config = &live->config;
    const sp_setup *setup = &config->setup;
    return config->source ? sp_match_cost(setup->layout->map, setup->layout->teams, &setup->rules)
                          : sp_match_cost(config->map, config->teams, &setup->rules);
}

uint32_t sp_live_shown_tick(const sp_live_match *live) {
    return sp_frame_pipeline_shown_tick(live->frames);
}

sp_encoder_strain sp_live_encoder_strain(const sp_live_match *live) {
    return sp_frame_pipeline_strain(live->frames);
}

/* A source's tick rate is unknown until it is open. Most have a fast rate. */
bool sp_live_has_fast_rate(const sp_live_match *live) {
    return (live->config.source && live->state == SP_LIVE_PREPARING) ||
           sp_live_tick_rate(live) > SP_FRAMES_PER_SECOND;
}

int sp_live_tick_rate(const sp_live_match *live) {
    return live->config.setup.rules.tick_rate;
}

sp_layout *sp_live_layout(const sp_live_match *live) {
    return live->config.setup.layout;
}

void sp_live_seat(sp_live_match *live, int team, int controller) {
    live->inputs[team] = 0;
    live->controllers[team] = controller;
}

void sp_live_steer(sp_live_match *live, int team, uint32_t sequence, sp_point target) {
    enum { FAR = 1 << 29 };
    const sp_live_config *config = &live->config;
    sp_wrap wrap =
        sp_wrap_of(sp_rules_joins(&config->setup.rules), config->map->width, config->map->height);
    target = sp_wrap_fold(wrap, sp_box_nearest((sp_box){-FAR, -FAR, FAR, FAR}, target));
    target = sp_box_nearest((sp_box){0, 0, SP_MAX_MAP_SIDE, SP_MAX_MAP_SIDE}, target);
    live->inputs[team] = HAS_INPUT | (uint64_t)sequence << SEQUENCE_SHIFT |
                         (uint64_t)target.x << SIDE_BITS | (uint64_t)target.y;
}

void sp_live_fire(sp_live_match *live, int team, sp_power power) {
    live->triggers[team] = power;
}

void sp_live_ask(sp_live_match *live, int team, sp_arena_request request) {
    if (request == SP_ARENA_RETURN)
        atomic_compare_exchange_strong(&live->requests[team], &(int){SP_ARENA_NOTHING}, request);
    else
        live->requests[team] = request;
}

void sp_live_pause(sp_live_match *live, bool paused) {
    live->paused = paused;
}

void sp_live_demand(sp_live_match *live, const sp_demand *demand) {
    sp_frame_pipeline_demand(live->frames, demand);
}

void sp_live_stop(sp_live_match *live) {
    live->stopping = true;
}

sp_coded_frame *sp_live_receive(sp_live_match *live) {
    return sp_frame_pipeline_receive(live->frames);
}

bool sp_live_take_news(sp_live_match *live) {
    return live->has_news && atomic_exchange(&live->has_news, false);
}

sp_team_set sp_live_living(const sp_live_match *live) {
    sp_team_set living;
    for (int i = 0; i < SP_TEAM_SET_WORDS; i++)
        living.words[i] = live->living[i];
    return living;
}

sp_team_set sp_live_contenders(const sp_live_match *live) {
    return live->config.setup.rules.respawn ? sp_team_set_all(live->config.teams)
                                            : sp_live_living(live);
}

const sp_match *sp_live_get_match(const sp_live_match *live) {
    return live->match;
}

const char *sp_live_failure(const sp_live_match *live) {
    return live->failure.text;
}

static bool is_wanted(void *context, sp_error *error) {
    return !sp_live_is_stopping(context) || sp_fail(error, "it was stopped before it began.");
}

static bool create_match(sp_live_match *live) {
    sp_live_config *config = &live->config;
    if (!config->setup.layout)
        config->setup.layout =
            sp_layout_create_while(config->map, sp_rules_joins(&config->setup.rules), config->teams,
                                   config->max_leaves, is_wanted, live, &live->failure);
    if (!config->setup.layout || !is_wanted(live, &live->failure)) return false;
    live->match = sp_match_create(&config->setup, &live->failure);
    return live->match;
}

static bool resume_match(sp_live_match *live) {
    sp_live_config *config = &live->config;
    if (!is_wanted(live, &live->failure)) return false;
    live->match = sp_resume_match(config->resumes, config->max_leaves, &live->failure);
    if (!live->match) return false;
    sp_layout_release(config->setup.layout);
    config->setup.layout = live->match->world->setup.layout;
    if (live->match->world->result.ending != SP_PLAYING) live->status = SP_SOURCE_ENDED;
    return true;
}

static bool build(sp_live_match *live) {
    const sp_live_config *config = &live->config;
    if (!(config->resumes ? resume_match : create_match)(live) || !is_wanted(live, &live->failure))
        return false;
    live->fields = sp_live_fields_create(live->match->world);
    bool built = live->fields && sp_frame_pipeline_prepare(live->frames, config->setup.layout);
    if (built && config->on_tick) config->on_tick(config->context, live->match);
    return built || sp_fail(&live->failure, "out of memory.");
}

static bool open_source(sp_live_match *live) {
    sp_live_config *config = &live->config;
    if (live->stopping) return sp_fail(&live->failure, "nobody is left to watch.");
    live->match = config->source->open(config->context, &live->failure);
    if (!live->match) return false;
    config->setup = live->match->world->setup;
    sp_layout_retain(config->setup.layout);
    return sp_frame_pipeline_prepare(live->frames, config->setup.layout) ||
           sp_fail(&live->failure, "out of memory.");
}

void sp_live_prepare(sp_live_match *live) {
    bool ready = live->config.source ? open_source(live) : build(live);
    live->state = ready ? SP_LIVE_READY : SP_LIVE_FAILED;
    live->has_news = true;
}

static void take_inputs(sp_live_match *live, int team) {
    int controller = live->controllers[team];
    sp_match_seat(live->match, team, controller);
    /* An input acts once, so that a cursor stays where a respawn or an escape puts it. */
    uint64_t input =
        controller == SP_PLAYER && live->inputs[team] ? atomic_exchange(&live->inputs[team], 0) : 0;
    if (input) {
        sp_point target = {(int)((input >> SIDE_BITS) % (1 << SIDE_BITS)),
                           (int)(input % (1 << SIDE_BITS))};
        sp_match_input(live->match, team, (uint32_t)(input >> SEQUENCE_SHIFT), target);
    }
    if (live->requests[team])
        sp_arena_ask(live->match->world, team,
                     atomic_exchange(&live->requests[team], SP_ARENA_NOTHING));
    if (controller != SP_PLAYER && live->match->world->arena.slots[team].state == SP_SLOT_BEATEN)
        sp_arena_ask(live->match->world, team, SP_ARENA_RETURN);
    if (live->triggers[team])
        sp_powers_fire(live->match->world, team,
                       atomic_exchange(&live->triggers[team], SP_POWER_NONE));
}

static void measure_fields(const sp_live_match *live) {
    sp_time_histogram_add(&live->config.metrics->field_age,
                          sp_live_fields_oldest(live->fields, live->match->world) * SP_SECOND /
                              sp_live_tick_rate(live));
}

static sp_source_status play(sp_live_match *live, const sp_parallel *parallel, sp_wake *wake) {
    const sp_world *world = live->match->world;
    for (int team = 0; team < world->teams; team++)
        take_inputs(live, team);
    sp_live_fields_take(live->fields, live->match->world);
    sp_match_steer_bots(live->match);
    sp_match_step(live->match, parallel);
    if (live->config.on_tick) live->config.on_tick(live->config.context, live->match);
    if (live->config.metrics) measure_fields(live);
    wake->workers = sp_live_fields_ask(live->fields, live->match);
    sp_team_set living = SP_NO_TEAMS;
    for (int team = 0; team < world->teams; team++)
        if (world->armies[team]) sp_team_set_add(&living, team);
    publish_living(live, living);
    return world->result.ending == SP_PLAYING ? SP_SOURCE_MOVED : SP_SOURCE_ENDED;
}

static void capture_frames(sp_live_match *live, sp_wake *wake) {
    const sp_field *shown[SP_MAX_TEAMS];
    if (live->fields)
        wake->workers |= sp_live_fields_show(live->fields, live->match->world,
                                             sp_frame_pipeline_watched_fields(live->frames), shown);
    wake->encoder = sp_frame_pipeline_tick(live->frames, live->match, live->fields ? shown : NULL,
                                           live->status == SP_SOURCE_MOVED);
}

/* A source that is stopped may be in the middle of a seek. */
static sp_source_status advance(sp_live_match *live, const sp_parallel *parallel, sp_wake *wake) {
    const sp_match_source *source = live->config.source;
    if (live->stopping) return source ? SP_SOURCE_FAILED : SP_SOURCE_ENDED;
    if (source) return source->advance(live->config.context, live->paused, parallel);
    return live->paused ? SP_SOURCE_STILL : play(live, parallel, wake);
}

sp_wake sp_live_tick(sp_live_match *live, const sp_parallel *parallel) {
    sp_wake wake = {0};
    if (live->state != SP_LIVE_READY) return wake;
    uint32_t tick = live->match->world->tick;
    if (live->status < SP_SOURCE_ENDED) live->status = advance(live, parallel, &wake);
    if (live->status < SP_SOURCE_BUSY) capture_frames(live, &wake);
    if (live->status < SP_SOURCE_ENDED) return wake;

    sp_match *shown = live->status == SP_SOURCE_ENDED ? live->match : NULL;
    if (!sp_frame_pipeline_finish(live->frames, shown, live->match->world->tick != tick))
        return (sp_wake){.encoder = true};
    live->state = SP_LIVE_OVER;
    live->has_news = true;
    return (sp_wake){true, true, true};
}

bool sp_live_encode(sp_live_match *live, const sp_parallel *parallel) {
    if (!sp_frame_pipeline_encode(live->frames, parallel)) return false;
    live->has_news = true;
    return true;
}

bool sp_live_solve_team(sp_live_match *live, int team, sp_field_cache *cache) {
    return sp_live_fields_solve(live->fields, team, cache);
}

bool sp_live_solve(sp_live_match *live, sp_field_cache *cache) {
    bool worked = false;
    for (int team = 0; team < live->config.teams; team++)
        worked |= sp_live_solve_team(live, team, cache);
    return worked;
}
