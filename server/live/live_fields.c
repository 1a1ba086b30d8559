/* Every atomic here is sequentially consistent. */
#include "server/live/live_fields.h"

#include "server/live/field_age.h"
#include "server/live/field_triple_buffer.h"
#include "server/live/partial_triple_buffer.h"
#include "server/stream/capture.h"

#include <stdlib.h>

/* A partial field has a margin of one tile. An army asks for a new one before it can cross that,
 * even if its cursor rests. */
enum { MARGIN_TICKS = SP_TILE_SIDE - 4 };

typedef struct {
    sp_field_triple_buffer whole;
    sp_partial_triple_buffer partial;
    /* The ticker's. */
    sp_field_age age;
    uint32_t asked_at; /* the tick of its last request for a partial field */
} team_fields;

/* Beside partial fields, the first teams' whole buffers are lent to the teams that viewers watch.
 */
typedef struct {
    bool lent;
    bool ready; /* its field is this team's */
    int team;
    int ticks_left; /* until it is renewed */
} loan;

struct sp_live_fields {
    int teams, whole_teams;
    sp_partial_solver *solver; /* NULL if fields are whole */
    atomic_bool solver_claimed;
    loan loans[SP_MAX_LISTED_TEAMS]; /* the ticker's */
    team_fields of[];
};

sp_live_fields *sp_live_fields_create(const sp_world *world) {
    const sp_layout *layout = world->setup.layout;
    const sp_partial_index *index = layout->terrain.partial_index;
    sp_live_fields *fields = calloc(1, sizeof *fields + (size_t)world->teams * sizeof(team_fields));
    if (!fields) return NULL;
    fields->teams = world->teams;
    fields->whole_teams = index ? sp_min(world->teams, SP_MAX_LISTED_TEAMS) : world->teams;
    if (index) fields->solver = sp_partial_solver_create(index);
    sp_solver *solver = sp_solver_create(&layout->tree);
    bool built = solver && (fields->solver || !index);
    for (int team = 0; built && team < fields->whole_teams; team++)
        built = sp_field_triple_buffer_create(&fields->of[team].whole, &layout->tree, solver,
                                              world->followed[team]);
    for (int team = 0; built && index && team < fields->teams; team++)
        built = sp_partial_triple_buffer_create(&fields->of[team].partial, &layout->terrain,
                                                world->followed[team]);
    sp_solver_destroy(solver);
    if (built) return fields;
    sp_live_fields_destroy(fields);
    return NULL;
}

void sp_live_fields_destroy(sp_live_fields *fields) {
    if (!fields) return;
    for (int team = 0; team < fields->teams; team++) {
        sp_field_triple_buffer_destroy(&fields->of[team].whole);
        sp_partial_triple_buffer_destroy(&fields->of[team].partial);
    }
    sp_partial_solver_destroy(fields->solver);
    free(fields);
}

static bool take_whole(team_fields *own, sp_world *world, int team) {
    if (!sp_field_triple_buffer_take(&own->whole)) return false;
    sp_world_take_field(world, team, sp_field_triple_buffer_field(&own->whole));
    return true;
}

static bool take_partial(team_fields *own, sp_world *world, int team) {
    const sp_partial_field *field = sp_partial_triple_buffer_take(&own->partial);
    if (field) sp_world_take_partial_field(world, team, field);
    return field;
}

void sp_live_fields_take(sp_live_fields *fields, sp_world *world) {
    for (int team = 0; team < fields->teams; team++)
        if ((fields->solver ? take_partial : take_whole)(&fields->of[team], world, team))
            sp_field_age_take(&fields->of[team].age, world->followed[team]);
}

static bool ask_for_partial(team_fields *own, const sp_world *world, int team, sp_leaf_id goal) {
    const uint64_t *tiles = sp_world_reached_tiles(world, team);
    if (goal == own->partial.goal && (world->tick - own->asked_at < MARGIN_TICKS ||
                                      sp_partial_triple_buffer_asked_for(&own->partial, tiles)))
        return false;
    sp_partial_triple_buffer_ask(&own->partial, goal, tiles);
    own->asked_at = world->tick;
    return true;
}

static bool ask(sp_live_fields *fields, const sp_world *world, int team) {
    team_fields *own = &fields->of[team];
    sp_leaf_id goal = sp_world_goal(world, team);
    bool moved = goal != (fields->solver ? own->partial.goal : own->whole.goal);
    if (moved) sp_field_age_ask(&own->age, goal, world->tick);
    if (moved && goal == world->followed[team]) sp_field_age_take(&own->age, goal);
    return fields->solver ? ask_for_partial(own, world, team, goal)
                          : sp_field_triple_buffer_ask(&own->whole, goal);
}

bool sp_live_fields_ask(sp_live_fields *fields, const sp_match *match) {
    bool asked = false;
    for (int team = 0; team < fields->teams; team++)
        if (sp_match_field_due(match, team)) asked |= ask(fields, match->world, team);
    return asked;
}

uint32_t sp_live_fields_oldest(const sp_live_fields *fields, const sp_world *world) {
    int oldest = 0;
    for (int team = 0; team < fields->teams; team++)
        if (world->armies[team])
            oldest = sp_max(oldest, (int)sp_field_age_ticks(&fields->of[team].age, world->tick));
    return (uint32_t)oldest;
}

static void lend_buffers(sp_live_fields *fields, sp_team_set watched) {
    loan *end = fields->loans + fields->whole_teams;
    for (loan *next = fields->loans; next < end; next++) {
        next->lent = next->lent && sp_team_set_has(watched, next->team);
        if (next->lent) sp_team_set_remove(&watched, next->team);
    }
    loan *next = fields->loans;
    SP_EACH_TEAM(team, watched) {
        while (next < end && next->lent)
            next++;
        if (next < end && team < fields->teams) *next = (loan){.lent = true, .team = team};
    }
}

static bool renew_loan(loan *own, sp_field_triple_buffer *buffer, const sp_world *world) {
    bool asked = false;
    if (own->ticks_left-- == 0) {
        own->ticks_left = SP_FIELD_GAP * world->setup.rules.tick_rate / SP_FRAMES_PER_SECOND;
        asked = sp_field_triple_buffer_ask(buffer, world->followed[own->team]);
    }
    sp_field_triple_buffer_take(buffer);
    own->ready |= sp_field_triple_buffer_field(buffer)->goal == buffer->goal;
    return asked;
}

bool sp_live_fields_show(sp_live_fields *fields, const sp_world *world, sp_team_set watched,
                         const sp_field **shown) {
    for (int team = 0; team < fields->teams; team++)
        shown[team] = fields->solver ? NULL : sp_field_triple_buffer_field(&fields->of[team].whole);
    if (!fields->solver) return false;
    lend_buffers(fields, watched);
    bool asked = false;
    for (int i = 0; i < fields->whole_teams; i++) {
        loan *own = &fields->loans[i];
        if (!own->lent) continue;
        asked |= renew_loan(own, &fields->of[i].whole, world);
        if (own->ready) shown[own->team] = sp_field_triple_buffer_field(&fields->of[i].whole);
    }
    return asked;
}

/* A worker that finds the solver taken may go to sleep: the one that has it will look again. */
static bool solve_partial(sp_live_fields *fields, int team) {
    sp_partial_triple_buffer *buffer = &fields->of[team].partial;
    if (!buffer->pending || atomic_exchange(&fields->solver_claimed, true)) return false;
    sp_partial_triple_buffer_serve(buffer, fields->solver);
    fields->solver_claimed = false;
    return true;
}

bool sp_live_fields_solve(sp_live_fields *fields, int team, sp_field_cache *cache) {
    bool worked = solve_partial(fields, team);
    return (team < fields->whole_teams &&
            sp_field_triple_buffer_serve(&fields->of[team].whole, cache)) ||
           worked;
}
