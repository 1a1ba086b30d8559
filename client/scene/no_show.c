/* Holds the place of the effects, and shows none. */
#include "client/scene/effects/show.h"

#include <stdlib.h>
#if !__has_include("client/scene/effects/show.c")
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define W __attribute__((weak))
W sp_show *sp_show_create(void) {
    return malloc(1);
}
W void sp_show_destroy(sp_show *show) {
    free(show);
}
W bool sp_show_load(sp_show *show, const uint8_t *bytes, size_t size) {
    return false;
}
W bool sp_show_set_map(sp_show *show, const sp_show_map *map) {
    return true;
}
W void sp_show_set_level(sp_show *show, sp_show_level level) {
}
W void sp_show_set_self(sp_show *show, float x, float y) {
}
W void sp_show_take_frame(sp_show *show, const sp_show_frame *frame) {
}
W void sp_show_take_result(sp_show *show, uint32_t winners) {
}
W void sp_show_advance(sp_show *show, float seconds) {
}
W void sp_show_draw(sp_show *show, const sp_canvas *canvas) {
}
#endif
