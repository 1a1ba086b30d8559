/* A scene of a large map, whose armies are squares. It gets frames as a viewer of a part would. */
#pragma once

#include "tests/client/render/scene_map.h"

enum { MAP_WIDTH = 2048, MAP_HEIGHT = 1024, SCREEN_WIDTH = 640, SCREEN_HEIGHT = 360, TEAMS = 2 };
#define FRAME (1.0F / 30)

static const sp_box WALL = {1600, 96, 1904, 304};

typedef struct {
    int x, y, radius; /* in cells, and multiples of 8 */
    int cursor_x, cursor_y;
} army;

typedef struct {
    sp_scene *scene;
    army armies[TEAMS];
    sp_box exact; /* the cells that come at detail 1 */
    uint32_t tick;
} match;

static inline match open_match(int map_width, int map_height) {
    match self = {.scene = sp_scene_create(),
                  .armies = {{600, 400, 40, 600, 400}, {1400, 800, 40, 1400, 800}},
                  .exact = {0, 0, 64, 64}};
    uint8_t *floor = malloc((size_t)map_width * map_height);
    require(self.scene && floor);
    for (int y = 0; y < map_height; y++)
        for (int x = 0; x < map_width; x++)
            floor[y * map_width + x] = !sp_box_contains(WALL, (sp_box){x, y, x + 1, y + 1});
    require(set_scene_map(self.scene, map_width, map_height, floor));
    require(sp_scene_set_viewport(self.scene, SCREEN_WIDTH, SCREEN_HEIGHT));
    free(floor);
    return self;
}

static inline sp_picture picture_of(const match *self, int detail, sp_box cells) {
    sp_picture picture;
    require(sp_picture_create(&picture, MAP_WIDTH, MAP_HEIGHT, detail));
    picture.area = sp_box_coarsen(cells, detail);
    for (int team = 0; team < TEAMS; team++) {
        army a = self->armies[team];
        sp_box square = {a.x - a.radius, a.y - a.radius, a.x + a.radius, a.y + a.radius};
        sp_box blocks = sp_box_overlap(sp_box_coarsen(square, detail), picture.area);
        for (int y = blocks.top; y < blocks.bottom; y++)
            for (int x = blocks.left; x < blocks.right; x++)
                picture.blocks[y * picture.stride + x] = sp_block(team, 4);
    }
    return picture;
}

/* Shows one frame, and lets the time of so many pass. */
static inline void play(match *self, int frames) {
    sp_picture picture = picture_of(self, 1, self->exact);
    sp_picture overview = picture_of(self, 8, (sp_box){0, 0, MAP_WIDTH, MAP_HEIGHT});
    require(sp_scene_show_frame(self->scene, self->tick += 2, &picture, &overview));
    sp_picture_destroy(&picture);
    sp_picture_destroy(&overview);
    for (int team = 0; team < TEAMS; team++)
        sp_scene_set_team(self->scene, team, self->armies[team].cursor_x,
                          self->armies[team].cursor_y, 1000);
    for (int i = 0; i < frames; i++)
        sp_scene_advance(self->scene, FRAME);
}

/* Two armies, of which the camera follows those in `teams`. */
static inline match follow_match(uint32_t teams) {
    match self = open_match(MAP_WIDTH, MAP_HEIGHT);
    sp_scene_follow(self.scene, &(sp_team_set){{teams}});
    play(&self, 1);
    return self;
}

static inline float middle_x(const match *self) {
    return sp_scene_cell_x(self->scene, SCREEN_WIDTH / 2.0F);
}

static inline float middle_y(const match *self) {
    return sp_scene_cell_y(self->scene, SCREEN_HEIGHT / 2.0F);
}
