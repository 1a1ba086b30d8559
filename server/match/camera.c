#include "server/match/camera.h"

#include <string.h>

/* The fills, in 64ths, over which a block keeps each density. */
static const struct {
    uint8_t least, most;
} KEEPS[SP_DENSITIES] = {{0, 3}, {1, 20}, {12, 38}, {30, 58}, {52, 64}};

/* Wounds run from 0 to 7. A block turns hurt above one mean wound, and recovers below a lower. */
enum { WOUND_SHIFT = 5, HURT_EIGHTHS = 18, RECOVERED_EIGHTHS = 8 };

static void shoot_exact(const sp_board *board, sp_picture *picture) {
    for (int y = 0; y < board->height; y++) {
        for (uint64_t spans = board->occupied[y]; spans; spans &= spans - 1) {
            int left = sp_lowest_bit(spans) * SP_SPAN;
            const uint8_t *owners = &board->owners[y * board->stride + left];
            const uint8_t *health = &board->health[y * board->stride + left];
            uint8_t blocks[SP_SPAN];
            for (int i = 0; i < SP_SPAN; i++) {
                uint8_t block = sp_block(owners[i] - 1, 1 + health[i] / (256 / SP_HEALTH_LEVELS));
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
    uint8_t highest_owner[SP_SPAN], lowest_team[SP_SPAN];
} columns;

/* Sixteen bytes at once, in whatever instructions the compiler has. A comparison gives 0 or 255. */
typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));

static inline bytes larger(bytes a, bytes b) {
    return a ^ ((a ^ b) & (bytes)(b > a));
}

static void sum_columns(const sp_board *board, int left, int top, int bottom, columns *sums) {
    for (int i = 0; i < SP_SPAN; i += (int)sizeof(bytes)) {
        bytes particles = {0};
        bytes wounds = {0};
        bytes highest = {0};
        bytes highest_negated = {0};
        for (int y = top; y < bottom; y++) {
            bytes owners = *(const bytes *)&board->owners[y * board->stride + left + i];
            bytes health = *(const bytes *)&board->health[y * board->stride + left + i];
            bytes alive = (bytes)(owners != SP_EMPTY);
            particles -= alive;
            wounds += (~health & alive) >> WOUND_SHIFT;
            highest = larger(highest, owners);
            highest_negated = larger(highest_negated, -owners);
        }
        *(bytes *)&sums->particles[i] = particles;
        *(bytes *)&sums->wounds[i] = wounds;
        *(bytes *)&sums->highest_owner[i] = highest;
        *(bytes *)&sums->lowest_team[i] = ~highest_negated;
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

static int density_of(int fill, int shown) {
    if (fill >= KEEPS[shown].least && fill <= KEEPS[shown].most) return shown;
    int density = 0;
    for (int i = 1; i < SP_DENSITIES; i++)
        density += 2 * fill > SP_DENSITY_FILL[i - 1] + SP_DENSITY_FILL[i];
    return density;
}

static inline __attribute__((always_inline)) uint8_t
summarise(const sp_board *board, const columns *sums, sp_box box, int detail, uint8_t shown) {
    int particles = 0;
    int wounds = 0;
    int highest = 0;
    int lowest = UINT8_MAX;
    for (int i = 0; i < detail; i++) {
        int column = box.left % SP_SPAN + i;
        particles += sums->particles[column];
        wounds += sums->wounds[column];
        highest = sp_max(highest, sums->highest_owner[column]);
        lowest = sp_min(lowest, sums->lowest_team[column]);
    }
    if (!particles) return 0;
    int density = density_of(particles * 64 / (detail * detail), sp_block_density(shown));
    if (!density) return 0;
    bool hurt = 8 * wounds > particles * (sp_block_hurt(shown) ? RECOVERED_EIGHTHS : HURT_EIGHTHS);
    int team = highest - 1 == lowest ? lowest : main_team(board, box, shown);
    return sp_block(team, sp_coarse_shade(density, hurt));
}

/* Inlined for each detail, so that its loops and divisions are over constants. */
static inline __attribute__((always_inline)) void
shoot_coarse(const sp_board *board, const sp_picture *before, sp_picture *picture, int detail) {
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
            for (int x = left; x < sp_min(left + SP_SPAN, board->width); x += detail) {
                int block = row * picture->stride + x / detail;
                picture->blocks[block] =
                    summarise(board, &sums, (sp_box){x, top, x + detail, bottom}, detail,
                              before->blocks[block]);
            }
        }
    }
}

void sp_camera_shoot(const sp_board *board, const sp_picture *before, sp_picture *picture) {
    sp_picture_clear(picture);
    switch (picture->detail) {
    case 1: shoot_exact(board, picture); break;
    case 2: shoot_coarse(board, before, picture, 2); break;
    case 4: shoot_coarse(board, before, picture, 4); break;
    default: shoot_coarse(board, before, picture, 8); break;
    }
}
