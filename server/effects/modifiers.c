#include "server/effects/reader.h"

#include "common/text/text.h"

#include <math.h>

/* Those up to SLOWDOWN may come more than once, and add up. Those from COLOUR_SHIFT on need age. */
enum {
    ACCELERATE,
    FACTOR,
    THRUST,
    DRIFT,
    SLOWDOWN,
    MOVE,
    RESPAWN,
    AGE,
    COLOUR_SHIFT,
    RESIZE,
    GRADIENT,
    FADE,
    TERMS
};

static const sp_effect_term MODIFIERS[] = {
    [ACCELERATE] = {"accelerate", "[x, y, z]"},
    [FACTOR] = {"acceleratefactor", "[f]"},
    [THRUST] = {"acceleratevelocity", "[f]"},
    [DRIFT] = {"randomdrift", "[x, y, z]"},
    [SLOWDOWN] = {"slowdown", "[share]"},
    [MOVE] = {"move", "[]"},
    [RESPAWN] = {"respawn", "[]"},
    [AGE] = {"age", "[easing]"},
    [COLOUR_SHIFT] = {"colorshift", "[h, s, v, easing]"},
    [RESIZE] = {"resize", "[min, max, easing]"},
    [GRADIENT] = {"gradient", "1 to 32 of [at, h, s, v] or [at, \"own\"]"},
    [FADE] = {"fade", "[in, out, alpha]"},
    {0}};

static void add(float *sum, float more) {
    *sum = fmaxf(fminf(*sum + more, SP_EFFECT_MAX_NUMBER), -SP_EFFECT_MAX_NUMBER);
}

static void add_xyz(sp_xyz *sum, sp_xyz more) {
    add(&sum->x, more.x);
    add(&sum->y, more.y);
    add(&sum->z, more.z);
}

static void read_gradient(sp_effect_values *values, sp_effect_appearance *appearance) {
    float earliest = 0;
    do {
        sp_effect_stop *stop = &appearance->stops[appearance->stop_count++];
        sp_effect_values parts =
            sp_values_open(values->reader, sp_values_take(values), values->form);
        stop->at = sp_values_within(&parts, 0, 1);
        if (stop->at < earliest)
            sp_effect_refuse(values->reader, parts.list,
                             "this stop is earlier than the one before it. List them from 0 to 1.");
        earliest = stop->at;
        const char *word = json_string_value(json_array_get(parts.list.value, 1));
        stop->own = word && sp_name_distance(word, "own") == 0;
        if (stop->own)
            sp_values_take(&parts);
        else
            stop->colour = sp_values_colour(&parts);
        sp_values_close(&parts);
    } while (sp_values_left(values) && appearance->stop_count < SP_EFFECT_MAX_COLOURS);
}

static void read_modifier(sp_effect_values *values, int which, sp_effect_layer *layer) {
    sp_effect_motion *motion = &layer->motion;
    sp_effect_appearance *appearance = &layer->appearance;
    switch (which) {
    case ACCELERATE: add_xyz(&motion->push, sp_values_xyz(values)); break;
    case FACTOR: add(&motion->growth, sp_values_number(values)); break;
    case THRUST: add(&motion->thrust, sp_values_number(values)); break;
    case DRIFT: add_xyz(&motion->drift, sp_values_xyz(values)); break;
    case SLOWDOWN: add(&motion->growth, log1pf(-sp_values_within(values, 0, 1))); break;
    case MOVE: motion->moves = true; break;
    case RESPAWN: motion->respawns = true; break;
    case AGE:
        motion->ages = true;
        appearance->age_easing = sp_values_easing(values);
        break;
    case COLOUR_SHIFT:
        appearance->shifts = true;
        appearance->shift = sp_values_colour(values);
        appearance->shift_easing = sp_values_easing(values);
        break;
    case RESIZE:
        appearance->resizes = true;
        appearance->resize = sp_values_range(values, 0);
        appearance->resize_easing = sp_values_easing(values);
        break;
    case GRADIENT: read_gradient(values, appearance); break;
    default:
        appearance->fade_in = sp_values_within(values, 0, 1);
        appearance->fade_out = sp_values_within(values, 0, 1);
        appearance->alpha = sp_values_number_or(values, 0, 1, 1);
    }
}

void sp_effect_read_modifiers(sp_effect_reader *reader, sp_json list, sp_effect_layer *layer) {
    bool seen[TERMS] = {0};
    sp_json over_age = {0};
    layer->appearance.alpha = 1;
    for (int i = 0, count = sp_effect_entries(reader, list, 32); i < count; i++) {
        sp_effect_values values;
        sp_json entry = sp_json_item(list, (size_t)i);
        int which = sp_values_open_term(&values, reader, entry, "modifier", MODIFIERS);
        if (which > SLOWDOWN && seen[which])
            sp_effect_refuse(reader, entry, "\"%s\" comes twice. Keep one.", values.list.name);
        if (which < 0 || reader->failed) return;
        seen[which] = true;
        read_modifier(&values, which, layer);
        sp_values_close(&values);
        bool alpha_only =
            which == FADE && layer->appearance.fade_in == 0 && layer->appearance.fade_out == 0;
        if (which < COLOUR_SHIFT || alpha_only) continue;
        over_age = entry;
        over_age.name = values.list.name;
    }
    if (over_age.value && !seen[AGE])
        sp_effect_refuse(reader, over_age,
                         "\"%s\" works over a particle's age. Add the modifier {\"age\": []}.",
                         over_age.name);
}
