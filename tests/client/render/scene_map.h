#pragma once

#include "client/render/scene.h"
#include "common/snapshot/walls.h"
#include "tests/support/test.h"

/* Gives a scene a map as a server would. `floor` has 1 for floor and 0 for wall. */
static inline bool set_scene_map(sp_scene *scene, int width, int height, const uint8_t *floor) {
    size_t cells = (size_t)width * height;
    uint8_t *walls = malloc(sp_walls_encode(floor, cells, NULL));
    require(walls);
    bool read =
        sp_scene_read_map(scene, width, height, walls, sp_walls_encode(floor, cells, walls));
    free(walls);
    return read;
}
