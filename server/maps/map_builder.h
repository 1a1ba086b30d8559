/* Collects a map while its files are read. Each reader adds what its files say, in the picture's
 * own pixels. Then `sp_map_finalize` scales it all and makes the map. */
#pragma once

#include "common/json/json.h"
#include "server/maps/load.h"

typedef struct {
    sp_named_map *named;    /* readers fill in its rules, starts, ground and look */
    sp_map_options options; /* the caller's; its JSON file adds to them */
    sp_map_report report;
    sp_image picture;
    bool starts_are_approximate; /* so one that lies on a wall is moved with no note */
    bool is_upload;              /* so errors suggest no option */

    /* From a Liquid War 6 map; otherwise zero. */
    int max_picture_cells; /* unless it is given a scale, a larger picture is shrunk... */
    int shrunk_cells;      /* ...to about this size */
    int army_share;        /* of the floor, in ten-thousandths */
    int speed;             /* in percent of the game's usual; 0 if it does not say */
    uint8_t *lower_floor;  /* 1 where any stacked layer is light */
} sp_map_builder;

SP_PRINTF(2, 3) void sp_map_builder_note(sp_map_builder *builder, const char *format, ...);

/* Takes the first line that is not blank. */
void sp_map_builder_set_title(sp_map_builder *builder, const char *text);

/* Reads #RRGGBB or #RGB, with or without the #, as a colour of `sp_look`. Otherwise it is 0. */
uint32_t sp_map_colour_of(const char *text);

/* Takes the texture at its own size, or averaged down to the largest allowed, and destroys it. */
bool sp_map_builder_take_texture(sp_map_builder *builder, sp_image *texture, sp_error *error);

/* Reads a picture that only adds to the map. If that fails, it leaves a note. */
bool sp_map_builder_read_extra(sp_map_builder *builder, const char *path, sp_image *image);

bool sp_map_finalize(sp_map_builder *builder, sp_error *error);

/* The readers. `path` is the picture's; for JSON it is the JSON file's, or NULL if it has none. */
bool sp_map_builder_read_liquid_war_5(sp_map_builder *builder, const char *path, sp_error *error);
bool sp_map_builder_read_liquid_war_6(sp_map_builder *builder, const char *path, sp_error *error);
bool sp_map_builder_read_json(sp_map_builder *builder, sp_json root, const char *path,
                              sp_error *error);
