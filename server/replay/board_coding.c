#include "server/replay/board_coding.h"

#include "server/engine/step/board.h"
#include "server/replay/bit_coder.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum {
    RUN = 8,     /* cells that one bit can call empty */
    AROUND = 17, /* cells in the count of `code_row` */
    WOUND_STEP = 24,
    WOUND_LEVELS = 2 + (SP_FULL_HEALTH - 2) / WOUND_STEP,
};

typedef struct {
    sp_odds run[2][2];
    sp_odds occupied[AROUND + 1][16];
    sp_odds guesses[3][4][16];
    sp_odds owner[256];
    sp_odds wounded[3][3][16];
    sp_odds wound[2][WOUND_LEVELS][256];
    uint8_t column_owners[SP_MAX_MAP_SIDE]; /* the last that each column had */
    uint8_t last_owner;
} model;

/* It tries the last owner, and those that this column and the next last had. */
INLINE uint8_t code_owner(sp_bit_coder *coder, model *odds, int x, int nearest, uint8_t owner) {
    uint8_t guesses[3] = {odds->last_owner, odds->column_owners[x], odds->column_owners[x + 1]};
    int alike =
        (guesses[0] == guesses[1]) + 2 * (guesses[2] == guesses[0] || guesses[2] == guesses[1]);
    for (int i = 0; i < 3; i++)
        if (!(2 * alike >> i & 1) &&
            sp_code_bit(coder, &odds->guesses[i][alike][nearest], owner == guesses[i]))
            return guesses[i];
    return sp_code_byte(coder, odds->owner, owner);
}

/* How many of the two cells above `x` are occupied. */
INLINE int count_above(const uint8_t *above, const uint8_t *higher, int x, int width) {
    return x >= 0 && x < width ? (above[x] != SP_EMPTY) + (higher[x] != SP_EMPTY) : 0;
}

INLINE bool any_of(const uint8_t *cells, int count) {
    uint64_t word = 0;
    if (count == RUN)
        memcpy(&word, cells, RUN);
    else
        memcpy(&word, cells, (size_t)count);
    return word;
}

/* A cell's odds go by its four nearest, and by the count of the three cells before it and of seven
 * in each of the two rows above. */
INLINE void code_run(sp_bit_coder *coder, model *odds, uint8_t *row, const uint8_t *higher,
                     int width, int first, int end) {
    const uint8_t *above = row - width;
    int count = 0;
    for (int x = first - 3; x < first + 3; x++)
        count += count_above(above, higher, x, width) + (x >= 0 && x < first && row[x]);
    for (int x = first; x < end; x++) {
        count += count_above(above, higher, x + 3, width);
        int nearest = !!row[x - 1] + 2 * !!above[x - 1] + 4 * !!above[x] + 8 * !!above[x + 1];
        if (sp_code_bit(coder, &odds->occupied[count][nearest], row[x]))
            row[x] = odds->last_owner = odds->column_owners[x] =
                code_owner(coder, odds, x, nearest, row[x]);
        count += !!row[x] - (x >= 3 && row[x - 3]) - count_above(above, higher, x - 3, width);
    }
}

INLINE void code_owners(sp_bit_coder *coder, model *odds, uint8_t *owners, int width, int height) {
    for (int y = 1; y < height - 1; y++) {
        uint8_t *row = owners + (ptrdiff_t)y * width;
        const uint8_t *higher = owners + (ptrdiff_t)sp_max(y - 2, 0) * width;
        bool any = false;
        for (int x = 1; x < width - 1; x += RUN) {
            int count = sp_min(RUN, width - 1 - x);
            bool near = any_of(row + x - width, count);
            any = near || sp_code_bit(coder, &odds->run[any][any_of(higher + x, count)],
                                      any_of(row + x, count));
            if (any) code_run(coder, odds, row, higher, width, x, x + count);
        }
    }
}

INLINE int wound_at(const uint8_t *health) {
    return *health ? SP_FULL_HEALTH - *health : 0;
}

INLINE void code_health(sp_bit_coder *coder, model *odds, const uint8_t *owner, uint8_t *health,
                        int width) {
    const int SIDES[4] = {-1, -width, 1, width};
    const int BEFORE[4] = {-1, -width - 1, -width, -width + 1};
    int enemies = 0;
    int gaps = 0;
    int nearest = 0;
    int sum = 0;
    int count = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        gaps += owner[SIDES[i]] == SP_EMPTY;
        enemies += owner[SIDES[i]] != SP_EMPTY && owner[SIDES[i]] != *owner;
        int wound = owner[BEFORE[i]] == *owner ? wound_at(health + BEFORE[i]) : 0;
        nearest |= (wound > 0) << i;
        count += wound > 0;
        sum += wound;
    }
    uint8_t wound = 0;
    if (sp_code_bit(coder, &odds->wounded[sp_min(enemies, 2)][sp_min(gaps, 2)][nearest],
                    wound_at(health))) {
        int level = count ? 1 + (sum / count - 1) / WOUND_STEP : 0;
        wound = sp_code_byte(coder, odds->wound[enemies > 0][level], (uint8_t)wound_at(health));
    }
    *health = SP_FULL_HEALTH - wound;
}

/* The ring of wall round the map is left out. */
INLINE void code_planes(sp_bit_coder *coder, uint8_t *owners, int width, int height) {
    model odds = {0};
    code_owners(coder, &odds, owners, width, height);
    size_t cells = (size_t)width * height;
    for (size_t cell = 0; cell < cells; cell++)
        if (owners[cell]) code_health(coder, &odds, owners + cell, owners + cells + cell, width);
}

void sp_board_encode(sp_byte_buffer *body, uint8_t *planes, int width, int height) {
    sp_bit_coder coder = sp_bit_coder_writing(body);
    code_planes(&coder, planes, width, height);
    sp_bit_coder_finish(&coder);
}

void sp_board_decode(sp_bytes bytes, uint8_t *planes, int width, int height) {
    memset(planes, 0, 2 * (size_t)width * height);
    sp_bit_coder coder = sp_bit_coder_reading(bytes);
    code_planes(&coder, planes, width, height);
}
