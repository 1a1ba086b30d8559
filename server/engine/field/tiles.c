#include "server/engine/field/tiles.h"

#include <string.h>

void sp_tiles_widen(sp_tiles tiles, const uint64_t *set, uint64_t *wider) {
    memset(wider, 0, (size_t)tiles.words * sizeof *wider);
    SP_EACH_STRETCH(stretch, tiles, set) {
        for (int shift = -tiles.columns; shift <= tiles.columns; shift += tiles.columns) {
            int end = sp_min(stretch.end + shift + 1, tiles.columns * tiles.rows);
            for (int tile = sp_max(stretch.first + shift - 1, 0); tile < end; tile++)
                sp_tile_add(wider, tile);
        }
    }
}
