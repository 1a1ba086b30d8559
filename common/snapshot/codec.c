#include "common/snapshot/byte_picture.h"

#include "common/base/limits.h"
#include "common/base/numbers.h"
#include "common/snapshot/range_coder.h"

#include <string.h>

enum { TILE = SP_PICTURE_TILE, MAX_TILES = SP_MAX_MAP_SIDE / TILE, LEVELS = SP_HEALTH_LEVELS };

/* A tile is the SAME as before, or has CHANGED. At detail 1 it may also be PLAIN: all its
 * particles are of one team and healthy, so only their places need coding. */
enum { SAME, PLAIN, CHANGED, TILE_KINDS };

typedef struct {
    sp_odds tile_differs[TILE_KINDS * TILE_KINDS * 2];
    sp_odds tile_is_plain[TILE_KINDS * TILE_KINDS];
    sp_odds tile_keeps_team;
    sp_odds occupied[7 * 9 * 2];
    sp_odds changed[SP_SHADES * 5 * 3];
    sp_odds first_team[16], second_team, any_team[SP_MAX_TEAMS];
    sp_odds level[LEVELS * 3 * 5 * 3][LEVELS];
    sp_odds like_neighbour[2][SP_SHADES * 2];
    sp_odds shade[SP_SHADES][SP_SHADES];
} model;

/* One block, in the picture being coded and in the one before. */
typedef struct {
    uint8_t *now; /* written only when decoding */
    const uint8_t *old;
    ptrdiff_t stride, old_stride;
} place;

typedef struct {
    model odds;
    uint8_t kinds[MAX_TILES + 1]; /* of this row's tiles so far, and then of the row above */
    uint8_t teams[MAX_TILES];     /* of the plain ones */
    int last_team;
} codec;

SP_CODER_INLINE place moved(place at, int x, int y) {
    return (place){at.now + y * at.stride + x, at.old + y * at.old_stride + x, at.stride,
                   at.old_stride};
}

SP_CODER_INLINE void put(const sp_coder *coder, place at, uint8_t block) {
    if (coder->decoding) *at.now = block;
}

/* Eight blocks side by side, worked on as one word. No sum below overflows a byte. */
#define EACH_BYTE UINT64_C(0x0101010101010101)

SP_CODER_INLINE uint64_t strip(const uint8_t *blocks) {
    uint64_t word;
    memcpy(&word, blocks, sizeof word);
    return word;
}

/* 1 for each block that is not empty. */
SP_CODER_INLINE uint64_t filled(const uint8_t *blocks) {
    return ((strip(blocks) & 7 * EACH_BYTE) + 7 * EACH_BYTE) >> 3 & EACH_BYTE;
}

/* The likeliest team is that of the first neighbour that has one, and then of the first that has
 * another. */
SP_CODER_INLINE int code_team(sp_coder *coder, codec *state, place at) {
    const uint8_t near[] = {at.old[0],
                            at.now[-1],
                            at.now[-at.stride],
                            at.old[1],
                            at.old[at.old_stride],
                            at.now[-at.stride + 1]};
    int first = -1;
    int second = -1;
    int dissent = 0;
    for (int i = 0; i < SP_COUNT(near); i++) {
        if (!near[i]) continue;
        if (first < 0) first = sp_block_team(near[i]);
        if (sp_block_team(near[i]) == first) continue;
        if (!dissent++) second = sp_block_team(near[i]);
    }
    int context =
        sp_min(dissent, 3) + 4 * (near[0] ? 1 + (sp_block_shade(near[0]) == 1) : 3 * (first < 0));
    if (first < 0) first = state->last_team;

    int team = sp_block_team(*at.now);
    if (sp_code(coder, &state->odds.first_team[context], team == first))
        team = first;
    else if (second >= 0 && sp_code(coder, &state->odds.second_team, team == second))
        team = second;
    else
        team = sp_code_number(coder, state->odds.any_team, 5, team);
    return state->last_team = team;
}

/* How far a block is below full health. Empty counts as healthy. */
SP_CODER_INLINE int wounds(uint8_t block) {
    return -block & (LEVELS - 1);
}

SP_CODER_INLINE uint8_t code_particle(sp_coder *coder, codec *state, place at) {
    int team = code_team(coder, state, at);
    int history = !*at.old ? 1 : 2 * (sp_block_team(*at.old) != team);
    int behind = wounds(at.now[-1]) + wounds(at.now[-at.stride]);
    int in_front = wounds(at.old[1]) + wounds(at.old[at.old_stride]);
    int around = sp_min(sp_divide_up(behind + in_front, 3), 4);
    int trend = behind - wounds(at.old[-1]) - wounds(at.old[-at.old_stride]);
    sp_odds *odds =
        state->odds
            .level[((wounds(*at.old) * 3 + history) * 5 + around) * 3 + 1 + sp_clamp(trend, -1, 1)];
    int level = 0;
    while (level < LEVELS - 1 && sp_code(coder, &odds[level], wounds(*at.now) > level))
        level++;
    return sp_block(team, LEVELS - level);
}

/* One row of a tile at detail 1. Whether a cell is occupied is coded by how crowded it is round
 * there, now and before. `plain` is the tile's one block, or 0 if it has several. */
SP_CODER_INLINE void code_exact_strip(sp_coder *coder, codec *state, place at, uint8_t plain) {
    const uint8_t *up = at.now - at.stride;
    const uint8_t *old_up = at.old - at.old_stride;
    const uint8_t *old_down = at.old + at.old_stride;
    uint64_t above = filled(up - 1) + filled(up) + filled(up + 1) + filled(up - at.stride);
    uint64_t before = filled(old_up - 1) + filled(old_up) + filled(old_up + 1) +
                      filled(at.old - 1) + filled(at.old + 1) + filled(old_down - 1) +
                      filled(old_down) + filled(old_down + 1);
    uint64_t word = (before * 2 + filled(at.old)) * 7 + above;
    if (!coder->decoding) word += filled(at.now - 1) + filled(at.now - 2); /* it need not wait */
    uint8_t contexts[TILE];
    memcpy(contexts, &word, sizeof word);

    bool second_last = at.now[-2];
    bool last = at.now[-1];
#pragma GCC unroll 8
    for (int x = 0; x < TILE; x++) {
        int context = contexts[x] + (coder->decoding ? last + second_last : 0);
        bool occupied = sp_code(coder, &state->odds.occupied[context], at.now[x]);
        uint8_t block = plain & -(int)occupied;
        if (!plain && occupied) block = code_particle(coder, state, moved(at, x, 0));
        put(coder, moved(at, x, 0), block);
        second_last = last;
        last = occupied;
    }
}

/* A coarse block that changes most often becomes like one of its neighbours. */
SP_CODER_INLINE uint8_t code_new_block(sp_coder *coder, codec *state, place at) {
    const uint8_t near[] = {at.now[-1], at.now[-at.stride], at.old[1], at.old[at.old_stride]};
    uint8_t refused = *at.old;
    for (int i = 0, tries = 0; i < SP_COUNT(near) && tries < 2; i++) {
        if (near[i] == *at.old || near[i] == refused) continue;
        int gap = sp_block_density(near[i]) - sp_block_density(*at.old);
        int context = sp_block_shade(*at.old) * 2 + (gap >= -1 && gap <= 1);
        if (sp_code(coder, &state->odds.like_neighbour[tries++][context], *at.now == near[i]))
            return near[i];
        refused = near[i];
    }
    int shade = sp_code_number(coder, state->odds.shade[sp_block_shade(*at.old)], 3,
                               sp_block_shade(*at.now));
    return shade ? sp_block(code_team(coder, state, at), shade) : 0;
}

SP_CODER_INLINE void code_coarse_strip(sp_coder *coder, codec *state, place at) {
    for (int x = 0; x < TILE; x++, at = moved(at, 1, 0)) {
        uint8_t old = *at.old;
        const uint8_t *up = at.now - at.stride;
        const uint8_t *old_up = at.old - at.old_stride;
        int unlike = (at.now[-1] != old) + (up[0] != old) + (at.old[1] != old) +
                     (at.old[at.old_stride] != old);
        int stirred = (at.now[-1] != at.old[-1]) + (up[-1] != old_up[-1]) + (up[0] != old_up[0]) +
                      (up[1] != old_up[1]);
        int context = (sp_block_shade(old) * 5 + unlike) * 3 + sp_min(stirred, 2);
        if (sp_code(coder, &state->odds.changed[context], *at.now != old))
            put(coder, at, code_new_block(coder, state, at));
    }
}

/* For the encoder: what kind a tile is, and the team of a plain one. */
static int classify(place at, bool exact, int *team) {
    uint64_t differences = 0;
    for (int y = 0; y < TILE; y++)
        differences |= strip(at.now + y * at.stride) ^ strip(at.old + y * at.old_stride);
    if (!differences) return SAME;
    if (!exact) return CHANGED;

    uint64_t any = 0;
    for (int y = 0; y < TILE; y++)
        any |= strip(at.now + y * at.stride);
    any |= any >> 32;
    any |= any >> 16;
    if (any) *team = sp_block_team((uint8_t)(any | any >> 8));
    for (int y = 0; y < TILE; y++) {
        const uint8_t *row = at.now + y * at.stride;
        if (strip(row) != filled(row) * sp_block(*team, LEVELS)) return CHANGED;
    }
    return PLAIN;
}

SP_CODER_INLINE void code_tile_kind(sp_coder *coder, codec *state, place at, int tile, bool exact) {
    int left = state->kinds[tile];
    int above = state->kinds[tile + 1];
    int guess = above == PLAIN && left != PLAIN ? state->teams[tile] : state->last_team;
    int team = guess;
    int kind = coder->decoding ? SAME : classify(at, exact, &team);

    uint64_t rim = 0;
    for (int y = -1; y <= TILE; y += 3)
        rim |= strip(at.old + y * at.old_stride);
    int context = left * TILE_KINDS + above;
    if (sp_code(coder, &state->odds.tile_differs[context * 2 + (rim != 0)], kind != SAME))
        kind = exact && sp_code(coder, &state->odds.tile_is_plain[context], kind == PLAIN)
                   ? PLAIN
                   : CHANGED;
    state->kinds[tile + 1] = (uint8_t)kind;
    if (kind != PLAIN) return;
    bool kept = sp_code(coder, &state->odds.tile_keeps_team, team == guess);
    state->last_team = kept ? guess : sp_code_number(coder, state->odds.any_team, 5, team);
    state->teams[tile] = (uint8_t)state->last_team;
}

/* Each row of tiles is coded as the kinds of its tiles, and then its blocks row by row. */
SP_CODER_INLINE void code_picture(sp_coder *coder, const sp_byte_picture *before,
                                  const sp_byte_picture *now) {
    static const uint8_t NOTHING[SP_MAX_MAP_SIDE + 2 * TILE] = {0};
    place origin = {now->blocks, before ? before->blocks : NOTHING + TILE, now->stride,
                    before ? before->stride : 0};
    bool exact = now->detail == 1;
    codec state = {0};
    for (int top = 0; top < now->height; top += TILE) {
        uint16_t differing[MAX_TILES];
        int count = 0;
        for (int tile = 0; tile * TILE < now->width; tile++) {
            code_tile_kind(coder, &state, moved(origin, tile * TILE, top), tile, exact);
            if (state.kinds[tile + 1] != SAME) differing[count++] = (uint16_t)tile;
        }
        for (int y = top; y < sp_min(top + TILE, now->height); y++) {
            for (int i = 0; i < count; i++) {
                int tile = differing[i];
                place at = moved(origin, tile * TILE, y);
                if (!exact)
                    code_coarse_strip(coder, &state, at);
                else if (state.kinds[tile + 1] == PLAIN)
                    code_exact_strip(coder, &state, at, sp_block(state.teams[tile], LEVELS));
                else
                    code_exact_strip(coder, &state, at, 0);
            }
        }
    }
}

size_t sp_byte_encode(const sp_byte_picture *before, const sp_byte_picture *now, uint8_t *output,
                      size_t capacity) {
    sp_coder coder = sp_encoder(output, capacity);
    code_picture(&coder, before, now);
    return sp_encoder_finish(&coder);
}

void sp_byte_decode(const sp_byte_picture *before, sp_byte_picture *now, const uint8_t *input,
                    size_t size) {
    sp_coder coder = sp_decoder(input, size);
    code_picture(&coder, before, now);
}
