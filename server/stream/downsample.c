#include "server/stream/downsample.h"

#include <string.h>

/* The fills, in 64ths, over which a block keeps each density. */
static const struct {
    int16_t min, max;
} KEEPS[SP_DENSITIES] = {{0, 3}, {1, 20}, {12, 38}, {30, 58}, {52, 64}};

/* Wounds run from 0 to 7. A block turns hurt above one mean wound, and recovers below a lower. */
enum { WOUND_SHIFT = 5, HURT_EIGHTHS = 18, RECOVERED_EIGHTHS = 8 };

static void sample_exact(const sp_board *board, sp_byte_picture *picture) {
    for (int y = 0; y < board->height; y++) {
        for (uint64_t spans = board->occupied[y]; spans; spans &= spans - 1) {
            int left = sp_lowest_bit(spans) * SP_SPAN;
            const uint8_t *owners = &board->owners[y * board->stride + left];
            const uint8_t *wounds = &board->wounds[y * board->stride + left];
            uint8_t blocks[SP_SPAN];
            for (int i = 0; i < SP_SPAN; i++) {
                uint8_t health = SP_FULL_HEALTH - wounds[i];
                uint8_t block = sp_block(owners[i] - 1, 1 + health / (256 / SP_HEALTH_LEVELS));
                blocks[i] = owners[i] == SP_EMPTY ? 0 : block;
            }
            memcpy(&picture->blocks[y * picture->stride + left], blocks,
                   (size_t)sp_min(SP_SPAN, picture->width - left));
        }
    }
}

/* Totals for each column of one span, over the rows of a block. */
typedef struct {
    uint8_t particles[SP_SPAN], wounds[SP_SPAN];
    /* The ORs of the owners and of their complements, which share a bit only if teams are mixed. */
    uint8_t ones[SP_SPAN], zeros[SP_SPAN];
} columns;

/* Sixteen bytes at once, in whatever instructions the compiler has. A comparison gives 0 or 255. */
typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));

static inline void sum_columns(const sp_board *board, int left, int top, int bottom,
                               columns *sums) {
    for (int i = 0; i < SP_SPAN; i += (int)sizeof(bytes)) {
        bytes particles = {0};
        bytes wounds = {0};
        bytes ones = {0};
        bytes zeros = {0};
        for (int y = top; y < bottom; y++) {
            bytes owners = *(const bytes *)&board->owners[y * board->stride + left + i];
            bytes alive = (bytes)(owners != SP_EMPTY);
            particles -= alive;
            wounds += *(const bytes *)&board->wounds[y * board->stride + left + i] >> WOUND_SHIFT;
            ones |= owners;
            zeros |= ~owners & alive;
        }
        *(bytes *)&sums->particles[i] = particles;
        *(bytes *)&sums->wounds[i] = wounds;
        *(bytes *)&sums->ones[i] = ones;
        *(bytes *)&sums->zeros[i] = zeros;
    }
}

/* The team with most cells in a box. The team shown before counts half as much again. */
static int main_team(const sp_board *board, sp_box box, uint8_t shown) {
    int votes[SP_MAX_TEAMS + 1] = {0};
    int favourite = shown ? sp_block_team(shown) + 1 : SP_EMPTY;
    int best = SP_EMPTY;
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            int owner = sp_board_owner(board, x, y);
            if (owner == SP_EMPTY) continue;
            votes[owner] += owner == favourite ? 3 : 2;
            if (votes[owner] > votes[best]) best = owner;
        }
    }
    return best - 1;
}

/* Eight blocks at once. A comparison gives 0 or -1. */
typedef int16_t blocks __attribute__((vector_size(16)));
enum { BLOCKS = sizeof(blocks) / sizeof(int16_t) };

#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (blocks){__VA_ARGS__})
#endif

INLINE blocks choose(blocks mask, blocks yes, blocks no) {
    return no ^ ((yes ^ no) & mask);
}

/* Joins the columns of eight blocks, pair by pair, into their sums or their ORs. */
INLINE blocks join_columns(const uint8_t *totals, int detail, bool bitwise) {
    typedef uint16_t pairs __attribute__((vector_size(16), aligned(1), may_alias));
    blocks parts[4];
    for (int i = 0; i < detail / 2; i++) {
        blocks low = (blocks)(((const pairs *)totals)[i] & UINT8_MAX);
        blocks high = (blocks)(((const pairs *)totals)[i] >> 8);
        parts[i] = bitwise ? low | high : low + high;
    }
    for (int count = detail / 4; count; count /= 2) {
        for (size_t i = 0; i < (size_t)count; i++) {
            blocks even = SHUFFLE(parts[2 * i], parts[2 * i + 1], 0, 2, 4, 6, 8, 10, 12, 14);
            blocks odd = SHUFFLE(parts[2 * i], parts[2 * i + 1], 1, 3, 5, 7, 9, 11, 13, 15);
            parts[i] = bitwise ? even | odd : even + odd;
        }
    }
    return parts[0];
}

INLINE blocks densities_of(blocks fill, blocks shown) {
    blocks keeps = {0};
    blocks nearest = {0};
#pragma GCC unroll 5
    for (int i = 0; i < SP_DENSITIES; i++) {
        keeps |= (shown == (int16_t)i) & (fill >= KEEPS[i].min) & (fill <= KEEPS[i].max);
        if (i) nearest -= 2 * fill > (int16_t)(SP_DENSITY_FILL[i - 1] + SP_DENSITY_FILL[i]);
    }
    return choose(keeps, shown, nearest);
}

/* Eight blocks, of which `box` is the first. This is picture.h's arithmetic, with no branch. */
INLINE void summarise(const sp_board *board, const columns *sums, sp_box box, int detail,
                      const uint8_t *shown, uint8_t *out) {
    typedef uint8_t narrow __attribute__((vector_size(BLOCKS), aligned(1), may_alias));
    int column = box.left % SP_SPAN;
    blocks particles = join_columns(sums->particles + column, detail, false);
    blocks wounds = join_columns(sums->wounds + column, detail, false);
    blocks owner = join_columns(sums->ones + column, detail, true);
    blocks zeros = join_columns(sums->zeros + column, detail, true);

    blocks shade = __builtin_convertvector(*(const narrow *)shown, blocks) & (SP_SHADES - 1);
    blocks was_hurt = shade >= SP_DENSITIES;
    blocks density =
        densities_of(particles * (int16_t)(64 / (detail * detail)), shade - (was_hurt & 3));
    blocks limit = choose(was_hurt, particles * RECOVERED_EIGHTHS, particles * HURT_EIGHTHS);
    blocks hurt = (8 * wounds > limit) & (density >= 2);
    blocks filled = density > 0;
    *(narrow *)out =
        __builtin_convertvector(filled & ((owner - 1) * SP_SHADES + density + (hurt & 3)), narrow);

    narrow mixed = __builtin_convertvector(filled & ((owner & zeros) != 0), narrow);
    if (!(uint64_t)mixed) return;
    for (int i = 0; i < BLOCKS; i++, box.left += detail, box.right += detail)
        if (mixed[i]) out[i] = sp_block(main_team(board, box, shown[i]), sp_block_shade(out[i]));
}

/* Inlined for each detail, so that its loops and divisions are over constants. */
INLINE void sample_coarse(const sp_board *board, const sp_byte_picture *before,
                          sp_byte_picture *picture, int detail) {
    for (int row = 0; row < picture->height; row++) {
        int top = row * detail;
        int bottom = sp_min(top + detail, board->height);
        uint64_t spans = 0;
        for (int y = top; y < bottom; y++)
            spans |= board->occupied[y];
        for (; spans; spans &= spans - 1) {
            int left = sp_lowest_bit(spans) * SP_SPAN;
            columns sums;
            sum_columns(board, left, top, bottom, &sums);
            for (int x = left; x < sp_min(left + SP_SPAN, board->width); x += BLOCKS * detail) {
                int block = row * picture->stride + x / detail; /* a picture is whole tiles wide */
                summarise(board, &sums, (sp_box){x, top, x + detail, bottom}, detail,
                          &before->blocks[block], &picture->blocks[block]);
            }
        }
    }
}

void sp_downsample(const sp_board *board, const sp_byte_picture *before, sp_byte_picture *picture) {
    switch (picture->detail) {
    case 1: sample_exact(board, picture); break;
    case 2: sample_coarse(board, before, picture, 2); break;
    case 4: sample_coarse(board, before, picture, 4); break;
    default: sample_coarse(board, before, picture, 8); break;
    }
}
