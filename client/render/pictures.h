/* A frame's pictures, as the scene keeps them. */
#pragma once

#include "common/snapshot/picture.h"

/* Starts zeroed. Either picture may be without blocks. */
typedef struct {
    sp_picture fine;     /* it holds in its area */
    sp_picture overview; /* it holds everywhere else */
} sp_pictures;

/* Copies the two, either of which may be NULL, and reuses the memory that `to` has. Returns false,
 * and leaves no picture, if one is not of this map or memory runs out. */
bool sp_pictures_copy(sp_pictures *to, int map_width, int map_height, const sp_picture *fine,
                      const sp_picture *overview);
void sp_pictures_destroy(sp_pictures *pictures);

/* The block that holds a cell, or 0 if the cell is off the map or there is no picture. */
uint16_t sp_pictures_block(const sp_pictures *pictures, int x, int y);

/* The one to look at for all of the map. */
static inline const sp_picture *sp_pictures_whole(const sp_pictures *pictures) {
    return pictures->overview.blocks ? &pictures->overview : &pictures->fine;
}
