#include "common/snapshot/reader.h"

#include "common/snapshot/codec.h"

#include <stdlib.h>

typedef struct {
    const uint8_t *next, *end;
    uint32_t checksum; /* of the regions so far */
} input;

/* One of the reader's two pictures, and the regions that it is drawn from. */
typedef struct {
    sp_picture *picture;
    sp_region **regions;
} layer;

static void drop_layer(layer self) {
    sp_picture_destroy(self.picture);
    free(*self.regions);
    *self.regions = NULL;
}

static sp_box all_regions(const sp_picture *picture) {
    return sp_map_regions(picture->width, picture->height, 1);
}

static bool prepare_layer(const sp_snapshot_reader *reader, layer self, int detail,
                          sp_error *error) {
    if (self.picture->detail == detail) return true;
    drop_layer(self);
    if (sp_picture_create(self.picture, reader->map_width, reader->map_height, detail))
        *self.regions = calloc((size_t)sp_box_size(all_regions(self.picture)), sizeof(sp_region));
    self.picture->area = (sp_box){0};
    return *self.regions || sp_fail(error, "out of memory.");
}

static sp_region *region_at(layer self, int column, int row) {
    return *self.regions + (ptrdiff_t)row * all_regions(self.picture).right + column;
}

static sp_box blocks_of(const sp_picture *picture, sp_box regions) {
    return (sp_box){regions.left * SP_REGION_SIDE, regions.top * SP_REGION_SIDE,
                    sp_min(regions.right * SP_REGION_SIDE, picture->width),
                    sp_min(regions.bottom * SP_REGION_SIDE, picture->height)};
}

static bool read_region(layer self, int column, int row, sp_region_kind kind, input *from) {
    sp_region *region = region_at(self, column, row);
    if (kind == SP_REGION_SAME || (kind == SP_REGION_EMPTY && !region->first_owner)) return true;
    if (kind == SP_REGION_EMPTY) {
        sp_region_clear(region);
    } else {
        size_t size = sp_region_decode(region, self.picture->detail, kind == SP_REGION_KEY,
                                       from->next, (size_t)(from->end - from->next));
        if (!size) return false;
        from->next += size;
    }
    sp_region_draw(region, self.picture, (sp_point){column, row});
    return true;
}

static bool read_layer(layer self, sp_box area, input *from, sp_error *error) {
    sp_box all = all_regions(self.picture);
    if (area.left >= area.right || area.top >= area.bottom || area.right > all.right ||
        area.bottom > all.bottom)
        return sp_fail(error, "a frame's view is not a part of the map.");
    const uint8_t *kinds = from->next;
    int kind_bytes = sp_divide_up(sp_box_size(area), 4);
    if (from->end - kinds < kind_bytes) return sp_fail(error, "a frame is cut short.");
    from->next += kind_bytes;

    sp_box held = sp_regions_of(self.picture->area, 1);
    for (int row = held.top; row < held.bottom; row++)
        for (int column = held.left; column < held.right; column++)
            if (!sp_box_holds(area, column, row))
                read_region(self, column, row, SP_REGION_EMPTY, from);
    self.picture->area = blocks_of(self.picture, area);

    for (int row = area.top, i = 0; row < area.bottom; row++) {
        for (int column = area.left; column < area.right; column++, i++) {
            sp_region_kind kind = kinds[i / 4] >> 2 * (i % 4) & 3;
            if (kind <= SP_REGION_DELTA && !sp_box_holds(held, column, row))
                return sp_fail(error, "a frame came before its keyframe.");
            if (!read_region(self, column, row, kind, from))
                return sp_fail(error, "a frame is damaged or cut short.");
            from->checksum =
                sp_add_checksum(from->checksum, region_at(self, column, row)->checksum);
        }
    }
    return true;
}

static bool read_layers(sp_snapshot_reader *reader, int detail, input *from, sp_error *error) {
    layer view = {&reader->picture, &reader->picture_regions};
    layer overview = {&reader->overview, &reader->overview_regions};
    if (!prepare_layer(reader, view, detail, error)) return false;
    const uint8_t *header = from->next;
    if (from->end > header && header[0] == 1) {
        from->next++;
        drop_layer(overview);
        return read_layer(view, all_regions(view.picture), from, error);
    }
    if (from->end - header < 5 || header[0] != 2)
        return sp_fail(error, "a frame has neither one layer nor two.");
    from->next += 5;
    return read_layer(view, (sp_box){header[1], header[2], header[3], header[4]}, from, error) &&
           prepare_layer(reader, overview, SP_OVERVIEW_DETAIL, error) &&
           read_layer(overview, all_regions(overview.picture), from, error);
}

static bool read_snapshot(sp_snapshot_reader *reader, const sp_snapshot *snapshot,
                          sp_error *error) {
    int detail = snapshot->detail;
    if (detail != 1 && detail != 2 && detail != 4 && detail != 8)
        return sp_fail(error, "a frame has the unknown detail %d.", detail);
    if (!reader->map_width) return sp_fail(error, "a frame came before its map.");
    if (!snapshot->size) return sp_fail(error, "a frame has no picture.");
    input from = {snapshot->bytes, snapshot->bytes + snapshot->size};
    if (!read_layers(reader, detail, &from, error)) return false;
    return (from.next == from.end && from.checksum == snapshot->checksum) ||
           sp_fail(error, "a frame does not match its checksum.");
}

bool sp_snapshot_read(sp_snapshot_reader *reader, const sp_snapshot *snapshot, sp_error *error) {
    if (read_snapshot(reader, snapshot, error)) return true;
    sp_snapshot_reader_reset(reader);
    return false;
}

void sp_snapshot_reader_reset(sp_snapshot_reader *reader) {
    drop_layer((layer){&reader->picture, &reader->picture_regions});
    drop_layer((layer){&reader->overview, &reader->overview_regions});
}
