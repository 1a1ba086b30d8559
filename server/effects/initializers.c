#include "server/effects/reader.h"

enum { LIFETIME, VELOCITY, RADIAL_VELOCITY, LAUNCH, MASS, ROTATION, SPIN, COLOUR_TABLE, TERMS };

static const sp_effect_term INITIALIZERS[] = {
    [LIFETIME] = {"lifetime", "[min, max]"},
    [VELOCITY] = {"velocity", "[zone]"},
    [RADIAL_VELOCITY] = {"radialvelocity", "[outer, inner]"},
    [LAUNCH] = {"launch", "[angle, spread, min speed, max speed, elevation]"},
    [MASS] = {"mass", "[min, max]"},
    [ROTATION] = {"rotation", "[min, max]"},
    [SPIN] = {"spin", "[min, max]"},
    [COLOUR_TABLE] = {"colortable", "1 to 32 of [hue, saturation, value]"},
    {0}};

static void read_initializer(sp_effect_values *values, int which, sp_effect_spawn *spawn) {
    switch (which) {
    case LIFETIME: spawn->lifetime = sp_values_range(values, 0); break;
    case VELOCITY:
        sp_effect_read_zone(values->reader, sp_values_take(values), &spawn->velocity);
        break;
    case RADIAL_VELOCITY:
        spawn->radial_speed = sp_values_range(values, -SP_EFFECT_MAX_NUMBER);
        break;
    case LAUNCH:
        spawn->launch_angle = sp_values_number(values);
        spawn->launch_spread = sp_values_within(values, 0, 360);
        spawn->launch_speed = sp_values_range(values, 0);
        spawn->launch_elevation = sp_values_number_or(values, -90, 90, 0);
        break;
    case MASS: spawn->mass = sp_values_range(values, 0.001); break;
    case ROTATION: spawn->rotation = sp_values_range(values, -SP_EFFECT_MAX_NUMBER); break;
    case SPIN: spawn->spin = sp_values_range(values, -SP_EFFECT_MAX_NUMBER); break;
    default:
        do
            spawn->colours[spawn->colour_count++] = sp_values_colour(values);
        while (sp_values_left(values) && spawn->colour_count < SP_EFFECT_MAX_COLOURS);
    }
}

void sp_effect_read_initializers(sp_effect_reader *reader, sp_json list, sp_effect_spawn *spawn) {
    *spawn = (sp_effect_spawn){.lifetime = {1, 1}, .mass = {1, 1}};
    bool seen[TERMS] = {0};
    for (int i = 0, count = sp_effect_entries(reader, list, 32); i < count; i++) {
        sp_effect_values values;
        sp_json entry = sp_json_item(list, (size_t)i);
        int which = sp_values_open_term(&values, reader, entry, "initializer", INITIALIZERS);
        if (which >= 0 && seen[which])
            sp_effect_refuse(reader, entry, "\"%s\" comes twice. Keep one.", values.list.name);
        if (which < 0 || reader->failed) return;
        seen[which] = true;
        read_initializer(&values, which, spawn);
        sp_values_close(&values);
    }
}
