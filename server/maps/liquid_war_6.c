/* A Liquid War 6 map is a folder: map.png, more pictures of any size that are stretched over it,
 * and XML files whose elements each have a key and a value. */
#include "common/os/file.h"
#include "common/text/text.h"
#include "server/maps/map_builder.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The game's teams in its order, and where each starts unless the map says, in percent. */
static const struct {
    const char *colour;
    sp_point start;
} TEAMS[] = {{"red", {10, 10}},    {"green", {90, 90}},     {"blue", {90, 10}},
             {"yellow", {10, 90}}, {"cyan", {35, 10}},      {"magenta", {65, 90}},
             {"orange", {65, 10}}, {"lightblue", {35, 90}}, {"purple", {90, 50}},
             {"pink", {10, 50}}};

enum { RANDOM_STARTS = 2 }; /* a start-position-mode */

typedef struct {
    sp_map_builder *builder;
    sp_path folder;
    sp_point starts[SP_COUNT(TEAMS)];
    bool has_starts, random_starts, wraps_x, wraps_y;
    int other_rules;
    char first_other_rule[48];
} reader;

static const char *attribute(const char **attributes, const char *name) {
    while (*attributes && strcasecmp(*attributes, name) != 0)
        attributes += 2;
    return *attributes ? attributes[1] : "";
}

static void on_metadata(void *context, const char *element, const char **attributes) {
    (void)element;
    const reader *in = context;
    if (sp_name_distance(attribute(attributes, "key"), "title") == 0)
        sp_map_builder_set_title(in->builder, attribute(attributes, "value"));
}

static bool take_start(reader *in, const char *key, int64_t percent) {
    for (int i = 0; i < 2 * SP_COUNT(TEAMS); i++) {
        char name[32];
        snprintf(name, sizeof name, "start-%s-%c", TEAMS[i / 2].colour, i % 2 ? 'y' : 'x');
        if (sp_name_distance(key, name) != 0) continue;
        int *place = i % 2 ? &in->starts[i / 2].y : &in->starts[i / 2].x;
        *place = percent > 100 ? 100 : (int)(percent < 0 ? 0 : percent);
        in->has_starts = true;
        return true;
    }
    return false;
}

static bool take_rule(reader *in, const char *key, int64_t value) {
    if (sp_name_distance(key, "x-polarity") == 0)
        in->wraps_x = value;
    else if (sp_name_distance(key, "y-polarity") == 0)
        in->wraps_y = value;
    else if (sp_name_distance(key, "start-position-mode") == 0)
        in->random_starts = value == RANDOM_STARTS;
    else
        return take_start(in, key, value);
    return true;
}

static void on_rule(void *context, const char *element, const char **attributes) {
    (void)element;
    reader *in = context;
    const char *key = attribute(attributes, "key");
    int64_t value;
    bool is_number =
        sp_text_number(attribute(attributes, "value"), 0, &value, NULL) == SP_NUMBER_READ;
    if (!*key || (is_number && take_rule(in, key, value))) return;
    if (!in->other_rules++) sp_text_copy(in->first_other_rule, sizeof in->first_other_rule, key);
}

/* What comes before a fault is kept. */
static void read_xml(reader *in, const char *name, XML_StartElementHandler on_element) {
    sp_path path = sp_path_find(in->folder.text, name);
    if (!path.text[0]) return;
    sp_inputs_add(in->builder->options.inputs, path.text);
    sp_error error = {"out of memory."};
    size_t size;
    uint8_t *bytes = sp_file_read(path.text, SP_MAX_TEXT_FILE_BYTES, &size, &error);
    XML_Parser parser = bytes ? XML_ParserCreate(NULL) : NULL;
    if (parser) {
        XML_SetUserData(parser, in);
        XML_SetStartElementHandler(parser, on_element);
        if (XML_Parse(parser, (const char *)bytes, (int)size, true) != XML_STATUS_OK)
            sp_map_builder_note(in->builder, "ignored %s from line %lu on: %s.", name,
                                XML_GetCurrentLineNumber(parser),
                                XML_ErrorString(XML_GetErrorCode(parser)));
        XML_ParserFree(parser);
    } else {
        sp_map_builder_note(in->builder, "ignored %s: %s", name, error.text);
    }
    free(bytes);
}

static void read_rules(reader *in) {
    sp_map_builder *builder = in->builder;
    for (int team = 0; team < SP_COUNT(TEAMS); team++)
        in->starts[team] = TEAMS[team].start;
    read_xml(in, "rules.xml", on_rule);
    if (in->has_starts && !in->random_starts) {
        sp_map *map = &builder->named->map;
        map->start_count = SP_COUNT(TEAMS);
        for (int team = 0; team < SP_COUNT(TEAMS); team++)
            map->starts[team] =
                (sp_point){in->starts[team].x * (builder->picture.width - 1) / 100,
                           in->starts[team].y * (builder->picture.height - 1) / 100};
        builder->starts_are_approximate = true;
    }
    if (in->wraps_x || in->wraps_y)
        sp_map_builder_note(builder, "ignored wraparound (%s%s%s): the edges are walls.",
                            in->wraps_x ? "x-polarity" : "", in->wraps_x && in->wraps_y ? ", " : "",
                            in->wraps_y ? "y-polarity" : "");
    if (in->random_starts)
        sp_map_builder_note(builder, "ignored random starts: fair ones are chosen.");
    if (in->other_rules)
        sp_map_builder_note(builder, "ignored %d other rule%s in rules.xml, such as %s.",
                            in->other_rules, in->other_rules == 1 ? "" : "s", in->first_other_rule);
}

/* In the game a layer is stronger the darker it is. An aura is all or nothing, so a cell takes
 * that of its darkest layer, from a quarter of full strength on. */
static void lay(const sp_image *layer, sp_aura aura, const sp_image *picture, uint8_t *auras,
                uint8_t *strengths) {
    for (int y = 0, cell = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++, cell++) {
            int strength = 255 - sp_image_brightness(layer, x * layer->width / picture->width,
                                                     y * layer->height / picture->height);
            if (strength < 64 || strength <= strengths[cell]) continue;
            strengths[cell] = (uint8_t)strength;
            auras[cell] = aura;
        }
    }
}

static bool read_layers(const reader *in, sp_error *error) {
    static const char *const LAYERS[] = {[SP_AURA_SLOW] = "glue.png",
                                         [SP_AURA_HASTE] = "boost.png",
                                         [SP_AURA_HEAL] = "medicine.png",
                                         [SP_AURA_HURT] = "danger.png"};
    const sp_image *picture = &in->builder->picture;
    size_t cells = (size_t)picture->width * picture->height;
    sp_map *map = &in->builder->named->map;
    uint8_t *strengths = calloc(cells, 1);
    bool ready = strengths;
    for (int aura = SP_AURA_SLOW; ready && aura < SP_COUNT(LAYERS); aura++) {
        sp_image layer;
        if (!sp_map_builder_read_extra(in->builder,
                                       sp_path_find(in->folder.text, LAYERS[aura]).text, &layer))
            continue;
        if (!map->auras) map->auras = calloc(cells, 1);
        ready = map->auras;
        if (ready) lay(&layer, aura, picture, map->auras, strengths);
        sp_image_destroy(&layer);
    }
    free(strengths);
    return ready || sp_fail(error, "out of memory.");
}

static void note_ignored_files(const reader *in) {
    static const struct {
        const char *what, *files[7];
    } FEATURES[] = {
        {"stacked layers",
         {"layer2.png", "layer3.png", "layer4.png", "layer5.png", "layer6.png", "layer7.png"}},
        {"one-way ground",
         {"one-way-north.png", "one-way-east.png", "one-way-south.png", "one-way-west.png"}},
        {"the texture's transparency", {"texture-alpha.jpeg", "texture-alpha.jpg"}},
        {"the map's own cursor", {"cursor.png", "cursor-color.png"}},
        {"hints for resizing and speed", {"hints.xml"}},
        {"colours and music", {"style.xml"}},
        {"the choice of teams and bots", {"teams.xml"}}};
    for (int i = 0; i < SP_COUNT(FEATURES); i++) {
        char found[128] = "";
        for (const char *const *file = FEATURES[i].files; *file; file++)
            if (sp_path_find(in->folder.text, *file).text[0])
                sp_text_append(found, sizeof found, "%s%s", *found ? ", " : "", *file);
        if (*found) sp_map_builder_note(in->builder, "ignored %s (%s).", FEATURES[i].what, found);
    }
}

bool sp_map_builder_read_liquid_war_6(sp_map_builder *builder, const char *path, sp_error *error) {
    reader in = {.builder = builder, .folder = sp_path_folder(path)};
    builder->report.origin = "Liquid War 6";
    read_xml(&in, "metadata.xml", on_metadata);
    read_rules(&in);
    note_ignored_files(&in);
    if (!read_layers(&in, error)) return false;
    sp_path texture_path = sp_path_find_picture(in.folder.text, "texture", "");
    sp_image texture;
    return !sp_map_builder_read_extra(builder, texture_path.text, &texture) ||
           sp_map_builder_take_texture(builder, &texture, error);
}
