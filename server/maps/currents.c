#include "server/maps/currents.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CURRENTS = 64, MAX_POINTS = 64, MAX_STREAM_WIDTH = 256 };

typedef struct {
    uint8_t *cells;
    int width, height;
} sheet;

static bool read_box(sheet on, sp_json at, sp_error *error) {
    /* In the order of directions. */
    static const char *const NAMES[] = {"east",       "south-east", "south",
                                        "south-west", "west",       "north-west",
                                        "north",      "north-east", NULL};
    int x;
    int y;
    int width;
    int height;
    int direction;
    if (!sp_json_whole(sp_json_member(at, "x"), 0, on.width - 1, &x, error) ||
        !sp_json_whole(sp_json_member(at, "y"), 0, on.height - 1, &y, error) ||
        !sp_json_whole(sp_json_member(at, "width"), 1, on.width - x, &width, error) ||
        !sp_json_whole(sp_json_member(at, "height"), 1, on.height - y, &height, error) ||
        !sp_json_choice(sp_json_member(at, "direction"), "direction", NAMES, &direction, error))
        return false;
    for (int row = y; row < y + height; row++)
        memset(on.cells + row * on.width + x, direction + 1, (size_t)width);
    return true;
}

/* A straight piece of a stream. It ends square, and starts round if it turns from another. */
static void paint_leg(sheet on, sp_point from, sp_point to, int width, bool turns) {
    int64_t dx = to.x - from.x;
    int64_t dy = to.y - from.y;
    int64_t square = dx * dx + dy * dy;
    int direction = (sp_heading)(sp_heading_of((int)dx, (int)dy) + 16) / 32;
    sp_box box =
        sp_box_overlap((sp_box){0, 0, on.width, on.height},
                       (sp_box){sp_min(from.x, to.x) - width, sp_min(from.y, to.y) - width,
                                sp_max(from.x, to.x) + width, sp_max(from.y, to.y) + width});
    for (int y = box.top; y < box.bottom; y++) {
        int down = y - from.y;
        int left = box.left;
        int right = box.right;
        if (dy) { /* only the part of the row that is near the line */
            int middle = from.x + (int)(down * dx / dy);
            int reach = 1 + width + (int)llabs(width * dx / dy);
            left = sp_max(left, middle - reach);
            right = sp_min(right, middle + reach);
        }
        for (int x = left; x < right; x++) {
            int across = x - from.x;
            int64_t along = across * dx + down * dy;
            int64_t aside = across * dy - down * dx;
            if (along < 0 ? turns && 4 * (across * across + down * down) <= width * width
                          : along <= square && 4 * aside * aside <= width * width * square)
                on.cells[y * on.width + x] = (uint8_t)(direction + 1);
        }
    }
}

static bool read_stream(sheet on, sp_json at, sp_error *error) {
    static const char *const BOX_KEYS[] = {"x", "y", "height", "direction"};
    for (int i = 0; i < SP_COUNT(BOX_KEYS); i++)
        if (sp_json_member(at, BOX_KEYS[i]).value)
            return sp_json_fail(sp_json_key(at, BOX_KEYS[i]), error,
                                "a current flows along its \"path\", so it has no \"%s\". Take one "
                                "of them out.",
                                BOX_KEYS[i]);
    sp_json path = sp_json_member(at, "path");
    int width;
    if (!sp_json_list(path, 2, MAX_POINTS, error) ||
        !sp_json_whole(sp_json_member(at, "width"), 1, MAX_STREAM_WIDTH, &width, error))
        return false;
    sp_point from = {0};
    for (size_t i = 0; i < json_array_size(path.value); i++) {
        sp_json point = sp_json_item(path, i);
        sp_point to;
        if (!sp_json_list(point, 2, 2, error) ||
            !sp_json_whole(sp_json_item(point, 0), 0, on.width - 1, &to.x, error) ||
            !sp_json_whole(sp_json_item(point, 1), 0, on.height - 1, &to.y, error))
            return false;
        if (i && to.x == from.x && to.y == from.y)
            return sp_json_fail(point, error,
                                "this point is the same as the one before. Take it out.");
        if (i) paint_leg(on, from, to, width, i > 1);
        from = to;
    }
    return true;
}

bool sp_map_read_currents(sp_map *map, int width, int height, sp_json at, sp_error *error) {
    static const char *const KEYS[] = {"x", "y", "width", "height", "direction", "path", NULL};
    if (!at.value) return true;
    if (!sp_json_list(at, 0, MAX_CURRENTS, error)) return false;
    for (size_t i = 0; i < json_array_size(at.value); i++) {
        if (!map->currents) map->currents = calloc((size_t)width, (size_t)height);
        if (!map->currents) return sp_fail(error, "out of memory.");
        sheet on = {map->currents, width, height};
        sp_json current = sp_json_item(at, i);
        if (!sp_json_object(current, KEYS, error) ||
            !(sp_json_member(current, "path").value ? read_stream : read_box)(on, current, error))
            return false;
    }
    return true;
}
