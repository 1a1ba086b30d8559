#include "server/effects/reader.h"

enum { FILE_VERSION = 1 };

#define LAYER_KEYS                                                                                \
    "source", "initializers", "modifiers", "forces", "colliders", "deathzone", "blend", "sprite", \
        "stretch", "perspective", "soft", "comment"
static const char *const ONE_LAYER_FILE[] = {LAYER_KEYS, "layers", "version", NULL};
static const char *const LAYERED_FILE[] = {"layers", "version", "comment", NULL};
static const char *const LAYER[] = {LAYER_KEYS, NULL};
static const char *const SOURCE[] = {"duration", "delay", "npart", "counter",  "color", "size",
                                     "offset",   "zone",  "fit",   "attached", NULL};

static const char *const COUNTERS[] = {
    [SP_COUNTER_SHOT] = "shot", [SP_COUNTER_STEADY] = "steady", NULL};
static const char *const BLENDS[] = {[SP_BLEND_NORMAL] = "normal",
                                     [SP_BLEND_ADDITIVE] = "additive",
                                     [SP_BLEND_MULTIPLY] = "multiply",
                                     NULL};
static const char *const FITS[] = {"zone", "npart", "size", NULL}; /* in the order of their bits */

/* A null says as much as leaving the key out. */
static sp_json member(sp_json object, const char *key) {
    sp_json found = sp_json_member(object, key);
    if (json_is_null(found.value)) found.value = NULL;
    return found;
}

static float read_amount(sp_effect_reader *reader, sp_json at, float default_value) {
    double number = default_value;
    if (at.value)
        sp_effect_try(reader, sp_json_number(at, 0, SP_EFFECT_MAX_NUMBER, &number, reader->error));
    return (float)number;
}

static bool read_flag(sp_effect_reader *reader, sp_json at) {
    bool flag = false;
    return at.value && sp_effect_check(reader, sp_json_flag(at, &flag, reader->error)) && flag;
}

/* `index` is the default. */
static int read_choice(sp_effect_reader *reader, sp_json at, const char *const *names, int index) {
    if (at.value) sp_effect_try(reader, sp_json_choice(at, at.name, names, &index, reader->error));
    return index;
}

static void read_source(sp_effect_reader *reader, sp_json at, sp_effect_layer *layer) {
    if (!sp_effect_check(reader, sp_json_object(at, SOURCE, reader->error))) return;
    sp_effect_source *source = &layer->source;
    *source = (sp_effect_source){.colour = {1, 1, 1}, .size = {1, 1}};
    source->duration = read_amount(reader, member(at, "duration"), 0);
    source->delay = read_amount(reader, member(at, "delay"), 0);
    source->npart = read_amount(reader, member(at, "npart"), 100);
    source->counter = read_choice(reader, member(at, "counter"), COUNTERS, SP_COUNTER_SHOT);
    layer->attached = read_flag(reader, member(at, "attached"));

    sp_effect_values values =
        sp_values_open(reader, member(at, "color"), "[hue, saturation, value]");
    if (values.list.value) source->colour = sp_values_colour(&values);
    sp_values_close(&values);
    values = sp_values_open(reader, member(at, "size"), "[min, max]");
    if (values.list.value) source->size = sp_values_range(&values, 0);
    sp_values_close(&values);
    values = sp_values_open(reader, member(at, "offset"), "[x, y, z]");
    if (values.list.value) source->offset = sp_values_xyz(&values);
    sp_values_close(&values);
    values = sp_values_open(reader, member(at, "fit"),
                            "up to three of \"zone\", \"npart\" and \"size\"");
    for (int i = 0; i < 3 && sp_values_left(&values); i++)
        layer->fit |= 1 << sp_values_choice(&values, "thing to fit", FITS);
    sp_values_close(&values);

    sp_json zone = member(at, "zone");
    if (!zone.value)
        sp_effect_refuse(
            reader, at,
            "the source has no zone. Add one, such as \"zone\": {\"PointZone\": [\"target\"]}.");
    sp_effect_read_zone(reader, zone, &layer->zone);
}

static void read_layer(sp_effect_reader *reader, sp_json at, const char *const *keys) {
    if (!sp_effect_check(reader, sp_json_object(at, keys, reader->error))) return;
    sp_effect_layer *layer = &reader->effect->layers[reader->effect->layer_count++];
    read_source(reader, member(at, "source"), layer);
    sp_effect_read_initializers(reader, member(at, "initializers"), &layer->spawn);
    sp_effect_read_modifiers(reader, member(at, "modifiers"), layer);
    sp_effect_read_forces(reader, member(at, "forces"), layer);
    sp_effect_read_colliders(reader, member(at, "colliders"), layer);
    sp_json death_zone = member(at, "deathzone");
    if (death_zone.value) sp_effect_read_zone(reader, death_zone, &layer->death_zone);
    sp_json sprite = member(at, "sprite");
    layer->appearance.shape = SP_SHAPE_GLOW;
    if (sprite.value)
        sp_effect_try(reader, sp_effect_read_sprite(reader, sprite, &layer->appearance));
    layer->appearance.blend = read_choice(reader, member(at, "blend"), BLENDS, SP_BLEND_ADDITIVE);
    layer->appearance.stretch = read_amount(reader, member(at, "stretch"), 0);
    layer->appearance.perspective = read_amount(reader, member(at, "perspective"), 0);
    layer->appearance.soft = read_flag(reader, member(at, "soft"));
}

void sp_effect_read_layers(sp_effect_reader *reader, sp_json root) {
    sp_json version = member(root, "version");
    if (read_amount(reader, version, FILE_VERSION) != FILE_VERSION)
        sp_effect_refuse(reader, version, "this release reads effect files of version %d only.",
                         FILE_VERSION);
    sp_json layers = member(root, "layers");
    if (!layers.value) {
        read_layer(reader, root, ONE_LAYER_FILE);
        return;
    }
    if (!sp_effect_check(reader, sp_json_object(root, LAYERED_FILE, reader->error) &&
                                     sp_json_list(layers, 0, SP_EFFECT_MAX_LAYERS, reader->error)))
        return;
    for (size_t i = 0; i < json_array_size(layers.value); i++)
        read_layer(reader, sp_json_item(layers, i), LAYER);
}
