/* One set of functions both encodes and decodes, so the two cannot disagree. They are inlined into
 * each direction, where the other's branches fall away.
 *
 * Both sides start from a guess, which is the old region, and change it until it is the new one.
 * At detail 1 they first move the particles; then, at any detail, they correct single blocks. */
#include "common/snapshot/codec.h"

#include "common/snapshot/ans.h"
#include "common/snapshot/hints.h"

#define INLINE SP_LANES_INLINE

enum { PALETTE_SIZE = 14, SUGGESTED = 14, NAMED = 15 }; /* a team's symbol */
enum { OTHER_TEAM = 8 };                                /* in a block's symbol, beside its shade */
enum { HINTS = 16, KEY_SHADE = SP_SHADES };
typedef enum { FOR_REGION, FOR_TILE, FOR_BLOCK } team_use;

typedef struct {
    const sp_region *now; /* what is being encoded */
    uint16_t *entries;
    sp_ans_decoder decoder;
    bool decoding, key, damaged;
    int detail;
    sp_region *guess;
    int last_owner;
    int palette_size;
    uint8_t *palette; /* the owners named so far; apart, so that the rest can stay in registers */
} codec;

/* Encodes `symbol`, or ignores it and decodes one. Returns the symbol either way. */
INLINE int code(codec *self, int context, int symbol) {
    if (self->decoding) return sp_ans_decode(&self->decoder, context);
    *self->entries++ = (uint16_t)(context * SP_SYMBOLS + symbol);
    return symbol;
}

INLINE int team_symbol(const codec *self, int suggested, int owner) {
    if (self->decoding || owner == suggested) return SUGGESTED;
    for (int i = 0; i < self->palette_size; i++)
        if (self->palette[i] == owner) return i;
    return NAMED;
}

INLINE int code_owner(codec *self, team_use use, int suggested, int owner) {
    int context =
        SP_MODEL_TEAM + ((int)use * 2 + (suggested != 0)) * 3 + sp_min(self->palette_size, 2);
    int symbol = code(self, context, team_symbol(self, suggested, owner));
    if (symbol == NAMED) {
        int high = code(self, SP_MODEL_NAME, owner / 16);
        owner = 16 * high + code(self, SP_MODEL_NAME, owner % 16);
        if (self->palette_size < PALETTE_SIZE) self->palette[self->palette_size++] = (uint8_t)owner;
    } else {
        owner = symbol == SUGGESTED           ? suggested
                : symbol < self->palette_size ? self->palette[symbol]
                                              : 0;
    }
    self->damaged |= !owner;
    return self->last_owner = owner;
}

/* Sixty-four bits, four to a symbol: one for each tile of a region, or each block of a tile.
 * A key has no past to take hints from, so it goes by the symbol before. */
INLINE uint64_t code_bits(codec *self, int table, uint64_t hints, uint64_t bits) {
    uint64_t coded = 0;
    for (int shift = 0, symbol = 0; shift < 64; shift += 4) {
        int hint = self->key ? HINTS + symbol : (int)(hints >> shift & 15);
        symbol = code(self, table + hint, (int)(bits >> shift & 15));
        coded |= (uint64_t)symbol << shift;
    }
    return coded;
}

/* A key's quad goes by the one above it, and by the right half of the one to its left. */
INLINE void code_key_tile(codec *self, int tile, uint8_t *filled) {
    for (int i = 0; i < SP_TILE_QUADS; i++) {
        int quad = sp_tile_quad(tile, i);
        int above = quad >= SP_QUADS_ACROSS ? filled[quad - SP_QUADS_ACROSS] : 0;
        int left = quad % SP_QUADS_ACROSS ? filled[quad - 1] : 0;
        int context = SP_MODEL_KEY_FILLED + above * 4 + (left >> 1 & 1) + (left >> 2 & 2);
        filled[quad] = (uint8_t)code(self, context, self->decoding ? 0 : self->now->filled[quad]);
    }
}

/* Most symbols are these. No context depends on another symbol, so the encoder makes a tile's
 * entries all at once, and the decoder's two states never wait for each other. */
INLINE void code_moved_tile(codec *self, int tile, const uint8_t *crowds, uint8_t *filled) {
    if (self->decoding) {
#pragma GCC unroll 16
        for (int i = 0; i < SP_TILE_QUADS; i++) {
            int quad = sp_tile_quad(tile, 0) + sp_tile_quad(0, i);
            filled[quad] = (uint8_t)code(self, SP_MODEL_FILLED + crowds[quad], 0);
        }
        return;
    }
    const sp_lanes none = {0};
    sp_lanes contexts = sp_tile_lanes(crowds, tile);
    sp_lanes symbols = sp_tile_lanes(self->now->filled, tile);
    for (int half = 0; half < 2; half++, self->entries += SP_LANES / 2)
        *(sp_lanes16 *)self->entries =
            ((sp_lanes16)sp_lanes_zip(contexts, none, half) + SP_MODEL_FILLED) * SP_SYMBOLS +
            (sp_lanes16)sp_lanes_zip(symbols, none, half);
}

/* Makes `filled` the new region's. Returns the tiles in which that differs from the old one's. */
INLINE uint64_t code_filled(codec *self, uint8_t *filled) {
    const uint8_t *old = self->guess->filled;
    memcpy(filled, self->decoding ? old : self->now->filled, SP_QUADS);
    uint8_t quads[SP_QUADS];
    for (int i = 0; !self->decoding && i < SP_QUADS; i++)
        quads[i] = old[i] ^ filled[i];
    uint64_t moved = self->decoding ? 0 : sp_quads_tiles(quads);
    sp_hint_edges(old, quads);
    moved = code_bits(self, SP_MODEL_MOVED_TILES, sp_quads_tiles(quads), moved);
    if (moved && !self->key) sp_hint_crowds(old, quads);
    for (uint64_t tiles = moved; tiles; tiles &= tiles - 1) {
        if (self->key)
            code_key_tile(self, sp_lowest_bit(tiles), filled);
        else
            code_moved_tile(self, sp_lowest_bit(tiles), quads, filled);
    }
    return moved;
}

/* Each tile where particles arrived in empty cells names one team for them. */
INLINE void code_arrivals(codec *self, const uint8_t *filled, uint8_t owners[SP_TILES]) {
    const sp_region *old = self->guess;
    uint8_t arrivals[SP_QUADS];
    for (int i = 0; i < SP_QUADS; i++)
        arrivals[i] = filled[i] & ~old->filled[i];
    for (uint64_t tiles = sp_quads_tiles(arrivals); tiles; tiles &= tiles - 1) {
        int tile = sp_lowest_bit(tiles);
        uint64_t stood = sp_tile_word(old->filled, tile);
        int suggested = stood ? old->owners[sp_tile_block(tile, stood)] : self->last_owner;
        int owner = self->decoding
                        ? 0
                        : self->now->owners[sp_tile_block(tile, sp_tile_word(arrivals, tile))];
        owners[tile] = (uint8_t)code_owner(self, FOR_TILE, suggested, owner);
    }
}

/* Empties the cells that are no longer filled, and puts healthy particles in those that now are. */
SP_LANES_CLONED static void move_particles(sp_region *region, const uint8_t *filled, uint64_t moved,
                                           const uint8_t tile_owners[SP_TILES]) {
    const uint64_t each_byte = 0x0101010101010101U;
    for (uint64_t pairs = (moved | moved >> 1) & 0x5555555555555555U; pairs; pairs &= pairs - 1) {
        int tile = sp_lowest_bit(pairs); /* it and the next are one vector wide */
        sp_lanes arriving = (sp_lanes)(sp_lanes64){tile_owners[tile] * each_byte,
                                                   tile_owners[tile + 1] * each_byte};
        for (int y = 0; y < 8; y++) {
            int at = sp_tile_block(tile, 1) + y * SP_REGION_SIDE;
            sp_lanes mask = sp_quads_unpack(filled + sp_tile_quad(tile, y / 2 * 4), y);
            sp_lanes owners = sp_lanes_load(region->owners + at);
            sp_lanes shades = sp_lanes_load(region->shades + at);
            sp_lanes empty = (sp_lanes)(owners == 0);
            sp_lanes_store(region->owners + at, (owners | (empty & arriving)) & mask);
            sp_lanes_store(region->shades + at, (shades | (empty & SP_HEALTH_LEVELS)) & mask);
        }
    }
}

/* Returns whether the new region has planes, and so blocks that may need correcting. */
INLINE bool code_particles(codec *self) {
    sp_region *guess = self->guess;
    uint8_t filled[SP_QUADS];
    uint64_t moved = code_filled(self, filled);
    int plain = code(self, SP_MODEL_PLAIN + (self->key ? 2 : guess->has_planes),
                     !self->decoding && !self->now->has_planes);
    self->damaged |= self->decoding && (plain > 1 || !sp_quads_tiles(filled));
    if (plain) {
        guess->first_owner = (uint8_t)code_owner(self, FOR_REGION, self->last_owner,
                                                 self->decoding ? 0 : self->now->first_owner);
    } else {
        uint8_t tile_owners[SP_TILES] = {0};
        sp_region_expand(guess);
        code_arrivals(self, filled, tile_owners);
        move_particles(guess, filled, moved, tile_owners);
    }
    memcpy(guess->filled, filled, sizeof filled);
    return !plain;
}

/* Details 1 and 2 have tables of their own, and 4 and 8 share theirs. */
INLINE int table_set(const codec *self) {
    return sp_min(self->detail, 3) - 1;
}

/* What a block's neighbours suggest for it. */
typedef struct {
    int expected, rival; /* owners */
    int level;           /* their wounds at detail 1, and else their density; from 0 to 4 */
} neighbourhood;

INLINE neighbourhood look_around(const codec *self, int block) {
    static const uint8_t LEVELS[2][SP_SHADES] = {{0, 6, 4, 2}, {0, 1, 2, 3, 4, 2, 3, 4}};
    const sp_region *guess = self->guess;
    int x = block % SP_REGION_SIDE;
    int y = block / SP_REGION_SIDE;
    int near[4] = {block - (x > 0), block - (y > 0) * SP_REGION_SIDE,
                   block + (x < SP_REGION_SIDE - 1),
                   block + (y < SP_REGION_SIDE - 1) * SP_REGION_SIDE};
    neighbourhood around = {.expected = guess->owners[block]};
    int sum = 0;
    for (int i = 0; i < 4; i++) {
        int owner = guess->owners[near[i]];
        around.expected = around.expected ? around.expected : owner;
        around.rival = around.rival || owner == around.expected ? around.rival : owner;
        sum += LEVELS[self->detail > 1][guess->shades[near[i]]];
    }
    if (!around.expected) around.expected = self->last_owner;
    around.level = sp_min(((self->key ? 2 * sum : sum) + 2) / 4, 4); /* a key knows only two */
    return around;
}

INLINE void code_block(codec *self, int block) {
    sp_region *guess = self->guess;
    neighbourhood around = look_around(self, block);
    int past = self->key ? KEY_SHADE : guess->shades[block];
    int context = SP_MODEL_BLOCK + ((table_set(self) * 9 + past) * 5 + around.level) * 2 +
                  (around.rival != 0);
    int owner = self->decoding ? 0 : self->now->owners[block];
    int symbol = self->decoding
                     ? 0
                     : self->now->shades[block] + (owner && owner != around.expected) * OTHER_TEAM;
    symbol = code(self, context, symbol);
    int shade = symbol % OTHER_TEAM;
    owner = symbol >= OTHER_TEAM ? code_owner(self, FOR_BLOCK, around.rival, owner)
            : shade              ? around.expected
                                 : 0;
    self->damaged |= !shade != !owner;
    if (self->detail == 1)
        self->damaged |= !guess->owners[block] || !shade || shade > SP_HEALTH_LEVELS;
    guess->owners[block] = (uint8_t)owner;
    guess->shades[block] = (uint8_t)shade;
}

INLINE void code_corrections(codec *self) {
    uint8_t fronts[SP_QUADS];
    uint8_t wrong[SP_QUADS];
    sp_hint_fronts(self->guess, self->detail, fronts);
    if (!self->decoding) sp_find_differences(self->guess, self->now, wrong);
    int tables = table_set(self) * 2 * HINTS;
    uint64_t tiles = code_bits(self, SP_MODEL_WRONG_TILES + tables, sp_quads_tiles(fronts),
                               self->decoding ? 0 : sp_quads_tiles(wrong));
    for (; tiles; tiles &= tiles - 1) {
        int tile = sp_lowest_bit(tiles);
        uint64_t blocks = code_bits(self, SP_MODEL_WRONG + tables, sp_tile_word(fronts, tile),
                                    self->decoding ? 0 : sp_tile_word(wrong, tile));
        for (; blocks; blocks &= blocks - 1)
            code_block(self, sp_tile_block(tile, blocks));
    }
}

INLINE void code_region(codec *self) {
    self->last_owner = self->guess->first_owner;
    if (self->detail > 1) sp_region_expand(self->guess);
    self->guess->has_planes = self->detail > 1 || code_particles(self);
    if (self->guess->has_planes) code_corrections(self);
}

SP_LANES_CLONED size_t sp_region_to_entries(sp_region *region, const sp_region *now, int detail,
                                            bool key, uint16_t entries[SP_MAX_REGION_SYMBOLS]) {
    if (key) sp_region_clear(region);
    codec self = {.now = now,
                  .entries = entries,
                  .key = key,
                  .detail = detail,
                  .guess = region,
                  .palette = (uint8_t[PALETTE_SIZE]){0}};
    code_region(&self);
    region->first_owner = now->first_owner;
    region->checksum = now->checksum;
    return (size_t)(self.entries - entries);
}

size_t sp_region_encode(sp_region *region, const sp_region *now, int detail, bool key,
                        uint8_t *output) {
    /* On the stack, so that all of a thread's matches share it in cache. */
    uint16_t entries[SP_MAX_REGION_SYMBOLS];
    return sp_ans_encode(entries, sp_region_to_entries(region, now, detail, key, entries), output);
}

SP_LANES_CLONED size_t sp_region_decode(sp_region *region, int detail, bool key,
                                        const uint8_t *input, size_t size) {
    if (size < SP_ANS_STATE_BYTES) return 0;
    if (key) sp_region_clear(region);
    codec self = {.decoder = sp_ans_decoder_start(input, size),
                  .decoding = true,
                  .key = key,
                  .detail = detail,
                  .guess = region,
                  .palette = (uint8_t[PALETTE_SIZE]){0}};
    code_region(&self);
    sp_region_finish(region);
    bool whole = !self.damaged && region->first_owner && sp_ans_decoder_is_done(&self.decoder);
    return whole ? self.decoder.used : 0;
}
