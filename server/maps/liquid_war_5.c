/* A Liquid War 5 map is a picture, with its title in a .txt file of the same name. Its texture has
 * that name too, in a folder called maptex or texture beside the map's folder. */
#include "common/os/file.h"
#include "server/maps/map_builder.h"

#include <stdlib.h>
#include <string.h>

static bool read_title(sp_map_builder *builder, const char *path, sp_error *error) {
    sp_inputs_add(builder->options.inputs, path);
    char *text = sp_file_read_text(path, error);
    if (!text) {
        sp_error_locate(error, path);
        return false;
    }
    sp_map_builder_set_title(builder, text);
    free(text);
    return true;
}

static sp_path find_texture(const char *folder, const char *picture) {
    static const char *const FOLDERS[] = {"maptex", "texture"};
    sp_path parent = sp_path_join(folder, "..");
    sp_path found = {""};
    for (int i = 0; i < 2 * SP_COUNT(FOLDERS) && !found.text[0]; i++)
        found = sp_path_find_picture(sp_path_find(parent.text, FOLDERS[i / 2]).text, picture,
                                     i % 2 ? ".orig" : ""); /* as in the game's sources */
    return sp_path_is_same(found.text, picture) ? (sp_path){""} : found;
}

/* The corner of the smallest box that holds all dark pixels. The game crops a map to that box. */
static sp_point corner_of_walls(const sp_image *picture) {
    sp_point corner = {picture->width, picture->height};
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < corner.x; x++)
            if (sp_image_brightness(picture, x, y) < 128)
                corner = (sp_point){x, sp_min(corner.y, y)};
    return corner;
}

/* A texture of another size than the map is repeated from the corner of its walls. */
static bool tile(sp_image *texture, const sp_image *picture, sp_error *error) {
    if (texture->width == picture->width && texture->height == picture->height) return true;
    sp_image piece = *texture;
    bool made = sp_image_create(texture, picture->width, picture->height, error);
    sp_point corner = corner_of_walls(picture);
    sp_point shift = {piece.width - corner.x % piece.width, piece.height - corner.y % piece.height};
    for (int y = 0; made && y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            memcpy(
                sp_image_pixel(texture, x, y),
                sp_image_pixel(&piece, (x + shift.x) % piece.width, (y + shift.y) % piece.height),
                3);
    sp_image_destroy(&piece);
    return made;
}

bool sp_map_builder_read_liquid_war_5(sp_map_builder *builder, const char *path, sp_error *error) {
    sp_path folder = sp_path_folder(path);
    sp_path title_path =
        sp_path_find_any(folder.text, sp_path_stem(path).text, (const char *[]){".txt", NULL});
    sp_path texture_path = find_texture(folder.text, path);
    if (title_path.text[0] || texture_path.text[0]) builder->report.origin = "Liquid War 5";
    if (title_path.text[0] && !read_title(builder, title_path.text, error)) return false;
    sp_image texture;
    if (!sp_map_builder_read_extra(builder, texture_path.text, &texture)) return true;
    return tile(&texture, &builder->picture, error) &&
           sp_map_builder_take_texture(builder, &texture, error);
}
