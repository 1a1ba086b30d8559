#include "tests/support/audit.h"

#include "common/base/hash.h"
#include "common/snapshot/layer.h"
#include "tests/support/test.h"

#include <dlfcn.h>
#include <malloc.h>

static size_t slot_of(const audit *checked, uint64_t key) {
    size_t slot = key % AUDIT_SLOTS;
    while (checked->seen[slot] && checked->seen[slot] != key)
        slot = (slot + 1) % AUDIT_SLOTS;
    return slot;
}

static void remember(audit *checked, uint64_t key, sp_time now) {
    size_t slot = slot_of(checked, key);
    if (checked->seen[slot]) return;
    require(++checked->count < AUDIT_SLOTS * 7 / 8);
    checked->seen[slot] = key;
    checked->since[slot] = now;
}

/* The slot that holds this key, or else the free one for it. */
static uint32_t *region_slot(audit *checked, uint64_t key) {
    size_t slot = (key >> 32) % AUDIT_REGION_SLOTS;
    while (checked->regions[slot] && checked->regions[slot] != ((uint32_t)key | 1))
        slot = (slot + 1) % AUDIT_REGION_SLOTS;
    return &checked->regions[slot];
}

static void remember_region(audit *checked, uint64_t key) {
    uint32_t *slot = region_slot(checked, key);
    require(*slot || ++checked->region_count < AUDIT_REGION_SLOTS * 7 / 8);
    *slot = (uint32_t)key | 1;
}

static sp_box cells_of(int column, int row, sp_box bounds) {
    enum { SIDE = SP_REGION_SIDE };
    return sp_box_overlap(
        (sp_box){column * SIDE, row * SIDE, (column + 1) * SIDE, (row + 1) * SIDE}, bounds);
}

typedef uint16_t region_blocks[SP_REGION_SIDE][SP_REGION_SIDE];

static uint64_t key_of_region(uint64_t moment, sp_box cells, region_blocks blocks) {
    return sp_hash(blocks, sizeof(region_blocks), sp_hash(&cells, sizeof cells, moment));
}

/* Returns how many particles are there. */
static int audit_cells(audit *checked, uint64_t moment, const sp_board *board, sp_box cells) {
    region_blocks blocks = {0};
    int count = 0;
    for (ptrdiff_t y = cells.top; y < cells.bottom; y++) {
        const uint8_t *owners = board->owners + y * board->stride + cells.left;
        const uint8_t *wounds = board->wounds + y * board->stride + cells.left;
        uint16_t *row = blocks[y - cells.top];
        for (int x = 0; x < cells.right - cells.left; x++) {
            row[x] = (uint16_t)(8 * (owners[x] - 1) + 1 + (255 - wounds[x]) / 64) &
                     -(owners[x] != SP_EMPTY);
            count += owners[x] != SP_EMPTY;
        }
    }
    remember_region(checked, key_of_region(moment, cells, blocks));
    return count;
}

static bool was_seen(audit *checked, uint64_t moment, const sp_picture *picture, sp_box cells) {
    region_blocks blocks = {0};
    for (ptrdiff_t y = cells.top; y < cells.bottom; y++)
        memcpy(blocks[y - cells.top], picture->blocks + y * picture->stride + cells.left,
               (size_t)(cells.right - cells.left) * sizeof *picture->blocks);
    return *region_slot(checked, key_of_region(moment, cells, blocks));
}

void audit_world(audit *checked, const sp_world *world, sp_time now) {
    const sp_board *board = &world->board;
    uint64_t key = sp_mix(world->tick);
    int total = 0;
    for (int team = 0; team < world->teams; team++) {
        /* A frame of more teams lists only some. */
        if (world->teams <= SP_MAX_LISTED_TEAMS) key = sp_mix(key + (uint64_t)world->armies[team]);
        total += world->armies[team];
    }
    remember(checked, key, now);

    int on_board = 0;
    sp_box map = {0, 0, board->width, board->height};
    sp_box regions = sp_regions_of(map, 1);
    for (int row = 0; row < regions.bottom; row++)
        for (int column = 0; column < regions.right; column++)
            on_board += audit_cells(checked, key, board, cells_of(column, row, map));
    assert_int_equal(on_board, total);
    assert_int_equal(total,
                     world->teams * sp_army_size(world->setup.layout->map, world->teams,
                                                 world->setup.rules.particles, &(sp_error){0}));
}

sp_time audit_frame(audit *checked, const spate_Frame *frame, const sp_picture *picture) {
    uint64_t key = sp_mix(frame->tick);
    for (int team = 0; !frame->team_count && team < frame->teams_count; team++)
        key = sp_mix(key + frame->teams[team].army);
    if (!checked->seen[slot_of(checked, key)])
        fail_msg("no match had these armies at tick %u", frame->tick);
    if (frame->detail != spate_DETAIL_1 || !picture->blocks)
        return checked->since[slot_of(checked, key)];
    sp_box regions = sp_regions_of(picture->area, 1);
    require(!sp_box_is_empty(regions));
    for (int row = regions.top; row < regions.bottom; row++)
        for (int column = regions.left; column < regions.right; column++)
            if (!was_seen(checked, key, picture, cells_of(column, row, picture->area)))
                fail_msg("region %d, %d of tick %u is not the board", column, row, frame->tick);
    checked->partial_frames += sp_box_size(picture->area) < picture->width * picture->height;
    checked->exact_frames++;
    return checked->since[slot_of(checked, key)];
}

size_t heap_bytes(void) {
    size_t (*sanitizers_count)(void);
    *(void **)&sanitizers_count = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
    if (sanitizers_count) return sanitizers_count();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
