#include "server/stream/capture.h"

#include "server/stream/match_messages.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)SP_REGION_SIDE == (int)SP_SPAN, "a region at detail 1 is one span wide");

bool sp_capture_create(sp_capture *capture, const sp_layout *layout) {
    const sp_terrain *terrain = &layout->terrain;
    size_t cells = (size_t)terrain->stride * terrain->height;
    capture->board = (sp_board){.width = terrain->width,
                                .height = terrain->height,
                                .stride = terrain->stride,
                                .owners = aligned_alloc(SP_SPAN, cells),
                                .wounds = aligned_alloc(SP_SPAN, cells),
                                .occupied = malloc((size_t)terrain->height * sizeof(uint64_t)),
                                .wounded = malloc((size_t)terrain->height * sizeof(uint64_t))};
    if (layout->tree.leaf_count <= SP_MAX_SHOWN_LEAVES) {
        capture->field_bytes = (size_t)2 * layout->tree.leaf_count;
        int fields = sp_min(sp_divide_up(layout->teams, SP_FIELD_GAP), SP_FIELDS_IN_A_FRAME);
        capture->ways = malloc(capture->field_bytes * fields);
    }
    const sp_board *board = &capture->board;
    return board->owners && board->wounds && board->occupied && board->wounded &&
           (capture->ways || !capture->field_bytes);
}

void sp_capture_destroy(sp_capture *capture) {
    free(capture->board.owners);
    free(capture->board.wounds);
    free(capture->board.occupied);
    free(capture->board.wounded);
    free(capture->ways);
}

/* The spans that some stream shows, in a band of rows as high as a region at detail 1. */
static uint64_t wanted_spans(const sp_demand *demand, int band) {
    uint64_t spans = 0;
    for (int rate = 0; rate < SP_RATES; rate++) {
        for (int level = 0; level < SP_PICTURE_LEVELS; level++) {
            if (!(demand->levels[rate] >> level & 1)) continue;
            uint64_t columns = demand->streams[rate][level].seen.rows[band >> level] &
                               UINT64_MAX >> (64 - (SP_MAX_REGIONS_ACROSS >> level));
            for (; columns; columns &= columns - 1)
                spans |= ((UINT64_C(1) << (1 << level)) - 1) << (sp_lowest_bit(columns) << level);
        }
    }
    return spans;
}

static void copy_spans(uint8_t *to, const uint8_t *from, uint64_t spans) {
    for (; spans; spans &= spans - 1) {
        int left = sp_lowest_bit(spans) * SP_SPAN;
        memcpy(to + left, from + left, SP_SPAN);
    }
}

static void copy_board(sp_board *to, const sp_board *from, const sp_demand *demand) {
    uint64_t wanted = 0;
    for (int y = 0; y < from->height; y++) {
        if (y % SP_REGION_SIDE == 0) wanted = wanted_spans(demand, y / SP_REGION_SIDE);
        size_t start = (size_t)y * from->stride;
        to->occupied[y] = from->occupied[y] & wanted;
        to->wounded[y] = from->wounded[y] & to->occupied[y];
        copy_spans(to->owners + start, from->owners + start, to->occupied[y]);
        copy_spans(to->wounds + start, from->wounds + start, to->wounded[y]);
    }
}

/* Leaves that currents bar from the goal are shown as the farthest. */
static void copy_field(uint8_t *ways, const sp_field *field, sp_leaf_id leaves) {
    uint32_t farthest = 1;
    for (sp_leaf_id leaf = 0; leaf < leaves; leaf++) {
        uint32_t distance = sp_field_distance(field, leaf);
        if (distance > farthest && distance < SP_AGAINST_CURRENT) farthest = distance;
    }
    for (sp_leaf_id leaf = 0; leaf < leaves; leaf++) {
        uint32_t distance = sp_field_distance(field, leaf);
        *ways++ = sp_field_heading(field, leaf);
        *ways++ = distance < farthest ? (uint8_t)(distance * 255 / farthest) : 255;
    }
}

void sp_capture_take(sp_capture *capture, sp_match *match, const sp_field *const *fields) {
    const sp_world *world = match->world;
    sp_demand *demand = &capture->demand;
    uint32_t levels = demand->levels[SP_SLOW] | demand->levels[SP_FAST];
    capture->tick_rate = world->setup.rules.tick_rate;
    capture->frame.tick = world->tick;
    sp_describe_frame(&capture->frame, match, levels >> SP_NO_PICTURE & 1);
    if (levels & ~(1U << SP_NO_PICTURE)) copy_board(&capture->board, &world->board, demand);

    if (!capture->ways) demand->fields = SP_NO_TEAMS;
    uint8_t *ways = capture->ways;
    SP_EACH_TEAM(team, demand->fields) {
        copy_field(ways, fields[team], world->setup.layout->tree.leaf_count);
        ways += capture->field_bytes;
    }
}
