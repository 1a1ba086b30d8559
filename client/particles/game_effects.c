#include "client/particles/game_effects.h"

#include "client/particles/boosts.h"
#include "client/particles/draw.h"
#include "client/particles/fronts.h"
#include "client/particles/powers.h"
#include "client/particles/xyz.h"

#include <stdlib.h>

/* Particles: in all, and for each layer of one effect. */
enum { BUDGET = 20000, WEATHER_BUDGET = 4000, TRAIL_BUDGET = 1000, BURST_BUDGET = 4000 };
enum { CROWD_BUDGET = 400, SPARK_BUDGET = 64, FIRST_CURSOR = SP_FX_SELF + 1, SHELLS = 24 };

static const float SHARES[] = {
    [SP_GAME_EFFECTS_OFF] = 0, [SP_GAME_EFFECTS_LOW] = 0.35F, [SP_GAME_EFFECTS_FULL] = 1};
static const float SPARKS_A_CELL = 0.5F; /* a second, for each cell of front */
static const float MAX_SPARKS = 300;     /* a second */
static const float SPARK_GAP = 0.025F;   /* seconds, so that 60 frames cost no more than 30 */
static const float CROWD_SCALE = 0.5F;
static const float LEAP_SECONDS = 2;
static const float SHELL_SECONDS = 0.3F;
static const float WEATHER_HEAD_START = 8;
static const float BURST_SECONDS = 5; /* after which an effect that would never end is stopped */

typedef struct {
    sp_game_effects_team last; /* as the newest frame has it */
    sp_xyz cursor, shown;      /* where the server has it, and how far its trail has come */
    sp_fx_id trail;
    float trail_scale;
} team_state;

/* What a new match, or a seek, forgets. */
typedef struct {
    bool begun, over, crowded;
    uint32_t tick;
    int team_count; /* the most that a frame has had */
    sp_team_set winners;
    float glide; /* seconds until the trails reach their cursors */
    float since_sparks, sparks_due, until_shell;
    int shells_fired;
    team_state teams[SP_MAX_TEAMS];
    sp_fx_fronts fronts;
    sp_fx_grounds grounds;
    sp_fx_flights flights;
} match_state;

struct sp_game_effects {
    sp_fx *fx;
    sp_effect_set set;
    sp_game_effects_level level;
    uint64_t rng;
    int width, height;
    sp_wrap wrap;
    float breadth; /* 1 for a map of 640 by 480 */
    float scale;   /* of what is meant to be seen across the whole map */
    sp_box view;
    char weather[SP_EFFECT_WORD_BYTES];
    sp_fx_id weather_playing;
    sp_fx_walls walls;
    sp_fx_grounds grounds;
    match_state match;
    sp_fx_soft_layer soft_layer;
    sp_fx_visibility_limit limit;
};

static sp_fx_context context_of(const sp_game_effects *effects) {
    return (sp_fx_context){effects->fx, &effects->set, SHARES[effects->level], effects->wrap};
}

static bool is_playing(const sp_game_effects *effects) {
    return effects->level != SP_GAME_EFFECTS_OFF && effects->set.effect_count;
}

/* Drops every particle. What lasts starts again at the next advance. */
static void restart(sp_game_effects *effects) {
    sp_fx_reset(effects->fx, &effects->set, &effects->walls,
                (sp_xyz){(float)effects->width / 2, (float)effects->height / 2, 0});
    effects->weather_playing = 0;
    effects->match.flights.count = 0;
}

static void forget_match(sp_game_effects *effects) {
    effects->match = (match_state){0};
    sp_fx_visibility_limit_reset(&effects->limit, effects->width, effects->height);
    restart(effects);
}

sp_game_effects *sp_game_effects_create(void) {
    sp_game_effects *effects = calloc(1, sizeof *effects);
    if (effects) effects->fx = sp_fx_create(BUDGET);
    if (!effects || !effects->fx) {
        free(effects);
        return NULL;
    }
    effects->level = SP_GAME_EFFECTS_FULL;
    forget_match(effects);
    return effects;
}

void sp_game_effects_destroy(sp_game_effects *effects) {
    if (!effects) return;
    sp_fx_destroy(effects->fx);
    sp_effect_set_destroy(&effects->set);
    sp_fx_walls_destroy(&effects->walls);
    sp_fx_soft_layer_destroy(&effects->soft_layer);
    free(effects);
}

bool sp_game_effects_load(sp_game_effects *effects, const uint8_t *bytes, size_t size) {
    sp_effect_set set;
    if (!sp_effect_set_read(&set, bytes, size)) return false;
    restart(effects);
    sp_effect_set_destroy(&effects->set);
    effects->set = set;
    return true;
}

static float breadth_of(sp_box cells) {
    return sqrtf((float)sp_box_size(cells) / (640 * 480));
}

bool sp_game_effects_set_map(sp_game_effects *effects, const sp_game_effects_map *map) {
    sp_fx_walls_destroy(&effects->walls);
    bool traced = sp_fx_walls_trace(&effects->walls, map->floor, map->width, map->height);
    effects->width = traced ? map->width : 0;
    effects->height = traced ? map->height : 0;
    effects->view = (sp_box){0, 0, effects->width, effects->height};
    effects->wrap = sp_wrap_of(map->joins, effects->width, effects->height);
    effects->breadth = breadth_of(effects->view);
    effects->scale = sp_fx_max(effects->breadth, 1);
    sp_fx_copy_name(effects->weather, map->weather);
    effects->grounds.count = 0;
    sp_fx_grounds_list(&effects->grounds, context_of(effects), map->grounds, map->ground_count);
    forget_match(effects);
    return traced;
}

void sp_game_effects_set_level(sp_game_effects *effects, sp_game_effects_level level) {
    if (level == effects->level || (unsigned)level > SP_GAME_EFFECTS_FULL) return;
    effects->level = level;
    restart(effects);
}

void sp_game_effects_set_self(sp_game_effects *effects, float x, float y) {
    sp_fx_move(
        effects->fx, SP_FX_SELF,
        (sp_xyz){sp_limit(x, 0, (float)effects->width), sp_limit(y, 0, (float)effects->height), 0});
}

void sp_game_effects_set_view(sp_game_effects *effects, sp_box cells) {
    effects->view = sp_box_overlap(cells, (sp_box){0, 0, effects->width, effects->height});
}

static void burst(sp_game_effects *effects, const char *name, sp_xyz at, int team, int budget,
                  float scale) {
    if (!is_playing(effects)) return;
    const sp_fx_label labels[] = {{.name = "target", .at = at}, {0}};
    sp_fx_settings settings =
        sp_fx_coloured(context_of(effects), effects->match.teams[team].last.colour);
    settings.stop_after = BURST_SECONDS;
    settings.budget = budget;
    settings.scale = scale;
    sp_fx_start(effects->fx, name, labels, &settings);
}

static void strike_sparks(sp_game_effects *effects, const sp_game_effects_frame *frame,
                          float seconds) {
    match_state *match = &effects->match;
    int sides[SP_MAX_TEAMS];
    for (int team = 0; team < SP_MAX_TEAMS; team++) {
        int side = team < frame->team_count ? frame->teams[team].side : 0;
        sides[team] = side > 0 ? side : -1 - team;
    }
    sp_fx_fronts *fronts = &match->fronts;
    sp_fx_find_fronts(fronts, frame->picture, effects->view, sides, &effects->rng);
    float breadth = breadth_of(effects->view);
    float rate = sp_fx_min(fronts->length * SPARKS_A_CELL / sp_fx_max(breadth, 1), MAX_SPARKS);
    match->sparks_due += rate * seconds * SHARES[effects->level];
    int due = (int)match->sparks_due;
    match->sparks_due -= (float)due;
    for (int i = 0; i < sp_min(due, fronts->count); i++) {
        sp_fx_clash clash = fronts->clashes[i];
        if (!sp_fx_walls_cover(&effects->walls, clash.at.x, clash.at.y))
            burst(effects, "spark", clash.at, clash.team, SPARK_BUDGET,
                  sqrtf(sp_fx_max(2 * breadth, 1)));
    }
}

/* Whether a cursor is so far inside the view that a frame would list its team, had it an army. */
static bool is_well_in_view(const sp_game_effects *effects, const sp_game_effects_team *team) {
    sp_box view = effects->view;
    int inset = sp_min(view.right - view.left, view.bottom - view.top) / 8;
    return sp_box_holds(
        (sp_box){view.left + inset, view.top + inset, view.right - inset, view.bottom - inset},
        team->cursor_x, team->cursor_y);
}

/* A team that only comes into view or leaves it has no burst. A new army is known by its shield. */
static void follow_team_in_crowd(sp_game_effects *effects, int index,
                                 const sp_game_effects_team *update, bool follows_on) {
    sp_game_effects_team before = effects->match.teams[index].last;
    const sp_fx_fronts *fronts = &effects->match.fronts;
    effects->match.teams[index].last = *update;
    if (!follows_on) return;
    if (before.army > 0 && update->army <= 0 && is_well_in_view(effects, &before) &&
        sp_team_set_has(fronts->seen, index))
        burst(effects, "fall", fronts->sightings[index], index, CROWD_BUDGET, CROWD_SCALE);
    if (sp_game_effects_team_jumped(&before, update) && is_well_in_view(effects, update) &&
        (!before.unlisted || update->power == SP_GAME_EFFECTS_SHIELD))
        burst(effects, "arrive", (sp_xyz){(float)update->cursor_x, (float)update->cursor_y, 0},
              index, CROWD_BUDGET, CROWD_SCALE);
}

/* `follows_on` is false for a match's first frame, and after a leap. What was skipped is not
 * played. */
static void follow_team(sp_game_effects *effects, int index, const sp_game_effects_team *update,
                        bool follows_on) {
    team_state *team = &effects->match.teams[index];
    const sp_fx_fronts *fronts = &effects->match.fronts;
    sp_game_effects_team before = team->last;
    sp_xyz left = team->cursor;
    team->last = *update;
    team->cursor = (sp_xyz){(float)update->cursor_x + 0.5F, (float)update->cursor_y + 0.5F, 0};
    bool jumped = sp_game_effects_team_jumped(&before, update);
    sp_point copy =
        sp_wrap_nearest_copy(effects->wrap, (sp_point){before.cursor_x, before.cursor_y},
                             (sp_point){update->cursor_x, update->cursor_y});
    if (!follows_on || jumped || copy.x || copy.y) {
        team->shown = team->cursor;
        sp_fx_jump(effects->fx, FIRST_CURSOR + index, team->shown);
    }
    if (!follows_on) return;
    bool seen = sp_team_set_has(fronts->seen, index);
    if (before.army > 0 && update->army <= 0)
        burst(effects, "fall", seen ? fronts->sightings[index] : team->cursor, index, BURST_BUDGET,
              effects->scale);
    if (jumped && before.army > 0)
        burst(effects, "power-escape", left, index, BURST_BUDGET, effects->scale);
    if (jumped) burst(effects, "arrive", team->cursor, index, BURST_BUDGET, effects->scale);
}

void sp_game_effects_take_frame(sp_game_effects *effects, const sp_game_effects_frame *frame) {
    match_state *match = &effects->match;
    if (!effects->width) return;
    if (match->begun && frame->tick < match->tick) forget_match(effects);
    float ticks = match->begun ? (float)(frame->tick - match->tick) : 0;
    float seconds = sp_fx_min(ticks / (float)sp_max(frame->tick_rate, 1), 0.1F);
    bool follows_on = match->begun && ticks <= LEAP_SECONDS * (float)frame->tick_rate;
    match->begun = true;
    match->tick = frame->tick;
    match->glide = seconds;
    match->crowded = frame->crowded;
    int teams = sp_min(frame->team_count, SP_MAX_TEAMS);
    match->team_count = sp_max(match->team_count, teams);
    for (int team = 0; team < teams; team++)
        (frame->crowded ? follow_team_in_crowd : follow_team)(effects, team, &frame->teams[team],
                                                              follows_on);
    sp_fx_grounds_list(&match->grounds, context_of(effects), frame->grounds, frame->ground_count);
    sp_fx_flights_list(&match->flights, context_of(effects), frame);
    if (!is_playing(effects) || match->over || !frame->picture || !frame->picture->blocks) return;
    match->since_sparks += seconds;
    if (seconds > 0 && match->since_sparks < SPARK_GAP) return;
    bool partial = frame->overview && frame->overview->blocks;
    sp_fx_visibility_limit_update(&effects->limit, partial ? frame->overview : frame->picture);
    strike_sparks(effects, frame, match->since_sparks);
    sp_fx_play_boosts(context_of(effects), frame, effects->view, match->since_sparks,
                      &effects->rng);
    match->since_sparks = 0;
}

void sp_game_effects_take_result(sp_game_effects *effects, sp_team_set winners) {
    effects->match.over = true;
    effects->match.winners = sp_team_set_intersection(winners, sp_team_set_all(SP_MAX_TEAMS));
    sp_fx_grounds_list(&effects->match.grounds, context_of(effects), NULL, 0);
    /* No fight is left to hide. */
    sp_fx_visibility_limit_reset(&effects->limit, effects->width, effects->height);
}

/* The weather, the trails and the ground effects start again if their files run out. */

static void play_weather(sp_game_effects *effects) {
    if (effects->level != SP_GAME_EFFECTS_FULL ||
        sp_fx_running(effects->fx, effects->weather_playing))
        return;
    effects->weather_playing = sp_fx_start(
        effects->fx, effects->weather, NULL,
        &(sp_fx_settings){.scale = effects->scale,
                          .reach_x = (float)effects->width / 2,
                          .reach_y = (float)effects->height / 2,
                          .head_start = effects->weather_playing ? 0 : WEATHER_HEAD_START,
                          .budget = WEATHER_BUDGET});
}

static void play_trails(sp_game_effects *effects, float seconds) {
    match_state *match = &effects->match;
    float share = seconds < match->glide ? seconds / match->glide : 1;
    match->glide -= share * match->glide;
    float scale = sp_fx_max(breadth_of(effects->view), 1);
    for (int index = 0; index < match->team_count; index++) {
        team_state *team = &match->teams[index];
        if (team->last.army <= 0 || match->over || match->crowded ||
            effects->level != SP_GAME_EFFECTS_FULL) {
            if (team->trail) sp_fx_stop(effects->fx, team->trail);
            team->trail = 0;
            continue;
        }
        team->shown = sp_xyz_between(team->shown, team->cursor, share);
        sp_fx_move(effects->fx, FIRST_CURSOR + index, team->shown);
        bool suits_view = scale < 1.4F * team->trail_scale && team->trail_scale < 1.4F * scale;
        if (suits_view && sp_fx_running(effects->fx, team->trail)) continue;
        sp_fx_stop(effects->fx, team->trail);
        const sp_fx_label labels[] = {{.name = "target", .mover = FIRST_CURSOR + index}, {0}};
        sp_fx_settings settings = sp_fx_coloured(context_of(effects), team->last.colour);
        settings.scale = team->trail_scale = scale;
        settings.budget = TRAIL_BUDGET;
        team->trail = sp_fx_start(effects->fx, "trail", labels, &settings);
    }
}

/* Allies take turns. */
static void play_fireworks(sp_game_effects *effects, float seconds) {
    match_state *match = &effects->match;
    if (!sp_team_set_any(match->winners) || match->shells_fired == SHELLS) return;
    match->until_shell -= seconds;
    if (match->until_shell > 0) return;
    match->until_shell += SHELL_SECONDS * (0.4F + 1.2F * sp_fx_chance(&effects->rng));
    int winner = sp_team_set_next(match->winners, 0);
    for (int turn = match->shells_fired++ % sp_team_set_count(match->winners); turn; turn--)
        winner = sp_team_set_next(match->winners, winner + 1);
    /* Round the middle, where the result is shown, and each far from the last. */
    sp_xyz direction = sp_xyz_heading(2.4 * match->shells_fired + sp_fx_chance(&effects->rng));
    direction = sp_xyz_scale(direction, 0.3F + 0.1F * sp_fx_chance(&effects->rng));
    sp_xyz at = {(float)effects->width * (0.5F + direction.x),
                 (float)effects->height * (0.47F + 0.85F * direction.y), 0};
    burst(effects, "fireworks", at, winner, BURST_BUDGET,
          effects->breadth * (0.8F + 0.5F * sp_fx_chance(&effects->rng)));
}

void sp_game_effects_advance(sp_game_effects *effects, float seconds) {
    if (!effects->width || !is_playing(effects)) return;
    seconds = sp_limit(seconds, 0, 0.25F);
    play_weather(effects);
    play_trails(effects, seconds);
    play_fireworks(effects, seconds);
    sp_fx_grounds_play(&effects->grounds, context_of(effects), seconds);
    sp_fx_grounds_play(&effects->match.grounds, context_of(effects), seconds);
    sp_fx_advance(effects->fx, seconds);
}

static sp_canvas crop_to_map(const sp_game_effects *effects, sp_canvas canvas) {
    float right = canvas.left + (float)effects->width * canvas.zoom;
    float bottom = canvas.top + (float)effects->height * canvas.zoom;
    int x = (int)sp_limit(canvas.left + 0.5F, 0, (float)canvas.width);
    int y = (int)sp_limit(canvas.top + 0.5F, 0, (float)canvas.height);
    canvas.width = (int)sp_limit(right + 0.5F, (float)x, (float)canvas.width) - x;
    canvas.height = (int)sp_limit(bottom + 0.5F, (float)y, (float)canvas.height) - y;
    if (canvas.width && canvas.height) canvas.pixels += 4 * ((size_t)y * canvas.stride + x);
    canvas.left -= (float)x;
    canvas.top -= (float)y;
    return canvas;
}

void sp_game_effects_draw(sp_game_effects *effects, const sp_canvas *canvas) {
    sp_canvas map = crop_to_map(effects, *canvas);
    if (is_playing(effects)) {
        sp_fx_draw(effects->fx, &map, &effects->soft_layer, &effects->limit);
    } else {
        sp_fx_grounds_outline(&effects->grounds, &map);
        sp_fx_grounds_outline(&effects->match.grounds, &map);
    }
}

int sp_game_effects_particles(const sp_game_effects *effects) {
    if (is_playing(effects)) return sp_fx_count(effects->fx);
    return effects->grounds.count + effects->match.grounds.count;
}
