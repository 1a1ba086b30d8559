#include "tests/support/audit.h"

#include "common/base/hash.h"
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

void audit_world(audit *checked, const sp_world *world, sp_time now) {
    const sp_board *board = &world->board;
    uint64_t key = sp_mix(world->tick);
    int total = 0;
    for (int team = 0; team < world->teams; team++) {
        key = sp_mix(key + (uint64_t)world->armies[team]);
        total += world->armies[team];
    }
    remember(checked, key, now);

    int on_board = 0;
    size_t width = (size_t)board->width;
    for (ptrdiff_t y = 0; y < board->height; y++) {
        const uint8_t *owners = board->owners + y * board->stride;
        const uint8_t *wounds = board->wounds + y * board->stride;
        uint16_t row[SP_MAX_MAP_SIDE];
        for (size_t x = 0; x < width; x++) {
            row[x] = (uint16_t)(8 * (owners[x] - 1) + 1 + (255 - wounds[x]) / 64) &
                     -(owners[x] != SP_EMPTY);
            on_board += owners[x] != SP_EMPTY;
        }
        key = sp_hash(row, width * sizeof *row, key);
    }
    remember(checked, key, now);
    assert_int_equal(on_board, total);
    assert_int_equal(total,
                     world->teams * sp_army_size(world->setup.arena->map, world->teams,
                                                 world->setup.rules.particles, &(sp_error){0}));
}

sp_time audit_frame(audit *checked, const spate_Frame *frame, const sp_picture *picture) {
    uint64_t key = sp_mix(frame->tick);
    for (int team = 0; team < frame->teams_count; team++)
        key = sp_mix(key + frame->teams[team].army);
    if (!checked->seen[slot_of(checked, key)])
        fail_msg("no match had these armies at tick %u", frame->tick);
    if (frame->detail != spate_DETAIL_1 || !picture->blocks)
        return checked->since[slot_of(checked, key)];
    for (ptrdiff_t y = 0; y < picture->height; y++)
        key = sp_hash(picture->blocks + y * picture->stride,
                      (size_t)picture->width * sizeof *picture->blocks, key);
    if (!checked->seen[slot_of(checked, key)])
        fail_msg("the picture of tick %u is not the board", frame->tick);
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
