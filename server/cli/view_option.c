#include "server/cli/view_option.h"

#include "common/base/limits.h"
#include "common/text/text.h"
#include "server/cli/cli.h"

#include <string.h>

static bool check_size(const char *text, int width, int height, sp_error *error) {
    return (sp_min(width, height) >= 1 && sp_max(width, height) <= SP_MAX_MAP_SIDE) ||
           sp_fail(error, "--view %.60s: the width and the height must each be from 1 to %s cells.",
                   text, sp_grouped(SP_MAX_MAP_SIDE).text);
}

bool sp_view_option_read_size(const char *text, int *width, int *height, sp_error *error) {
    if (sp_cli_read_size(text, width, height)) return check_size(text, *width, *height, error);
    return sp_fail(error, "--view takes a width and a height, such as 640x360, not \"%.60s\".%s",
                   text,
                   strchr(text, ',') != strrchr(text, ',')
                       ? " It has no place, since it follows a player's cursor."
                       : "");
}

/* Reads the number before the next comma, and moves past that. The number is cut out first, so
 * that 100,200 is not taken for one with its thousands set off. */
static bool read_before_comma(const char **text, int64_t *number) {
    char figure[32];
    size_t size = strcspn(*text, ",");
    if (!(*text)[size] || size >= sizeof figure) return false;
    snprintf(figure, sizeof figure, "%.*s", (int)size, *text);
    *text += size + 1;
    return sp_text_number(figure, 0, number, NULL) == SP_NUMBER_READ;
}

static bool read_size_with_comma(const char *text, int *width, int *height) {
    int64_t across;
    int64_t down;
    if (!read_before_comma(&text, &across) ||
        sp_text_number(text, 0, &down, NULL) != SP_NUMBER_READ || across < 0 || down < 0)
        return false;
    *width = (int)sp_min64(across, INT32_MAX);
    *height = (int)sp_min64(down, INT32_MAX);
    return true;
}

bool sp_view_option_read(const char *text, sp_box *view, sp_error *error) {
    const char *rest = text;
    int64_t x;
    int64_t y;
    int width;
    int height;
    if (!read_before_comma(&rest, &x) || !read_before_comma(&rest, &y) ||
        !(sp_cli_read_size(rest, &width, &height) || read_size_with_comma(rest, &width, &height)))
        return sp_fail(error,
                       "--view takes the top left cell and then the size, such as 100,50,640x360, "
                       "not \"%.60s\".",
                       text);
    if (x < 0 || y < 0 || x >= SP_MAX_MAP_SIDE || y >= SP_MAX_MAP_SIDE)
        return sp_fail(error,
                       "--view %.60s starts off every map. X and Y count cells from the top left "
                       "corner, from 0 to %s.",
                       text, sp_grouped(SP_MAX_MAP_SIDE - 1).text);
    if (!check_size(text, width, height, error)) return false;
    *view = (sp_box){(int)x, (int)y, (int)x + width, (int)y + height};
    return true;
}
