#include "tests/support/page_decoder.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SAME, PLAIN, CHANGED };

typedef struct {
    int lean, seen;
} odds;

typedef struct {
    int kind, team;
} tile;

typedef struct {
    const uint8_t *bytes, *end;
    uint64_t range, value;
    page_picture old, new;
    int x, y, last_team;
    odds differs[3][3][2], plain[3][3], keeps_team, any_team[32];
    odds occupied[9][2][7], level[4][3][5][3][3];
    odds changed[8][5][3], like[2][8][2], shade[8][8];
    odds first_team[4][4], second_team;
} decoder;

static int min(int a, int b) {
    return a < b ? a : b;
}

static void take_byte(decoder *in) {
    in->value = in->value * 256 + (in->bytes < in->end ? *in->bytes++ : 0);
}

static bool bit(decoder *in, odds *chance) {
    uint64_t cut = (in->range >> 16) * (uint64_t)(chance->lean + 32768);
    bool result = in->value < cut;
    in->range = result ? cut : in->range - cut;
    if (!result) in->value -= cut;
    for (; in->range < 1 << 24; in->range *= 256)
        take_byte(in);
    int divisor = 2;
    while (2 * divisor <= chance->seen + 2)
        divisor *= 2;
    int way = (result ? 32700 : -32700) - chance->lean;
    chance->lean += way / divisor - (way % divisor < 0);
    chance->seen = min(chance->seen + 1, 126);
    return result;
}

static int number(decoder *in, odds *tree, int bits) {
    int node = 1;
    while (node < 1 << bits)
        node = 2 * node + bit(in, &tree[node]);
    return node - (1 << bits);
}

static int block_at(const page_picture *picture, int x, int y) {
    bool inside = x >= 0 && y >= 0 && x < picture->width && y < picture->height;
    return inside ? picture->blocks[y * picture->width + x] : 0;
}

#define OLD(dx, dy) block_at(&in->old, in->x + (dx), in->y + (dy))
#define NEW(dx, dy) block_at(&in->new, in->x + (dx), in->y + (dy))

static int wounds(int block) {
    return block ? 4 - block % 8 : 0;
}

static int density(int block) {
    return block % 8 > 4 ? block % 8 - 3 : block % 8;
}

static int read_team(decoder *in) {
    int near[] = {OLD(0, 0), NEW(-1, 0), NEW(0, -1), OLD(1, 0), OLD(0, 1), NEW(1, -1)};
    int teams[6];
    int count = 0;
    for (int i = 0; i < 6; i++)
        if (near[i]) teams[count++] = near[i] / 8;
    int first = count ? teams[0] : in->last_team;
    int others[6];
    int other_count = 0;
    for (int i = 0; i < count; i++)
        if (teams[i] != first) others[other_count++] = teams[i];
    int setting = near[0] % 8 == 1 ? 2 : near[0] != 0;
    if (bit(in, &in->first_team[min(other_count, 3)][count ? setting : 3]))
        in->last_team = first;
    else if (other_count && bit(in, &in->second_team))
        in->last_team = others[0];
    else
        in->last_team = number(in, in->any_team, 5);
    return in->last_team;
}

static int read_exact(decoder *in, tile of) {
    int old = OLD(0, 0);
    int crowd = 0;
    for (int i = 0; i < 9; i++)
        crowd += i != 4 && OLD(i % 3 - 1, i / 3 - 1);
    int recent =
        !!NEW(-1, -1) + !!NEW(0, -1) + !!NEW(1, -1) + !!NEW(0, -2) + !!NEW(-1, 0) + !!NEW(-2, 0);
    if (!bit(in, &in->occupied[crowd][old != 0][recent])) return 0;
    if (of.kind == PLAIN) return 8 * of.team + 4;

    int team = read_team(in);
    int history = old ? 2 * (old / 8 != team) : 1;
    int behind = wounds(NEW(-1, 0)) + wounds(NEW(0, -1));
    int around = min((behind + wounds(OLD(1, 0)) + wounds(OLD(0, 1)) + 2) / 3, 4);
    int change = behind - wounds(OLD(-1, 0)) - wounds(OLD(0, -1));
    int trend = (change > 0) - (change < 0);
    int level = 0;
    while (level < 3 && bit(in, &in->level[wounds(old)][history][around][trend + 1][level]))
        level++;
    return 8 * team + 4 - level;
}

static int read_coarse(decoder *in) {
    int old = OLD(0, 0);
    int near[] = {NEW(-1, 0), NEW(0, -1), OLD(1, 0), OLD(0, 1)};
    int unlike = 0;
    int offers[2];
    int count = 0;
    for (int i = 0; i < 4; i++) {
        if (near[i] == old) continue;
        unlike++;
        if (count == 0 || (count == 1 && near[i] != offers[0])) offers[count++] = near[i];
    }
    int stirred = NEW(-1, 0) != OLD(-1, 0);
    for (int dx = -1; dx <= 1; dx++)
        stirred += NEW(dx, -1) != OLD(dx, -1);
    if (!bit(in, &in->changed[old % 8][unlike][min(stirred, 2)])) return old;
    for (int i = 0; i < count; i++)
        if (bit(in, &in->like[i][old % 8][abs(density(offers[i]) - density(old)) <= 1]))
            return offers[i];
    int shade = number(in, in->shade[old % 8], 3);
    return shade ? 8 * read_team(in) + shade : 0;
}

static tile read_kind(decoder *in, tile left, tile above) {
    bool stirring = false;
    for (int i = 0; i < 32; i++)
        stirring |= OLD(i % 8, i / 8 * 3 - 1) != 0;
    if (!bit(in, &in->differs[left.kind][above.kind][stirring])) return (tile){SAME, 0};
    if (in->new.detail > 1 || !bit(in, &in->plain[left.kind][above.kind]))
        return (tile){CHANGED, 0};
    int guess = above.kind == PLAIN && left.kind != PLAIN ? above.team : in->last_team;
    in->last_team = bit(in, &in->keeps_team) ? guess : number(in, in->any_team, 5);
    return (tile){PLAIN, in->last_team};
}

static void read_row_of_tiles(decoder *in, int top, tile *tiles) {
    int width = in->new.width;
    in->y = top;
    for (in->x = 0; in->x < width; in->x += 8)
        tiles[in->x / 8] =
            read_kind(in, in->x ? tiles[in->x / 8 - 1] : (tile){SAME, 0}, tiles[in->x / 8]);
    for (; in->y < min(top + 8, in->new.height); in->y++) {
        for (in->x = 0; in->x < (width + 7) / 8 * 8; in->x++) {
            if (tiles[in->x / 8].kind == SAME) continue;
            int block = in->new.detail == 1 ? read_exact(in, tiles[in->x / 8]) : read_coarse(in);
            if (in->x < width) in->new.blocks[in->y * width + in->x] = (uint8_t)block;
        }
    }
}

void page_decode(page_picture *picture, const uint8_t *bytes, size_t size) {
    decoder in = {
        .bytes = bytes, .end = bytes + size, .range = UINT32_MAX, .old = *picture, .new = *picture};
    size_t blocks = (size_t)picture->width * picture->height;
    in.old.blocks = malloc(blocks);
    if (!in.old.blocks) abort();
    memcpy(in.old.blocks, picture->blocks, blocks);
    for (int i = 0; i < 4; i++)
        take_byte(&in);
    tile tiles[4096 / 8] = {{SAME, 0}};
    for (int top = 0; top < picture->height; top += 8)
        read_row_of_tiles(&in, top, tiles);
    free(in.old.blocks);
}

uint32_t page_checksum(const page_picture *picture) {
    uint64_t hash = 0;
    size_t width = (size_t)picture->width;
    for (size_t y = 0; y < (size_t)picture->height; y++)
        hash = XXH3_64bits_withSeed(picture->blocks + y * width, width, hash);
    return (uint32_t)hash;
}
