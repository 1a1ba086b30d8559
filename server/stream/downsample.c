#include "server/stream/downsample.h"

/* The fills, in 64ths, over which a block keeps each density. */
static const struct {
    int16_t min, max;
} KEEPS[SP_DENSITIES] = {{0, 3}, {1, 20}, {12, 38}, {30, 58}, {52, 64}};

enum { WOUNDS_A_SHADE = 256 / SP_HEALTH_LEVELS };

/* Wounds run from 0 to 7. A block turns hurt above one mean wound, and recovers below a lower. */
enum { WOUND_SHIFT = 5, HURT_EIGHTHS = 18, RECOVERED_EIGHTHS = 8 };

_Static_assert((int)SP_SPAN == (int)SP_REGION_SIDE, "a region at detail 1 is one span wide");

/* One span of a row of the board. */
typedef struct {
    const uint8_t *owners, *wounds;
} span;

static const uint8_t NOTHING[SP_SPAN];

SP_LANES_INLINE span span_at(const sp_board *board, int column, int y) {
    if (y >= board->height || !(board->occupied[y] >> column & 1)) return (span){NOTHING, NOTHING};
    ptrdiff_t start = (ptrdiff_t)y * board->stride + (ptrdiff_t)column * SP_SPAN;
    return (span){board->owners + start,
                  board->wounded[y] >> column & 1 ? board->wounds + start : NOTHING};
}

static uint64_t occupied_spans(const sp_board *board, int top, int rows) {
    uint64_t spans = 0;
    for (int y = top; y < sp_min(top + rows, board->height); y++)
        spans |= board->occupied[y];
    return spans;
}

static uint8_t or_of_lanes(sp_lanes lanes) {
    uint64_t word = ((sp_lanes64)lanes)[0] | ((sp_lanes64)lanes)[1];
    for (int shift = 32; shift >= 8; shift /= 2)
        word |= word >> shift;
    return (uint8_t)word;
}

SP_LANES_INLINE void copy_planes(const sp_board *board, sp_point place, sp_region *region) {
    for (int y = 0, at = 0; y < SP_REGION_SIDE; y++) {
        span row = span_at(board, place.x, place.y * SP_REGION_SIDE + y);
        for (int x = 0; x < SP_SPAN; x += SP_LANES, at += SP_LANES) {
            sp_lanes owners = sp_lanes_load(row.owners + x);
            sp_lanes shades = SP_HEALTH_LEVELS - sp_lanes_load(row.wounds + x) / WOUNDS_A_SHADE;
            sp_lanes_store(region->owners + at, owners);
            sp_lanes_store(region->shades + at, shades & sp_lanes_nonzero(owners));
        }
    }
}

SP_LANES_INLINE void sample_exact(const sp_board *board, sp_point place, sp_region *region) {
    /* The ORs of the owners and of their complements share a bit only if teams are mixed. */
    sp_lanes ones = {0};
    sp_lanes zeros = {0};
    sp_lanes wounds = {0};
    for (int y = 0; y < SP_REGION_SIDE; y += 2) {
        sp_row_mask filled[2];
        for (int down = 0; down < 2; down++) {
            span row = span_at(board, place.x, place.y * SP_REGION_SIDE + y + down);
            for (ptrdiff_t i = 0; i < SP_ROW_VECTORS; i++) {
                sp_lanes owners = sp_lanes_load(row.owners + i * SP_LANES);
                filled[down][i] = sp_lanes_nonzero(owners);
                ones |= owners;
                zeros |= ~owners & filled[down][i];
                wounds |= sp_lanes_load(row.wounds + i * SP_LANES);
            }
        }
        sp_quads_pack(region->filled, y, filled[0], filled[1]);
    }
    region->first_owner = or_of_lanes(ones);
    region->has_planes =
        region->first_owner & or_of_lanes(zeros) || or_of_lanes(wounds) >= WOUNDS_A_SHADE;
    if (region->has_planes) copy_planes(board, place, region);
}

/* Totals for each column of one span, over the rows of a block. */
typedef struct {
    uint8_t particles[SP_SPAN], wounds[SP_SPAN], ones[SP_SPAN], zeros[SP_SPAN];
} columns;

SP_LANES_INLINE void sum_columns(const span *rows, int detail, columns *sums) {
    for (int x = 0; x < SP_SPAN; x += SP_LANES) {
        sp_lanes particles = {0};
        sp_lanes wounds = {0};
        sp_lanes ones = {0};
        sp_lanes zeros = {0};
        for (int y = 0; y < detail; y++) {
            sp_lanes owners = sp_lanes_load(rows[y].owners + x);
            sp_lanes alive = sp_lanes_nonzero(owners);
            particles -= alive;
            wounds += sp_lanes_load(rows[y].wounds + x) >> WOUND_SHIFT;
            ones |= owners;
            zeros |= ~owners & alive;
        }
        sp_lanes_store(sums->particles + x, particles);
        sp_lanes_store(sums->wounds + x, wounds);
        sp_lanes_store(sums->ones + x, ones);
        sp_lanes_store(sums->zeros + x, zeros);
    }
}

/* The owner of most cells of a block. The one shown before counts half as much again. */
static uint8_t main_owner(const span *rows, int left, int detail, uint8_t shown) {
    uint8_t votes[UINT8_MAX + 1] = {0};
    uint8_t best = SP_EMPTY;
    for (int y = 0; y < detail; y++) {
        for (int x = left; x < left + detail; x++) {
            uint8_t owner = rows[y].owners[x];
            if (owner == SP_EMPTY) continue;
            votes[owner] += owner == shown ? 3 : 2;
            if (votes[owner] > votes[best]) best = owner;
        }
    }
    return best;
}

/* Eight blocks at once. A comparison gives 0 or -1. */
typedef sp_lanes16 blocks;
enum { BLOCKS = sizeof(blocks) / sizeof(int16_t) };

SP_LANES_INLINE blocks choose(blocks mask, blocks yes, blocks no) {
    return no ^ ((yes ^ no) & mask);
}

/* Joins the columns of eight blocks, pair by pair, into their sums or their ORs. */
SP_LANES_INLINE blocks join_columns(const uint8_t *totals, int detail, bool bitwise) {
    typedef uint16_t pairs __attribute__((vector_size(16), aligned(1), may_alias));
    blocks parts[4];
    for (int i = 0; i < detail / 2; i++) {
        blocks low = (blocks)(((const pairs *)totals)[i] & UINT8_MAX);
        blocks high = (blocks)(((const pairs *)totals)[i] >> 8);
        parts[i] = bitwise ? low | high : low + high;
    }
    for (int count = detail / 4; count; count /= 2) {
        for (size_t i = 0; i < (size_t)count; i++) {
            blocks even =
                SP_SHUFFLE(blocks, parts[2 * i], parts[2 * i + 1], 0, 2, 4, 6, 8, 10, 12, 14);
            blocks odd =
                SP_SHUFFLE(blocks, parts[2 * i], parts[2 * i + 1], 1, 3, 5, 7, 9, 11, 13, 15);
            parts[i] = bitwise ? even | odd : even + odd;
        }
    }
    return parts[0];
}

SP_LANES_INLINE blocks densities_of(blocks fill, blocks shown) {
    blocks keeps = {0};
    blocks nearest = {0};
#pragma GCC unroll 5
    for (int i = 0; i < SP_DENSITIES; i++) {
        keeps |= (shown == (int16_t)i) & (fill >= KEEPS[i].min) & (fill <= KEEPS[i].max);
        if (i) nearest -= 2 * fill > (int16_t)(SP_DENSITY_FILL[i - 1] + SP_DENSITY_FILL[i]);
    }
    return choose(keeps, shown, nearest);
}

/* Eight blocks, from cell `left` of the rows, into the region from block `at` on. This is
 * picture.h's arithmetic, with no branch. */
SP_LANES_INLINE void summarise(const span *rows, const columns *sums, int left, int detail,
                               const sp_region *before, sp_region *now, int at) {
    typedef uint8_t narrow __attribute__((vector_size(BLOCKS), aligned(1), may_alias));
    blocks particles = join_columns(sums->particles + left, detail, false);
    blocks wounds = join_columns(sums->wounds + left, detail, false);
    blocks owner = join_columns(sums->ones + left, detail, true);
    blocks zeros = join_columns(sums->zeros + left, detail, true);

    const uint8_t *shown = before->has_planes ? before->shades + at : NOTHING;
    blocks shade = __builtin_convertvector(*(const narrow *)shown, blocks);
    blocks was_hurt = shade >= SP_DENSITIES;
    blocks density =
        densities_of(particles * (int16_t)(64 / (detail * detail)), shade - (was_hurt & 3));
    blocks limit = choose(was_hurt, particles * RECOVERED_EIGHTHS, particles * HURT_EIGHTHS);
    blocks hurt = (8 * wounds > limit) & (density >= 2);
    blocks filled = density > 0;
    *(narrow *)&now->owners[at] = __builtin_convertvector(filled & owner, narrow);
    *(narrow *)&now->shades[at] = __builtin_convertvector(density + (hurt & 3), narrow);

    blocks mixed = filled & ((owner & zeros) != 0);
    for (uint32_t bits = sp_lanes_bits((sp_lanes)mixed) & 0x5555; bits; bits &= bits - 1) {
        int i = sp_lowest_bit(bits) / 2;
        now->owners[at + i] = main_owner(rows, left + i * detail, detail,
                                         before->has_planes ? before->owners[at + i] : SP_EMPTY);
    }
}

/* Inlined for each detail, so that its loops and divisions are over constants. */
SP_LANES_INLINE void sample_coarse(const sp_board *board, sp_point place, int detail,
                                   const sp_region *before, sp_region *now) {
    memset(now, 0, sizeof *now);
    now->has_planes = true;
    for (int row = 0; row < SP_REGION_SIDE; row++) {
        int top = (place.y * SP_REGION_SIDE + row) * detail;
        uint64_t spans =
            occupied_spans(board, top, detail) >> place.x * detail & ((1U << detail) - 1);
        for (; spans; spans &= spans - 1) {
            int across = sp_lowest_bit(spans);
            span rows[SP_OVERVIEW_DETAIL];
            for (int y = 0; y < detail; y++)
                rows[y] = span_at(board, place.x * detail + across, top + y);
            columns sums;
            sum_columns(rows, detail, &sums);
            for (int left = 0; left < SP_SPAN; left += BLOCKS * detail)
                summarise(rows, &sums, left, detail, before, now,
                          row * SP_REGION_SIDE + (across * SP_SPAN + left) / detail);
        }
    }
}

SP_LANES_CLONED void sp_downsample(const sp_board *board, sp_point place, int detail,
                                   const sp_region *before, sp_region *now) {
    int side = SP_REGION_SIDE * detail;
    if (!(occupied_spans(board, place.y * side, side) >> place.x * detail & ((1U << detail) - 1))) {
        sp_region_clear(now);
        return;
    }
    switch (detail) {
    case 1: sample_exact(board, place, now); break;
    case 2: sample_coarse(board, place, 2, before, now); break;
    case 4: sample_coarse(board, place, 4, before, now); break;
    default: sample_coarse(board, place, 8, before, now); break;
    }
    sp_region_finish(now);
}
