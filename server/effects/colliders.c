#include "server/effects/reader.h"

static const sp_effect_term COLLIDERS[] = {
    [SP_COLLIDER_WALLS] = {"walls", "[response, damping, height, \"notify\"]"},
    [SP_COLLIDER_BOX] = {"box", "[corner, x, y, response, damping, height, \"notify\"]"},
    [SP_COLLIDER_CIRCLE] = {"circle", "[center, radius, response, damping, height, \"notify\"]"},
    {0}};

static const char *const RESPONSES[] = {
    [SP_HIT_BOUNCE] = "bounce", [SP_HIT_FREEZE] = "freeze", [SP_HIT_KILL] = "kill", NULL};
static const char *const NOTIFY[] = {"notify", NULL};

static void read_collider(sp_effect_values *values, sp_effect_collider *collider) {
    if (collider->kind != SP_COLLIDER_WALLS) collider->origin = sp_values_position(values);
    if (collider->kind == SP_COLLIDER_CIRCLE)
        collider->width = sp_values_within(values, 0, SP_EFFECT_MAX_NUMBER);
    if (collider->kind == SP_COLLIDER_BOX) {
        collider->width = sp_values_number(values);
        collider->depth = sp_values_number(values);
    }
    if (sp_values_left(values))
        collider->response = sp_values_choice(values, "response", RESPONSES);
    if (collider->response == SP_HIT_BOUNCE)
        collider->damping = sp_values_number_or(values, 0, 1, 0);
    collider->height =
        sp_values_number_next(values) ? sp_values_number(values) : SP_EFFECT_MAX_NUMBER;
    if (sp_values_number_next(values))
        sp_effect_refuse(
            values->reader, sp_values_take(values),
            "there is a number too many. Only \"bounce\" has a damping, before the height.");
    collider->notifies = sp_values_left(values) && sp_values_choice(values, "word", NOTIFY) == 0;
    sp_values_close(values);
}

void sp_effect_read_colliders(sp_effect_reader *reader, sp_json list, sp_effect_layer *layer) {
    layer->collider_count = sp_effect_entries(reader, list, SP_EFFECT_MAX_COLLIDERS);
    for (int i = 0; i < layer->collider_count && !reader->failed; i++) {
        sp_effect_values values;
        layer->colliders[i].kind = sp_values_open_term(
            &values, reader, sp_json_item(list, (size_t)i), "collider", COLLIDERS);
        read_collider(&values, &layer->colliders[i]);
    }
}
