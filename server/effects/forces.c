#include "server/effects/reader.h"

enum { DIRECTIONAL, GRAVITY, WIND, POINT };

static const sp_effect_term FORCES[] = {[DIRECTIONAL] = {"directional", "[x, y, z]"},
                                        [GRAVITY] = {"gravity", "[x, y, z]"},
                                        [WIND] = {"wind", "[x, y, z, gust, period]"},
                                        [POINT] = {"point", "[position, strength, swirl]"},
                                        {0}};

void sp_effect_read_forces(sp_effect_reader *reader, sp_json list, sp_effect_layer *layer) {
    layer->force_count = sp_effect_entries(reader, list, SP_EFFECT_MAX_FORCES);
    for (int i = 0; i < layer->force_count; i++) {
        sp_effect_values values;
        int which =
            sp_values_open_term(&values, reader, sp_json_item(list, (size_t)i), "force", FORCES);
        sp_effect_force *force = &layer->forces[i];
        *force = (sp_effect_force){.kind = which == POINT ? SP_FORCE_POINT : SP_FORCE_DIRECTIONAL,
                                   .period = 4};
        if (which == POINT) {
            force->point = sp_values_position(&values);
            force->strength = sp_values_number(&values);
            if (sp_values_left(&values)) force->swirl = sp_values_number(&values);
        } else {
            force->direction = sp_values_xyz(&values);
        }
        if (which == WIND) {
            force->gust = sp_values_number_or(&values, 0, SP_EFFECT_MAX_NUMBER, 0.5F);
            force->period = sp_values_number_or(&values, 0.01, SP_EFFECT_MAX_NUMBER, force->period);
        }
        sp_values_close(&values);
    }
}
