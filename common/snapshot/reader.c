#include "common/snapshot/reader.h"

#include "common/snapshot/codec.h"

static bool change_detail(sp_snapshot_reader *reader, int detail) {
    sp_snapshot_reader_reset(reader);
    if (sp_picture_create(&reader->picture, reader->map_width, reader->map_height, detail) &&
        sp_picture_create(&reader->spare, reader->map_width, reader->map_height, detail))
        return true;
    sp_snapshot_reader_reset(reader);
    return false;
}

bool sp_snapshot_read(sp_snapshot_reader *reader, const sp_snapshot *snapshot, sp_error *error) {
    int detail = snapshot->detail;
    if (detail != 1 && detail != 2 && detail != 4 && detail != 8)
        return sp_fail(error, "a frame has the unknown detail %d.", detail);
    if (!reader->map_width) return sp_fail(error, "a frame came before its map.");
    if (detail != reader->picture.detail) {
        if (!snapshot->keyframe) return sp_fail(error, "a frame came before its keyframe.");
        if (!change_detail(reader, detail)) return sp_fail(error, "out of memory.");
    }
    sp_picture next = reader->spare;
    sp_snapshot_decode(snapshot->keyframe ? NULL : &reader->picture, &next, snapshot->bytes,
                       snapshot->size);
    if (sp_picture_checksum(&next) != snapshot->checksum)
        return sp_fail(error, "a frame does not match its checksum.");
    reader->spare = reader->picture;
    reader->picture = next;
    return true;
}

void sp_snapshot_reader_reset(sp_snapshot_reader *reader) {
    sp_picture_destroy(&reader->picture);
    sp_picture_destroy(&reader->spare);
}
