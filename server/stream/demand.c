#include "server/stream/demand.h"

#include <string.h>

_Static_assert(1 << SP_OVERVIEW_LEVEL == SP_OVERVIEW_DETAIL, "the overview is a stream's picture");
_Static_assert(SP_MAX_REGIONS_ACROSS <= 64, "a row of regions must fit in a word");

sp_selection sp_select(sp_rate rate, int level, sp_box cells, sp_point map_size) {
    sp_focus focus = sp_focus_on(cells, map_size);
    if (level == SP_NO_PICTURE) return (sp_selection){rate, level, .focus = focus};
    sp_box all = sp_map_regions(map_size.x, map_size.y, 1 << level);
    sp_box area = level == SP_OVERVIEW_LEVEL ? all : sp_regions_of(cells, 1 << level);
    return (sp_selection){rate, level, area, !sp_box_equals(area, all), focus};
}

void sp_demand_clear(sp_demand *demand) {
    for (int rate = 0; rate < SP_RATES; rate++) {
        demand->levels[rate] = 0;
        demand->urgent[rate] = demand->coarsest[rate] = false;
    }
    demand->fields = SP_NO_TEAMS;
}

void sp_demand_copy(sp_demand *to, const sp_demand *from) {
    for (int rate = 0; rate < SP_RATES; rate++) {
        to->levels[rate] = from->levels[rate];
        to->coarsest[rate] = from->coarsest[rate];
        to->urgent[rate] = from->urgent[rate];
        for (int level = 0; level < SP_PICTURE_LEVELS; level++)
            if (from->levels[rate] >> level & 1)
                to->streams[rate][level] = from->streams[rate][level];
    }
    to->fields = from->fields;
}

static void add_layer(sp_demand *demand, sp_rate rate, int level, sp_box area, sp_box held) {
    sp_stream_demand *stream = &demand->streams[rate][level];
    if (!(demand->levels[rate] >> level & 1)) memset(stream, 0, sizeof *stream);
    demand->levels[rate] |= 1U << level;
    uint64_t columns = sp_region_columns(area);
    for (int row = area.top; row < area.bottom; row++)
        stream->seen.rows[row] |= columns;
    if (sp_box_equals(area, held)) return;
    bool pans = 2 * sp_box_size(sp_box_overlap(area, held)) >= sp_box_size(area);
    sp_region_set *keys = pans ? &stream->entered : &stream->lacked;
    for (int row = area.top; row < area.bottom; row++)
        keys->rows[row] |= columns & ~sp_regions_in_row(held, row);
}

void sp_demand_add(sp_demand *demand, const sp_selection *wanted, const sp_selection *held) {
    const sp_box none = {0};
    bool follows = held && sp_same_stream(wanted, held);
    demand->urgent[wanted->rate] |= !follows || !sp_box_equals(wanted->area, held->area);
    demand->coarsest[wanted->rate] |= wanted->level == SP_OVERVIEW_LEVEL;
    if (wanted->level == SP_NO_PICTURE) {
        demand->levels[wanted->rate] |= 1U << SP_NO_PICTURE;
        return;
    }
    add_layer(demand, wanted->rate, wanted->level, wanted->area, follows ? held->area : none);
    if (!wanted->partial) return;
    /* The encoder clips it to the map. */
    sp_box all = sp_map_regions(SP_MAX_MAP_SIDE, SP_MAX_MAP_SIDE, SP_OVERVIEW_DETAIL);
    add_layer(demand, wanted->rate, SP_OVERVIEW_LEVEL, all, follows && held->partial ? all : none);
}
