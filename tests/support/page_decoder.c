/* Follows the pseudo-code of docs/snapshots.md, and keeps its names. */
#include "tests/support/page_decoder.h"

#include "common/base/hash.h"
#include "common/os/file.h"
#include "tests/support/test.h"

enum { SIDE = 64, BLOCKS = SIDE * SIDE, QUAD_SIDE = 32, QUADS = QUAD_SIDE * QUAD_SIDE, TILES = 64 };
enum { SYMBOLS = 16, MAX_CONTEXTS = 270, MAX_PALETTE = 14, HEALTHY = 4, OVERVIEW_DETAIL = 8 };
enum { SAME, DELTA, KEY, EMPTY };
enum { NAME, TEAM, PLAIN, MOVED_TILES, KEY_FILLED, FILLED, WRONG_TILES, WRONG, BLOCK, TABLES };

typedef struct {
    int contexts;
    uint16_t totals[MAX_CONTEXTS][SYMBOLS];
} table;

typedef struct {
    uint8_t owners[BLOCKS], shades[BLOCKS];
    bool plain;
} region;

/* A layer that the frame does not have is all zeros. */
typedef struct {
    int detail, left, top, right, bottom;
    region *regions;
} layer;

struct page_decoder {
    int map_width, map_height;
    layer first, overview;
};

/* `refused` is sticky. Reading goes on to the end of the region, with every value in range. */
typedef struct {
    const uint8_t *bytes;
    size_t size, position;
    bool refused;
} input;

/* What is known while one DELTA or KEY region is read. */
typedef struct {
    input *in;
    uint32_t a, b;
    bool key;
    int detail, set;
    const region *old;
    region *new;
    uint8_t palette[MAX_PALETTE], last;
    int palette_size;
} reader;

static const region EMPTY_REGION;

static int min(int a, int b) {
    return a < b ? a : b;
}
static bool has_bit(uint64_t set, int bit) {
    return set >> bit & 1;
}

static void parse_table(const char *text, const char *name, table *out) {
    char comment[32];
    snprintf(comment, sizeof comment, "/* %s */", name);
    const char *next = strstr(text, comment);
    require(next);
    next += strlen(comment);
    int count = 0;
    for (;; count++) {
        char *end;
        long total = strtol(next, &end, 10);
        if (end == next) break;
        require(count < MAX_CONTEXTS * SYMBOLS);
        require(count % SYMBOLS < SYMBOLS - 1 || total == 4096);
        out->totals[count / SYMBOLS][count % SYMBOLS] = (uint16_t)total;
        next = end + (*end == ',');
    }
    require(count > 0 && count % SYMBOLS == 0);
    out->contexts = count / SYMBOLS;
}

static const table *model(void) {
    static const char *const names[TABLES] = {"name",        "team",       "plain",
                                              "moved_tiles", "key_filled", "filled",
                                              "wrong_tiles", "wrong",      "block"};
    static table tables[TABLES];
    if (tables[0].contexts > 0) return tables;
    sp_error error;
    char *text = sp_file_read_text(SP_SOURCE "/common/snapshot/model.c", &error);
    require(text);
    for (int i = 0; i < TABLES; i++)
        parse_table(text, names[i], &tables[i]);
    free(text);
    return tables;
}

/* Blocks and quads are numbered row by row within their region. */
static int quad_of_tile(int tile, int i) {
    return (tile / 8 * 4 + i / 4) * QUAD_SIDE + tile % 8 * 4 + i % 4;
}

static int block_of_quad(int quad, int i) {
    return (quad / QUAD_SIDE * 2 + i / 2) * SIDE + quad % QUAD_SIDE * 2 + i % 2;
}

static int block_of_tile(int tile, int i) {
    return block_of_quad(quad_of_tile(tile, i / 4), i % 4);
}

/* Neighbour `i` of a block or a quad, in a region that is `side` of them wide. */
static int neighbour(int place, int side, int i) {
    int x = place % side + (i == 2) - (i == 0);
    int y = place / side + (i == 3) - (i == 1);
    return x < 0 || x >= side || y < 0 || y >= side ? place : y * side + x;
}

static void find_fillings(const region *blocks, uint8_t fillings[QUADS]) {
    memset(fillings, 0, QUADS);
    for (int quad = 0; quad < QUADS; quad++)
        for (int i = 0; i < 4; i++)
            if (blocks->owners[block_of_quad(quad, i)]) fillings[quad] |= (uint8_t)(1 << i);
}

/* Returns 0 for an empty region. */
static uint8_t first_owner(const region *blocks) {
    for (int block = 0; block < BLOCKS; block++)
        if (blocks->owners[block]) return blocks->owners[block];
    return 0;
}

static uint32_t region_checksum(const region *blocks) {
    if (first_owner(blocks) == 0) return 0;
    if (!blocks->plain) return (uint32_t)sp_hash(blocks, offsetof(region, plain), 0);
    uint8_t fillings[QUADS];
    find_fillings(blocks, fillings);
    return (uint32_t)(first_owner(blocks) + sp_hash(fillings, QUADS, 0));
}

static uint32_t read_number(input *in, int size) {
    uint32_t number = 0;
    for (int i = 0; i < size; i++) {
        if (in->position == in->size)
            in->refused = true;
        else
            number |= (uint32_t)in->bytes[in->position++] << 8 * i;
    }
    return number;
}

static uint8_t symbol(reader *r, int name, int index) {
    const table *contexts = &model()[name];
    require(index < contexts->contexts);
    const uint16_t *totals = contexts->totals[index];
    uint32_t slot = r->a % 4096;
    uint8_t s = 0;
    while (totals[s] <= slot)
        s++;
    uint32_t start = s > 0 ? totals[s - 1] : 0;
    uint32_t x = (totals[s] - start) * (r->a / 4096) + slot - start;
    if (x < 65536) x = x * 65536 + read_number(r->in, 2);
    r->a = r->b;
    r->b = x;
    return s;
}

static uint64_t bits(reader *r, int name, int base, uint64_t hints) {
    uint64_t result = 0;
    int s = 0;
    for (int i = 0; i < 16; i++) {
        int hint = r->key ? 16 + s : (int)(hints >> 4 * i & 15);
        s = symbol(r, name, base + hint);
        result |= (uint64_t)s << 4 * i;
    }
    return result;
}

static uint8_t owner(reader *r, int use, uint8_t suggested) {
    int s = symbol(r, TEAM, (use * 2 + (suggested > 0)) * 3 + min(r->palette_size, 2));
    if (s < 14) r->last = s < r->palette_size ? r->palette[s] : 0;
    if (s == 14) r->last = suggested;
    if (s == 15) {
        r->last = (uint8_t)(16 * symbol(r, NAME, 0));
        r->last += symbol(r, NAME, 0);
        if (r->palette_size < MAX_PALETTE) r->palette[r->palette_size++] = r->last;
    }
    if (r->last == 0) r->in->refused = true;
    return r->last;
}

static uint8_t read_filling(reader *r, const uint8_t *old, const uint8_t *new, int quad) {
    if (r->key) {
        int above = quad >= QUAD_SIDE ? new[quad - QUAD_SIDE] : 0;
        int left = quad % QUAD_SIDE > 0 ? new[quad - 1] : 0;
        return symbol(r, KEY_FILLED, above * 4 + ((left & 2) != 0) + 2 * ((left & 8) != 0));
    }
    int count = 0;
    for (int i = 0; i < 4; i++)
        count += __builtin_popcount(old[neighbour(quad, QUAD_SIDE, i)]);
    return symbol(r, FILLED, old[quad] * 9 + (count + 1) / 2);
}

static void read_fillings(reader *r, uint8_t new[QUADS]) {
    uint8_t old[QUADS];
    find_fillings(r->old, old);
    memcpy(new, old, QUADS);
    uint64_t edges = 0;
    for (int tile = 0; tile < TILES; tile++)
        for (int i = 0; i < 16; i++) {
            int filling = old[quad_of_tile(tile, i)];
            if (filling != 0 && filling != 15) edges |= UINT64_C(1) << tile;
        }
    uint64_t moved = bits(r, MOVED_TILES, 0, edges);
    for (int tile = 0; tile < TILES; tile++) {
        if (!has_bit(moved, tile)) continue;
        for (int i = 0; i < 16; i++) {
            int quad = quad_of_tile(tile, i);
            new[quad] = read_filling(r, old, new, quad);
        }
    }
}

static void set_block(region *blocks, int block, uint8_t team, uint8_t shade) {
    blocks->owners[block] = team;
    blocks->shades[block] = shade;
}

/* Gives an owner to the tile's blocks that are filled now and were not. */
static void fill_arrivals(reader *r, int tile, const bool filled[BLOCKS]) {
    uint64_t arrivals = 0;
    uint8_t suggested = 0;
    for (int i = 0; i < 64; i++) {
        int block = block_of_tile(tile, i);
        if (filled[block] && !r->old->owners[block]) arrivals |= UINT64_C(1) << i;
        if (!suggested) suggested = r->old->owners[block];
    }
    if (!arrivals) return;
    uint8_t team = owner(r, 1, suggested ? suggested : r->last);
    for (int i = 0; i < 64; i++)
        if (has_bit(arrivals, i)) set_block(r->new, block_of_tile(tile, i), team, HEALTHY);
}

/* Returns whether it found the region plain. */
static bool particles(reader *r) {
    uint8_t fillings[QUADS];
    read_fillings(r, fillings);
    bool filled[BLOCKS];
    for (int quad = 0; quad < QUADS; quad++)
        for (int i = 0; i < 4; i++)
            filled[block_of_quad(quad, i)] = has_bit(fillings[quad], i);
    for (int block = 0; block < BLOCKS; block++)
        if (!filled[block]) set_block(r->new, block, 0, 0);

    int plain = symbol(r, PLAIN, r->key ? 2 : !r->old->plain && first_owner(r->old) != 0);
    if (plain > 1) r->in->refused = true;
    if (plain == 1) {
        uint8_t team = owner(r, 0, r->last);
        for (int block = 0; block < BLOCKS; block++)
            if (filled[block]) set_block(r->new, block, team, HEALTHY);
    } else {
        for (int tile = 0; tile < TILES; tile++)
            fill_arrivals(r, tile, filled);
    }
    return plain == 1;
}

static bool is_front(const region *blocks, int detail, int block) {
    int team = blocks->owners[block];
    int shade = blocks->shades[block];
    int rivals = 0;
    int different = 0;
    for (int i = 0; i < 4; i++) {
        int other = neighbour(block, SIDE, i);
        rivals += blocks->owners[other] != 0 && blocks->owners[other] != team;
        different += blocks->owners[other] != team || blocks->shades[other] != shade;
    }
    return detail == 1 ? team != 0 && (shade != HEALTHY || rivals > 0) : different >= 2;
}

static void correct(reader *r, int block) {
    static const int WOUNDS[8] = {0, 6, 4, 2};
    static const int DENSITIES[8] = {0, 1, 2, 3, 4, 2, 3, 4};
    region *new = r->new;
    uint8_t expected = new->owners[block];
    uint8_t rival = 0;
    int weight = 0;
    for (int i = 0; i < 4; i++) {
        int other = neighbour(block, SIDE, i);
        if (!expected) expected = new->owners[other];
        if (!rival && new->owners[other] != expected) rival = new->owners[other];
        weight += (r->detail == 1 ? WOUNDS : DENSITIES)[new->shades[other]];
    }
    if (!expected) expected = r->last;
    int level = min((weight * (r->key ? 2 : 1) + 2) / 4, 4);
    int past = r->key ? 8 : new->shades[block];
    uint8_t s = symbol(r, BLOCK, ((r->set * 9 + past) * 5 + level) * 2 + (rival > 0));
    uint8_t shade = s % 8;
    uint8_t team = s >= 8 ? owner(r, 2, rival) : shade > 0 ? expected : 0;

    if ((team == 0) != (shade == 0)) r->in->refused = true;
    if (r->detail == 1 && (!new->owners[block] || shade < 1 || shade > 4)) r->in->refused = true;
    set_block(new, block, team, shade);
}

static void corrections(reader *r) {
    uint64_t fronts[TILES] = {0};
    uint64_t front_tiles = 0;
    for (int tile = 0; tile < TILES; tile++) {
        for (int i = 0; i < 64; i++)
            if (is_front(r->new, r->detail, block_of_tile(tile, i)))
                fronts[tile] |= UINT64_C(1) << i;
        if (fronts[tile]) front_tiles |= UINT64_C(1) << tile;
    }
    uint64_t wrong_tiles = bits(r, WRONG_TILES, 32 * r->set, front_tiles);
    for (int tile = 0; tile < TILES; tile++) {
        if (!has_bit(wrong_tiles, tile)) continue;
        uint64_t wrong = bits(r, WRONG, 32 * r->set, fronts[tile]);
        for (int i = 0; i < 64; i++)
            if (has_bit(wrong, i)) correct(r, block_of_tile(tile, i));
    }
}

/* `new` must start as a copy of `old`. */
static void read_region(input *in, int detail, bool key, const region *old, region *new) {
    reader r = {.in = in, .key = key, .detail = detail, .old = old, .new = new};
    r.set = detail == 1 ? 0 : detail == 2 ? 1 : 2;
    r.last = first_owner(old);
    r.a = read_number(in, 4);
    r.b = read_number(in, 4);
    new->plain = detail == 1 && particles(&r);
    if (!new->plain) corrections(&r);
    if (r.a != 65536 || r.b != 65536 || first_owner(new) == 0) in->refused = true;
}

/* Returns NULL if the layer does not have that region. */
static const region *region_at(const layer *from, int column, int row) {
    if (column < from->left || column >= from->right || row < from->top || row >= from->bottom)
        return NULL;
    return &from->regions[(row - from->top) * (from->right - from->left) + column - from->left];
}

static layer whole_map(const page_decoder *decoder, int detail) {
    int cells = SIDE * detail;
    return (layer){.detail = detail,
                   .right = (decoder->map_width + cells - 1) / cells,
                   .bottom = (decoder->map_height + cells - 1) / cells};
}

/* Allocates and reads the regions of `now`, whose detail and area are set. */
static bool read_layer(input *in, const layer *before, layer *now, uint32_t *checksum) {
    int columns = now->right - now->left;
    int count = columns * (now->bottom - now->top);
    size_t kinds_size = ((size_t)count + 3) / 4;
    if (kinds_size > in->size - in->position) return false;
    const uint8_t *kinds = in->bytes + in->position;
    in->position += kinds_size;
    now->regions = calloc((size_t)count, sizeof(region));
    require(now->regions);
    for (int i = 0; i < count; i++) {
        int kind = kinds[i / 4] >> i % 4 * 2 & 3;
        const region *old = &EMPTY_REGION;
        if (kind == SAME || kind == DELTA) {
            old = region_at(before, now->left + i % columns, now->top + i / columns);
            if (!old || before->detail != now->detail) return false;
        }
        region *new = &now->regions[i];
        *new = *old;
        if (kind == DELTA || kind == KEY) read_region(in, now->detail, kind == KEY, old, new);
        if (in->refused) return false;
        *checksum = (uint32_t)(*checksum * UINT64_C(0x01000193) + region_checksum(new));
    }
    return true;
}

/* Narrows a layer of the whole map to the area that the next four bytes give. */
static bool read_area(input *in, layer *area) {
    int columns = area->right;
    int rows = area->bottom;
    area->left = (int)read_number(in, 1);
    area->top = (int)read_number(in, 1);
    area->right = (int)read_number(in, 1);
    area->bottom = (int)read_number(in, 1);
    return !in->refused && area->left < area->right && area->right <= columns &&
           area->top < area->bottom && area->bottom <= rows;
}

page_decoder *page_decoder_create(int map_width, int map_height) {
    page_decoder *decoder = malloc(sizeof *decoder);
    require(decoder);
    *decoder = (page_decoder){.map_width = map_width, .map_height = map_height};
    return decoder;
}

void page_decoder_destroy(page_decoder *decoder) {
    if (!decoder) return;
    free(decoder->first.regions);
    free(decoder->overview.regions);
    free(decoder);
}

bool page_decode(page_decoder *decoder, int detail, const uint8_t *bytes, size_t size,
                 uint32_t *checksum) {
    *checksum = 0;
    if (detail != 1 && detail != 2 && detail != 4 && detail != 8) return false;
    input in = {.bytes = bytes, .size = size};
    layer first = whole_map(decoder, detail);
    layer overview = {0};
    uint32_t layers = read_number(&in, 1);
    bool ok = layers == 1 || (layers == 2 && read_area(&in, &first));
    ok = ok && read_layer(&in, &decoder->first, &first, checksum);
    if (ok && layers == 2) {
        overview = whole_map(decoder, OVERVIEW_DETAIL);
        ok = read_layer(&in, &decoder->overview, &overview, checksum);
    }
    free(decoder->first.regions);
    free(decoder->overview.regions);
    decoder->first = first;
    decoder->overview = overview;
    return ok && in.position == size;
}

page_block page_block_at(const page_decoder *decoder, bool overview, int x, int y) {
    const layer *from = overview ? &decoder->overview : &decoder->first;
    const region *blocks = x < 0 || y < 0 ? NULL : region_at(from, x / SIDE, y / SIDE);
    if (!blocks) return (page_block){0, 0};
    int block = y % SIDE * SIDE + x % SIDE;
    return (page_block){blocks->owners[block], blocks->shades[block]};
}
