/* A Liquid War 6 map is a folder: map.png, more pictures of any size that are stretched over it,
 * and XML files. */
#include "common/text/text.h"
#include "server/maps/liquid_war_6_settings.h"

#include <stdlib.h>

typedef struct {
    sp_map_builder *builder;
    sp_path folder;
} reader;

static const char *const STACKED_LAYERS[] = {"layer2.png", "layer3.png", "layer4.png", "layer5.png",
                                             "layer6.png", "layer7.png", NULL};

/* Gives the darkness, from 0 to 255, of a layer at each of the picture's pixels. */
static bool read_layer(const reader *in, const char *name, uint8_t *darkness) {
    const sp_image *picture = &in->builder->picture;
    sp_image layer;
    if (!sp_map_builder_read_extra(in->builder, sp_path_find(in->folder.text, name).text, &layer))
        return false;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            *darkness++ =
                (uint8_t)(255 - sp_image_brightness(&layer, x * layer.width / picture->width,
                                                    y * layer.height / picture->height));
    sp_image_destroy(&layer);
    return true;
}

static bool allocate(uint8_t **plane, size_t cells) {
    if (!*plane) *plane = calloc(cells, 1);
    return *plane;
}

/* In the game a layer is stronger the darker it is. An aura is all or nothing, so a cell takes
 * that of its darkest layer, from a quarter of full strength on. */
static bool read_auras(const reader *in, uint8_t *darkness, size_t cells) {
    static const char *const LAYERS[] = {[SP_AURA_SLOW] = "glue.png",
                                         [SP_AURA_HASTE] = "boost.png",
                                         [SP_AURA_HEAL] = "medicine.png",
                                         [SP_AURA_HURT] = "danger.png"};
    sp_map *map = &in->builder->named->map;
    uint8_t *strengths = NULL;
    bool ready = true;
    for (int aura = SP_AURA_SLOW; ready && aura < SP_COUNT(LAYERS); aura++) {
        if (!read_layer(in, LAYERS[aura], darkness)) continue;
        ready = allocate(&map->auras, cells) && allocate(&strengths, cells);
        for (size_t cell = 0; ready && cell < cells; cell++) {
            if (darkness[cell] < 64 || darkness[cell] <= strengths[cell]) continue;
            strengths[cell] = darkness[cell];
            map->auras[cell] = (uint8_t)aura;
        }
    }
    free(strengths);
    return ready;
}

/* Two layers make a diagonal, or cancel if they are opposite. */
static bool read_currents(const reader *in, uint8_t *darkness, size_t cells) {
    static const char *const LAYERS[] = {"one-way-east.png", "one-way-south.png",
                                         "one-way-west.png", "one-way-north.png"};
    sp_map *map = &in->builder->named->map;
    for (int i = 0; i < SP_COUNT(LAYERS); i++) {
        if (!read_layer(in, LAYERS[i], darkness)) continue;
        if (!allocate(&map->currents, cells)) return false;
        for (size_t cell = 0; cell < cells; cell++)
            map->currents[cell] |= (uint8_t)((darkness[cell] >= 128) << i);
    }
    uint8_t of_layers[1 << SP_COUNT(LAYERS)] = {0};
    for (int set = 0; set < SP_COUNT(of_layers); set++)
        for (int d = 0; d < SP_DIRECTIONS; d++)
            if (SP_DX[d] == (set & 1) - (set >> 2 & 1) && SP_DY[d] == (set >> 1 & 1) - (set >> 3))
                of_layers[set] = (uint8_t)(d + 1);
    for (size_t cell = 0; map->currents && cell < cells; cell++)
        map->currents[cell] = of_layers[map->currents[cell]];
    return true;
}

static bool read_lower_floor(const reader *in, uint8_t *darkness, size_t cells) {
    for (const char *const *name = STACKED_LAYERS; *name; name++) {
        if (!read_layer(in, *name, darkness)) continue;
        if (!allocate(&in->builder->lower_floor, cells)) return false;
        for (size_t cell = 0; cell < cells; cell++)
            in->builder->lower_floor[cell] |= darkness[cell] < 128;
    }
    return true;
}

static bool read_layers(const reader *in, sp_error *error) {
    size_t cells = (size_t)in->builder->picture.width * in->builder->picture.height;
    uint8_t *darkness = calloc(cells, 1);
    bool ready = darkness && read_auras(in, darkness, cells) &&
                 read_currents(in, darkness, cells) && read_lower_floor(in, darkness, cells);
    free(darkness);
    return ready || sp_fail(error, "out of memory.");
}

static void note_ignored(const reader *in, const char *what, const char *const *files) {
    char found[128] = "";
    for (; *files; files++)
        if (sp_path_find(in->folder.text, *files).text[0])
            sp_text_append(found, sizeof found, "%s%s", *found ? ", " : "", *files);
    if (*found) sp_map_builder_note(in->builder, "ignored %s (%s).", what, found);
}

bool sp_map_builder_read_liquid_war_6(sp_map_builder *builder, const char *path, sp_error *error) {
    reader in = {.builder = builder, .folder = sp_path_folder(path)};
    builder->report.origin = "Liquid War 6";
    sp_map_builder_read_liquid_war_6_settings(builder, in.folder.text);
    note_ignored(&in, "stacked layers", STACKED_LAYERS);
    note_ignored(&in, "the texture's transparency",
                 (const char *[]){"texture-alpha.jpeg", "texture-alpha.jpg", NULL});
    note_ignored(&in, "the map's own cursor",
                 (const char *[]){"cursor.png", "cursor-color.png", NULL});
    note_ignored(&in, "the choice of teams and bots", (const char *[]){"teams.xml", NULL});
    if (!read_layers(&in, error)) return false;
    sp_path texture_path = sp_path_find_picture(in.folder.text, "texture", "");
    sp_image texture;
    return !sp_map_builder_read_extra(builder, texture_path.text, &texture) ||
           sp_map_builder_take_texture(builder, &texture, error);
}
