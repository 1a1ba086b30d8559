/* The step in vectors. It is built once for each instruction set, and must equal `step_scalar.c`
 * bit for bit.
 *
 * A direction is a byte with one bit set, so "which neighbours aim at me" is an OR of eight shifted
 * loads. The three passes chase each other down a band over a few rolling rows, which stay in the
 * first-level cache, and each visits only the spans that the pass before it could have touched.
 *
 * Most of an army only marches. A span is calm if all particles within two cells of it are healthy
 * and of one team, and then neither owners nor health need following. */
#include "server/engine/step/kernels.h"
#include "server/engine/step/simd.h"

#include <stdalign.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `d` */
#define EACH_DIRECTION(d) _Pragma("GCC unroll 8") for (int d = 0; (d) < SP_DIRECTIONS; (d)++)
#define INLINE static inline __attribute__((always_inline))

enum {
    KEPT_ROWS = 4,
    ROW_BYTES = SP_MAX_MAP_SIDE + 3 * SP_SPAN,
    TIE_ROUNDS = 3,
    SUMMARISED_ROWS = 8,
    SPANS = SP_MAX_MAP_SIDE / SP_SPAN
};

typedef struct {
    alignas(SP_SPAN) uint8_t moves[ROW_BYTES]; /* where each particle would move */
    uint8_t pushes[ROW_BYTES];                 /* or else whom it hits or heals */
    uint8_t forces[ROW_BYTES];                 /* how hard it hits; 0 heals */
    uint8_t entries[ROW_BYTES];                /* the move that each free cell accepts */
    uint8_t sole_owners[SPANS];                /* of each calm span and its surroundings */
    uint64_t calm;
    uint64_t written;  /* spans whose moves or pushes may not be zero */
    uint64_t reached;  /* spans that this row's moves may land in */
    uint64_t attacked; /* spans that its hits may land in */
} row;

/* For each span of a row, with a spare at each end: the OR and the AND of its particles' owners, or
 * at least two bytes that differ if any is wounded. Over any area, equal ones mean calm. */
typedef struct {
    uint8_t some[SPANS + 2], every[SPANS + 2];
    alignas(SP_SPAN) uint8_t some_near[SPANS]; /* the same, over a span and its two neighbours */
    uint8_t every_near[SPANS];
} row_summary;

/* A byte for each team: the first 16, and the rest. */
typedef struct {
    lanes halves[2];
} team_table;

typedef struct {
    row rows[KEPT_ROWS];
    row_summary summaries[SUMMARISED_ROWS];
    lanes preferences[SP_PREFERENCES]; /* by sector: the direction of each rank */
    lanes tie_rounds[TIE_ROUNDS];      /* by tie: the directions that win each round */
    team_table sides, frontal_hits, glancing_hits;
    lanes act_chance; /* by aura */
    lanes lane_numbers;
    const sp_step *step;
    int *gains;
} band;

/* One vector of a plane in the rows above, at and below a place. */
typedef struct {
    const uint8_t *rows[3];
} patch;

INLINE row *row_at(band *rows, int y) {
    return &rows->rows[y & (KEPT_ROWS - 1)];
}

/* Rolling rows keep a spare span before their first cell. */
#define CELLS(rows, y, plane) (row_at(rows, y)->plane + SP_SPAN)
#define ROLLING_PATCH(rows, y, plane) \
    ((patch){{CELLS(rows, (y)-1, plane), CELLS(rows, y, plane), CELLS(rows, (y) + 1, plane)}})

INLINE patch board_patch(const uint8_t *plane, int stride, int y) {
    const uint8_t *middle = plane + (size_t)y * stride;
    return (patch){{middle - stride, middle, middle + stride}};
}

INLINE lanes here(patch plane, int x) {
    return lanes_load(plane.rows[1] + x);
}

INLINE lanes ahead(patch plane, int x, int d) {
    return lanes_load(plane.rows[1 + SP_DY[d]] + x + SP_DX[d]);
}

INLINE lanes behind(patch plane, int x, int d) {
    return ahead(plane, x, d ^ 4);
}

INLINE lanes bit(int d) {
    return lanes_all((uint8_t)(1 << d));
}

INLINE lanes only(lane_mask mask, lanes value) {
    return lanes_select(mask, value, lanes_all(0));
}

/* `preferred` where it has any direction, and `otherwise` elsewhere. */
INLINE lanes either(lanes preferred, lanes otherwise) {
    return lanes_select(lanes_zero(preferred), otherwise, preferred);
}

/* For each cell, what the neighbour that arrives in direction `arrival` holds in `plane`. */
INLINE lanes fetch(patch plane, int x, lanes arrival, lanes otherwise) {
    EACH_DIRECTION(d)
        otherwise = lanes_select(lanes_equal(arrival, bit(d)), behind(plane, x, d), otherwise);
    return otherwise;
}

/* The direction of `open` that is nearest to the heading. */
INLINE lanes nearest(const band *rows, lanes sector, lanes open) {
    lanes choice = lanes_look_up(rows->preferences[SP_PREFERENCES - 1], sector) & open;
#pragma GCC unroll 3
    for (int rank = SP_PREFERENCES - 2; rank >= 0; rank--)
        choice = either(lanes_look_up(rows->preferences[rank], sector) & open, choice);
    return choice;
}

/* The direction of `rivals` that comes first in the tie's order. Each round halves them. */
INLINE lanes break_tie(const band *rows, lanes rivals, lanes noise) {
    lanes tie = noise >> 4;
#pragma GCC unroll 3
    for (int round = 0; round < TIE_ROUNDS; round++)
        rivals = either(rivals & lanes_look_up(rows->tie_rounds[round], tie), rivals);
    return rivals;
}

/* A span's bit if any of its cells' is set, and that of the span beside it for an end cell. */
INLINE uint64_t spans_near(uint64_t cells, uint64_t span) {
    return (cells ? span : 0) | (cells & 1) * (span >> 1) | (cells >> 63) * (span << 1);
}

INLINE lanes by_team(const team_table *table, lanes owners) {
    lanes team = owners - 1;
    return lanes_select(lanes_have(team, lanes_all(16)), lanes_look_up(table->halves[1], team & 15),
                        lanes_look_up(table->halves[0], team & 15));
}

INLINE lanes side_of(const band *rows, lanes owners) {
    return rows->step->alliances ? by_team(&rows->sides, owners) : owners;
}

/* One team's headings for the vector at (x, y). */
INLINE lanes team_headings(const band *rows, const sp_team_params *params, int x, int y) {
    const sp_terrain *terrain = rows->step->terrain;
    size_t cell = (size_t)y * terrain->stride + x;
    lanes headings =
        lanes_look_up(lanes_tables(params->headings, terrain->first_run + cell / SP_CELL_GROUP),
                      lanes_load(terrain->slots + cell));
    sp_box goal_box = params->goal_box;
    if (y < goal_box.top || y >= goal_box.bottom || x >= goal_box.right ||
        x + LANES <= goal_box.left)
        return headings;
    lane_mask inside = lanes_below(rows->lane_numbers + (uint8_t)(x - goal_box.left),
                                   lanes_all((uint8_t)(goal_box.right - goal_box.left)));
    return lanes_select(inside, lanes_load(sp_terrain_homing(terrain, x, y, params->target)),
                        headings);
}

/* Neither a large board nor a hundred small ones stay in the cache, and spans are too scattered for
 * the processor to guess. This asks for what the passes will need of a span, and of the one some
 * rows down. */
INLINE void prefetch_span(const sp_step *step, int x, int y) {
    size_t cell = (size_t)y * step->before->stride + x;
    __builtin_prefetch(step->terrain->exits + cell);
    __builtin_prefetch(step->terrain->slots + cell);
    __builtin_prefetch(step->terrain->first_run + cell / SP_CELL_GROUP);
    __builtin_prefetch(step->after->owners + cell, 1);
    size_t below = (size_t)sp_min(y + 4, step->before->height - 1) * step->before->stride + x;
    __builtin_prefetch(step->before->owners + below);
}

static void summarise_row(band *rows, int y) {
    const sp_board *before = rows->step->before;
    row_summary *out = &rows->summaries[y & (SUMMARISED_ROWS - 1)];
    memset(out->some, 0, sizeof out->some);
    memset(out->every, UINT8_MAX, sizeof out->every);
    for (uint64_t spans = y > 0 && y < before->height ? before->occupied[y] : 0; spans;
         spans &= spans - 1) {
        int span = sp_lowest_bit(spans);
        prefetch_span(rows->step, span * SP_SPAN, y);
        const uint8_t *owners = before->owners + (size_t)y * before->stride + span * SP_SPAN;
        uint64_t occupied_lanes = 0;
        for (int x = 0; x < SP_SPAN; x += LANES)
            occupied_lanes |= mask_bits(~lanes_zero(lanes_load(owners + x))) << x;
        uint8_t first = owners[sp_lowest_bit(occupied_lanes | UINT64_C(1) << 63)];
        uint64_t alike = 0;
        for (int x = 0; x < SP_SPAN; x += LANES)
            alike |= mask_bits(lanes_equal(lanes_load(owners + x), lanes_all(first))) << x;
        bool pure = alike == occupied_lanes && !(before->wounded[y] >> span & 1);
        out->some[span + 1] = pure ? first : UINT8_MAX;
        out->every[span + 1] = pure ? first : 0;
    }
}

static void widen_summary(band *rows, int y) {
    row_summary *own = &rows->summaries[y & (SUMMARISED_ROWS - 1)];
    for (int span = 0; span * SP_SPAN < rows->step->before->stride; span += LANES) {
        const uint8_t *some = own->some + span;
        const uint8_t *every = own->every + span;
        lanes_store(own->some_near + span,
                    lanes_load(some) | lanes_load(some + 1) | lanes_load(some + 2));
        lanes_store(own->every_near + span,
                    lanes_load(every) & lanes_load(every + 1) & lanes_load(every + 2));
    }
}

static void find_calm(band *rows, int y) {
    row *out = row_at(rows, y);
    out->calm = 0;
    for (int span = 0; span * SP_SPAN < rows->step->before->stride; span += LANES) {
        lanes some = {0};
        lanes every = lanes_all(UINT8_MAX);
#pragma GCC unroll 5
        for (int near = -2; near <= 2; near++) {
            const row_summary *other = &rows->summaries[(y + near) & (SUMMARISED_ROWS - 1)];
            some |= lanes_load(other->some_near + span);
            every &= lanes_load(other->every_near + span);
        }
        lanes_store(out->sole_owners + span, some);
        out->calm |= mask_bits(lanes_equal(some, every) & ~lanes_zero(some)) << span;
    }
}

INLINE lane_mask acting(const band *rows, int x, int y) {
    const sp_ground *ground = rows->step->ground;
    lanes auras = ground->auras ? lanes_load(ground->auras + (size_t)y * ground->stride + x)
                                : lanes_all(SP_AURA_NONE);
    return lanes_below(lanes_load(sp_step_act_noise(rows->step, y) + x) & (SP_FULL_ACT_CHANCE - 1),
                       lanes_look_up(rows->act_chance, auras));
}

INLINE lanes jittered_sector(lanes headings, const uint8_t *noise) {
    return (headings + (lanes_load(noise) & (SP_JITTER - 1)) - SP_JITTER / 2) >> 4;
}

/* The exits of the particles that act. Without `may_skip`, they all act. */
INLINE lanes exits_of(const band *rows, lane_mask alive, int x, int y, bool may_skip) {
    const sp_terrain *terrain = rows->step->terrain;
    if (may_skip) alive &= acting(rows, x, y);
    return only(alive, lanes_load(terrain->exits + (size_t)y * terrain->stride + x));
}

/* Pass 1, for one vector of a calm span. */
INLINE lane_mask intend_calmly(band *rows, const sp_team_params *params, patch owners,
                               const uint8_t *noise, int x, int y, bool may_skip) {
    lanes empty = {0};
    EACH_DIRECTION(d)
        empty |= only(lanes_zero(ahead(owners, x, d)), bit(d));
    lanes open = empty & exits_of(rows, ~lanes_zero(here(owners, x)), x, y, may_skip);
    lanes move = nearest(rows, jittered_sector(team_headings(rows, params, x, y), noise + x), open);
    lanes_store(CELLS(rows, y, moves) + x, move);
    lanes_store(CELLS(rows, y, pushes) + x, lanes_all(0));
    return ~lanes_zero(move);
}

/* Pass 1, for one vector. */
INLINE lane_mask intend(band *rows, patch owners, const uint8_t *noise, int x, int y,
                        bool may_skip) {
    const sp_step *step = rows->step;
    row *out = row_at(rows, y);
    lanes owner = here(owners, x);
    lane_mask alive = ~lanes_zero(owner);

    lanes headings = {0};
    for (uint64_t left = mask_bits(alive); left;) {
        uint8_t next = owners.rows[1][x + sp_lowest_bit(left)];
        lane_mask owned = lanes_equal(owner, lanes_all(next));
        headings =
            lanes_select(owned, team_headings(rows, &step->params[next - 1], x, y), headings);
        left &= ~mask_bits(owned);
    }
    lanes sector = jittered_sector(headings, noise + x);
    lanes exits = exits_of(rows, alive, x, y, may_skip);
    lanes side = side_of(rows, owner);
    lanes empty = {0};
    lanes friends = {0};
    EACH_DIRECTION(d) {
        lanes other = ahead(owners, x, d);
        empty |= only(lanes_zero(other), bit(d));
        friends |= only(lanes_equal(side_of(rows, other), side), bit(d));
    }
    lanes move = nearest(rows, sector, exits & empty);
    lanes blocked_exits = only(lanes_zero(move), exits & ~empty);
    lanes front = lanes_look_up(rows->preferences[0], sector);
    lanes push = front & blocked_exits & friends;
    lanes force = {0};

    lanes enemies = blocked_exits & ~friends;
    if (mask_any(~lanes_zero(enemies))) {
        lanes victim = nearest(rows, sector, enemies);
        lane_mask hits = ~lanes_zero(victim);
        lanes frontal = by_team(&rows->frontal_hits, owner);
        lanes glancing = by_team(&rows->glancing_hits, owner);
        force = only(hits, lanes_select(lanes_equal(victim, front), frontal, glancing));
        push = lanes_select(hits, only(~lanes_zero(force), victim), push);
        out->attacked |= spans_near(mask_bits(hits) << x % SP_SPAN, UINT64_C(1) << x / SP_SPAN);
    }
    lanes_store(CELLS(rows, y, moves) + x, move);
    lanes_store(CELLS(rows, y, pushes) + x, push);
    lanes_store(CELLS(rows, y, forces) + x, force);
    return ~lanes_zero(move);
}

static void intend_row(band *rows, int y) {
    const sp_board *before = rows->step->before;
    row *out = row_at(rows, y);
    uint64_t occupied = y > 0 && y < before->height ? before->occupied[y] : 0;
    for (uint64_t stale = out->written & ~occupied; stale; stale &= stale - 1) {
        int left = sp_lowest_bit(stale) * SP_SPAN;
        memset(CELLS(rows, y, moves) + left, 0, SP_SPAN);
        memset(CELLS(rows, y, pushes) + left, 0, SP_SPAN);
    }
    out->written = occupied;
    out->reached = out->attacked = 0;
    if (!occupied) return;

    patch owners = board_patch(before->owners, before->stride, y);
    const uint8_t *noise = sp_step_noise(rows->step, y);
    const sp_ground *ground = rows->step->ground;
    uint64_t may_skip = ground->auras ? ground->spans[y] : 0;
    if (rows->step->act_chance[SP_AURA_NONE] < SP_FULL_ACT_CHANCE) may_skip = UINT64_MAX;
    for (; occupied; occupied &= occupied - 1) {
        int left = sp_lowest_bit(occupied) * SP_SPAN;
        uint64_t span = occupied & -occupied;
        uint64_t movers = 0;
        if (out->calm & span) {
            const sp_team_params *params =
                &rows->step->params[out->sole_owners[left / SP_SPAN] - 1];
            for (int lane = 0; lane < SP_SPAN; lane += LANES)
                movers |= mask_bits(intend_calmly(rows, params, owners, noise, left + lane, y,
                                                  may_skip & span))
                          << lane;
        } else {
            for (int lane = 0; lane < SP_SPAN; lane += LANES)
                movers |= mask_bits(intend(rows, owners, noise, left + lane, y, may_skip & span))
                          << lane;
        }
        out->reached |= spans_near(movers, span);
    }
}

INLINE uint64_t spans_entered(band *rows, int y) {
    return row_at(rows, y - 1)->reached | row_at(rows, y)->reached | row_at(rows, y + 1)->reached;
}

/* Pass 2. Entries outside the spans entered go stale, but no move points at them. */
static void resolve_row(band *rows, int y) {
    patch moves = ROLLING_PATCH(rows, y, moves);
    const uint8_t *noise = sp_step_noise(rows->step, y);
    for (uint64_t spans = spans_entered(rows, y); spans; spans &= spans - 1) {
        int left = sp_lowest_bit(spans) * SP_SPAN;
        for (int x = left; x < left + SP_SPAN; x += LANES) {
            lanes movers = {0};
            EACH_DIRECTION(d)
                movers |= behind(moves, x, d) & bit(d);
            lanes_store(CELLS(rows, y, entries) + x,
                        break_tie(rows, movers, lanes_load(noise + x)));
        }
    }
}

/* Hits and healing for one vector, after the moves. Only those who stayed feel them. */
INLINE void fight(band *rows, patch owners, int x, int y) {
    const sp_step *step = rows->step;
    patch pushes = ROLLING_PATCH(rows, y, pushes);
    patch forces = ROLLING_PATCH(rows, y, forces);
    lanes damage = {0};
    lanes pushers = {0};
    lanes attackers = {0};
    EACH_DIRECTION(d) {
        lanes push = behind(pushes, x, d);
        lanes force = only(lanes_have(push, bit(d)), behind(forces, x, d));
        damage = lanes_add_to_255(damage, force);
        pushers |= push & bit(d);
        attackers |= only(~lanes_zero(force), bit(d));
    }

    size_t cell = (size_t)y * step->after->stride + x;
    uint8_t *owner = step->after->owners + cell;
    lane_mask stayed = ~lanes_zero(lanes_load(owner)) & ~lanes_zero(here(owners, x));
    lanes before = lanes_load(step->after->wounds + cell);
    lanes struck = lanes_add_to_255(before, damage);
    lanes healing = only(~lanes_equal(pushers, attackers), lanes_all(step->healing));
    lane_mask falls = stayed & lanes_equal(struck, lanes_all(SP_FULL_HEALTH));
    lanes wounds = lanes_select(falls, lanes_all(SP_FULL_HEALTH - step->converted_health),
                                lanes_subtract_to_0(struck, healing));
    lanes_store(step->after->wounds + cell, lanes_select(stayed, wounds, before));
    if (!mask_any(falls)) return;

    lanes victor = break_tie(rows, only(falls, attackers), lanes_load(sp_step_noise(step, y) + x));
    lanes_store(owner, fetch(owners, x, victor, lanes_load(owner)));
    for (uint64_t fallen = mask_bits(falls); fallen; fallen &= fallen - 1) {
        int lane = sp_lowest_bit(fallen);
        rows->gains[owners.rows[1][x + lane] - 1]--;
        rows->gains[owner[lane] - 1]++;
    }
}

INLINE lane_mask staying(band *rows, patch entries, int x, int y) {
    lanes accepted = {0};
    EACH_DIRECTION(d)
        accepted |= ahead(entries, x, d) & bit(d);
    return lanes_zero(accepted & lanes_load(CELLS(rows, y, moves) + x));
}

/* Pass 3, for the calm spans that moves may land in. Returns those that hold a particle. */
INLINE uint64_t commit_calmly(band *rows, uint64_t spans, int y) {
    const sp_step *step = rows->step;
    size_t first = (size_t)y * step->before->stride;
    const uint8_t *owners = step->before->owners + first;
    uint8_t *new_owners = step->after->owners + first;
    patch entries = ROLLING_PATCH(rows, y, entries);
    uint64_t occupied = 0;
    for (; spans; spans &= spans - 1) {
        int left = sp_lowest_bit(spans) * SP_SPAN;
        lanes owner = lanes_all(row_at(rows, y)->sole_owners[left / SP_SPAN]);
        lanes any = {0};
        for (int x = left; x < left + SP_SPAN; x += LANES) {
            lane_mask occupied_lanes = ~lanes_zero(
                only(staying(rows, entries, x, y), lanes_load(owners + x)) | here(entries, x));
            lanes_store(new_owners + x, only(occupied_lanes, owner));
            any |= only(occupied_lanes, owner);
        }
        occupied |= mask_any(~lanes_zero(any)) ? spans & -spans : 0;
    }
    return occupied;
}

/* The spans of a row that a wound may be in, or be carried into. */
INLINE uint64_t spans_near_wounds(const sp_board *before, int y) {
    uint64_t near = before->wounded[y - 1] | before->wounded[y] | before->wounded[y + 1];
    return near | near << 1 | near >> 1;
}

/* Pass 3. It also clears the spans that held particles when `after` was last the board. */
static void commit_row(band *rows, int y) {
    const sp_board *before = rows->step->before;
    sp_board *after = rows->step->after;
    patch owners = board_patch(before->owners, before->stride, y);
    patch wounds = board_patch(before->wounds, before->stride, y);
    patch entries = ROLLING_PATCH(rows, y, entries);
    uint8_t *new_owners = after->owners + (size_t)y * after->stride;
    uint8_t *new_wounds = after->wounds + (size_t)y * after->stride;
    uint64_t entered = spans_entered(rows, y);
    uint64_t fighting =
        row_at(rows, y - 1)->attacked | row_at(rows, y)->attacked | row_at(rows, y + 1)->attacked;
    uint64_t calm = entered & row_at(rows, y)->calm;
    uint64_t occupied = commit_calmly(rows, calm, y);
    uint64_t others = (entered | before->occupied[y] | after->occupied[y]) & ~calm;
    uint64_t near_wounds = spans_near_wounds(before, y) & others;
    for (uint64_t stale = after->wounded[y] & ~near_wounds; stale; stale &= stale - 1)
        memset(new_wounds + sp_lowest_bit(stale) * SP_SPAN, 0, SP_SPAN);

    for (; others; others &= others - 1) {
        uint64_t span = others & -others;
        int left = sp_lowest_bit(others) * SP_SPAN;
        for (int x = left; x < left + SP_SPAN; x += LANES) {
            lanes owner = here(owners, x);
            lanes wound = near_wounds & span ? here(wounds, x) : lanes_all(0);
            if (entered & span) {
                lane_mask stays = staying(rows, entries, x, y);
                owner = fetch(owners, x, here(entries, x), only(stays, owner));
                if (near_wounds & span)
                    wound = fetch(wounds, x, here(entries, x), only(stays, wound));
            }
            lanes_store(new_owners + x, owner);
            if (near_wounds & span) lanes_store(new_wounds + x, wound);
            occupied |= mask_any(~lanes_zero(owner)) ? span : 0;
            fighting |= mask_any(~lanes_zero(wound)) ? span : 0;
        }
    }
    after->occupied[y] = occupied;
    after->wounded[y] = fighting &= occupied;

    for (; fighting; fighting &= fighting - 1) {
        int left = sp_lowest_bit(fighting) * SP_SPAN;
        for (int x = left; x < left + SP_SPAN; x += LANES)
            fight(rows, owners, x, y);
    }
}

INLINE team_table team_table_of(const uint8_t *bytes) {
    return (team_table){{lanes_table(bytes), lanes_table(bytes + 16)}};
}

static void prepare_tables(band *rows) {
    uint8_t table[SP_SPAN];
    for (int rank = 0; rank < SP_PREFERENCES; rank++) {
        for (int sector = 0; sector < 16; sector++)
            table[sector] = (uint8_t)(1 << sp_preferred_direction(sector, rank));
        rows->preferences[rank] = lanes_table(table);
    }
    for (int round = 0; round < TIE_ROUNDS; round++) {
        memset(table, 0, sizeof table);
        for (int tie = 0; tie < 16; tie++)
            for (int rank = 0; rank < SP_DIRECTIONS; rank++)
                if (!(rank & 4 >> round)) table[tie] |= 1 << sp_tied_direction(tie, rank);
        rows->tie_rounds[round] = lanes_table(table);
    }
    rows->act_chance = lanes_table(rows->step->act_chance);
    rows->sides = team_table_of(rows->step->sides);
    for (int team = 0; team < SP_MAX_TEAMS; team++) {
        table[team] = rows->step->params[team].frontal_hit;
        table[SP_MAX_TEAMS + team] = rows->step->params[team].glancing_hit;
    }
    rows->frontal_hits = team_table_of(table);
    rows->glancing_hits = team_table_of(table + SP_MAX_TEAMS);
    for (int lane = 0; lane < LANES; lane++)
        table[lane] = (uint8_t)lane;
    rows->lane_numbers = lanes_load(table);
}

void SP_STEP_KERNEL(const sp_step *step, int top, int bottom, int *gains) {
    band rows;
    rows.step = step;
    rows.gains = gains;
    prepare_tables(&rows);
    size_t used = (size_t)step->before->stride + (size_t)2 * SP_SPAN;
    for (row *kept = rows.rows; kept < rows.rows + KEPT_ROWS; kept++) {
        memset(kept->moves, 0, used);
        memset(kept->pushes, 0, used);
        memset(kept->forces, 0, used);
        memset(kept->entries, 0, used);
        kept->written = 0;
    }
    for (int y = top - 4; y <= top; y++)
        summarise_row(&rows, y);
    for (int y = top - 4; y < top; y++)
        widen_summary(&rows, y);
    for (int y = top - 4; y < bottom; y++) {
        /* A row early, so that its bytes are stored before they are loaded. */
        summarise_row(&rows, y + 5);
        widen_summary(&rows, y + 4);
        find_calm(&rows, y + 2);
        intend_row(&rows, y + 2);
        if (y + 2 >= top) resolve_row(&rows, y + 1);
        if (y >= top) commit_row(&rows, y);
    }
}
