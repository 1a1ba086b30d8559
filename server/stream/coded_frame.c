#include "server/stream/coded_frame.h"

#include "common/snapshot/writer.h"

#include <stdlib.h>

/* One layer of a viewer's snapshot: deltas for the regions that it holds, and keys for the rest. */
typedef struct {
    const sp_coded_stream *stream;
    sp_box area, held;
} part;

enum { MAX_PARTS = 2, STANDINGS_A_SECOND = 4 };
enum { HEAD_BYTES = 24, TEAM_BYTES = 14 }; /* of a `Frame`, roughly */

void sp_coded_frame_destroy(sp_coded_frame *frame) {
    if (!frame) return;
    for (int rate = 0; rate < SP_RATES; rate++) {
        for (int level = 0; level < SP_PICTURE_LEVELS; level++) {
            sp_coded_stream *stream = frame->rates[rate].streams[level];
            for (int band = 0; stream && band < stream->band_count; band++)
                sp_byte_buffer_destroy(&stream->bands[band]);
            free(stream);
        }
    }
    for (int i = 0; i < frame->field_count; i++)
        sp_packet_release(frame->fields[i].packet);
    free(frame);
}

/* Returns how many there are. A part's stream is NULL if the frame lacks it. */
static int list_parts(const sp_coded_frame *frame, const sp_selection *wanted,
                      const sp_selection *held, part parts[MAX_PARTS]) {
    if (wanted->level == SP_NO_PICTURE) return 0;
    sp_coded_stream *const *streams = frame->rates[wanted->rate].streams;
    parts[0] = (part){streams[wanted->level], wanted->area, held ? held->area : (sp_box){0}};
    if (!wanted->partial) return 1;
    const sp_coded_stream *overview = streams[SP_OVERVIEW_LEVEL];
    sp_box all = overview ? overview->all : (sp_box){0};
    parts[1] = (part){overview, all, held && held->partial ? all : (sp_box){0}};
    return 2;
}

static const sp_coded_region *region_of(const part *layer, int column, int row) {
    const sp_coded_stream *stream = layer->stream;
    return (sp_box_holds(layer->held, column, row) ? stream->deltas : stream->keys) +
           (ptrdiff_t)row * stream->all.right + column;
}

static bool is_covered(const part *layer) {
    if (!layer->stream || !sp_box_size(layer->area)) return false;
    uint64_t columns = sp_region_columns(layer->area);
    for (int row = layer->area.top; row < layer->area.bottom; row++) {
        uint64_t held = sp_regions_in_row(layer->held, row);
        uint64_t coded = (layer->stream->with_delta.rows[row] & held) |
                         (layer->stream->with_key.rows[row] & ~held);
        if (columns & ~coded) return false;
    }
    return true;
}

bool sp_coded_frame_covers(const sp_coded_frame *frame, const sp_selection *wanted,
                           const sp_selection *held) {
    part parts[MAX_PARTS];
    bool covered = frame->rates[wanted->rate].levels >> wanted->level & 1;
    for (int i = 0, count = list_parts(frame, wanted, held, parts); i < count; i++)
        covered = covered && is_covered(&parts[i]);
    return covered;
}

size_t sp_coded_frame_measure(const sp_coded_frame *frame, const sp_selection *wanted,
                              const sp_selection *held) {
    part parts[MAX_PARTS];
    size_t size = HEAD_BYTES + (size_t)TEAM_BYTES * sp_focus_count(&frame->shared, wanted->focus);
    for (int i = 0, count = list_parts(frame, wanted, held, parts); i < count; i++)
        for (int row = parts[i].area.top; row < parts[i].area.bottom; row++)
            for (int column = parts[i].area.left; column < parts[i].area.right; column++)
                size += region_of(&parts[i], column, row)->size;
    return size;
}

bool sp_coded_frame_repeats(const sp_coded_frame *frame, const sp_selection *held) {
    if (!frame->rates[held->rate].still) return false;
    part parts[MAX_PARTS];
    for (int i = 0, count = list_parts(frame, held, held, parts); i < count; i++)
        for (int row = parts[i].area.top; row < parts[i].area.bottom; row++)
            for (int column = parts[i].area.left; column < parts[i].area.right; column++)
                if (region_of(&parts[i], column, row)->kind != SP_REGION_SAME) return false;
    return true;
}

static sp_layer gather(const part *layer, sp_coded_region *regions) {
    sp_coded_region *next = regions;
    for (int row = layer->area.top; row < layer->area.bottom; row++)
        for (int column = layer->area.left; column < layer->area.right; column++)
            *next++ = *region_of(layer, column, row);
    return (sp_layer){layer->area, regions};
}

/* Gives the frame its picture and checksum. Returns the picture's bytes, for the caller to free, or
 * NULL when memory runs out. */
static uint8_t *add_picture(spate_Frame *frame, const part parts[MAX_PARTS], int count) {
    size_t in_view = (size_t)sp_box_size(parts[0].area);
    sp_coded_region *regions =
        malloc((in_view + (size_t)sp_box_size(parts[1].area)) * sizeof *regions);
    if (!regions) return NULL;
    sp_layer layers[MAX_PARTS] = {gather(&parts[0], regions), gather(&parts[1], regions + in_view)};
    const sp_layer *overview = count == MAX_PARTS ? &layers[1] : NULL;
    size_t size = sp_snapshot_size(&layers[0], overview);
    uint8_t *bytes = malloc(size);
    if (bytes) frame->checksum = sp_snapshot_write(&layers[0], overview, bytes);
    frame->picture = (sp_bytes){bytes, size};
    free(regions);
    return bytes;
}

static bool standings_are_due(const sp_coded_frame *frame, sp_rate rate) {
    int gap = sp_divide_up(frame->rates[rate].frames_per_second, STANDINGS_A_SECOND);
    return frame->rates[rate].still || frame->rates[rate].serial % (uint32_t)gap == 0;
}

sp_packet *sp_coded_frame_join(const sp_coded_frame *frame, const sp_selection *wanted,
                               const sp_selection *held, sp_team_set *named) {
    spate_ServerMessage message; /* too large to zero for each viewer */
    message.which_kind = spate_ServerMessage_frame_tag;
    spate_Frame *out = &message.kind.frame;
    sp_frame_copy(out, &frame->shared);
    out->detail = 1 << wanted->level;
    out->keyframe = !held;
    if (out->has_standings) {
        out->has_standings = !held || standings_are_due(frame, wanted->rate);
        *named = sp_focus_apply(out, wanted->focus);
    }
    part parts[MAX_PARTS] = {0};
    int count = list_parts(frame, wanted, held, parts);
    if (!count) return sp_packet_of(&message);

    for (int team = 0; team < out->teams_count; team++)
        out->teams[team].centre_x = out->teams[team].centre_y = 0;
    uint8_t *picture = add_picture(out, parts, count);
    sp_packet *packet = picture ? sp_packet_of(&message) : NULL;
    free(picture);
    return packet;
}
