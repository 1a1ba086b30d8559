#include "common/effect/set.h"

#include "common/effect/easing.h"

#include <stdlib.h>
#include <string.h>

/* One walk over the fields both writes and reads, so the two cannot drift apart. Writing changes
 * nothing in the set. After a fault, reading leaves zeros. */
typedef struct {
    const uint8_t *input; /* NULL when writing */
    uint8_t *output;
    size_t size, used;
    bool broken;
    int labels, sprites; /* how many there are to refer to */
} stream;

static void pass_bytes(stream *io, void *bytes, size_t size) {
    if (io->input && size > io->size - io->used) io->broken = true;
    if (io->broken) return;
    if (io->input) memcpy(bytes, io->input + io->used, size);
    if (io->output) memcpy(io->output + io->used, bytes, size);
    io->used += size;
}

static uint32_t pass_word(stream *io, uint32_t word, size_t size) {
    uint8_t bytes[4] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16), word >> 24};
    pass_bytes(io, bytes, size);
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* One byte, or two if `max` needs them. */
static void pass_whole(stream *io, int *value, int max) {
    int read = (int)pass_word(io, (uint32_t)*value, max > UINT8_MAX ? 2 : 1);
    if (read > max) io->broken = true;
    if (io->input && !io->broken) *value = read;
}

static bool pass_flag(stream *io, bool *flag) {
    int value = *flag;
    pass_whole(io, &value, 1);
    if (io->input) *flag = value;
    return value;
}

static void pass_within(stream *io, float *value, float min, float max) {
    union {
        float number;
        uint32_t bits;
    } word = {*value};
    word.bits = pass_word(io, word.bits, 4);
    if (!io->input) return;
    if (!(word.number >= min && word.number <= max)) io->broken = true;
    if (!io->broken) *value = word.number;
}

static void pass_number(stream *io, float *value) {
    pass_within(io, value, -SP_EFFECT_MAX_NUMBER, SP_EFFECT_MAX_NUMBER);
}

static void pass_amount(stream *io, float *value) {
    pass_within(io, value, 0, SP_EFFECT_MAX_NUMBER);
}

static void pass_share(stream *io, float *value) {
    pass_within(io, value, 0, 1);
}

static void pass_range(stream *io, sp_effect_range *range, float min) {
    pass_within(io, &range->min, min, SP_EFFECT_MAX_NUMBER);
    pass_within(io, &range->max, range->min, SP_EFFECT_MAX_NUMBER);
}

static void pass_xyz(stream *io, sp_xyz *xyz) {
    pass_number(io, &xyz->x);
    pass_number(io, &xyz->y);
    pass_number(io, &xyz->z);
}

static void pass_rgb(stream *io, sp_rgb *colour) {
    pass_share(io, &colour->red);
    pass_share(io, &colour->green);
    pass_share(io, &colour->blue);
}

static void pass_name(stream *io, char *name) {
    int length = (int)strlen(name);
    pass_whole(io, &length, SP_EFFECT_WORD_BYTES - 1);
    pass_bytes(io, name, (size_t)length);
    if (strlen(name) != (size_t)length) io->broken = true;
}

static void pass_position(stream *io, sp_effect_position *position) {
    pass_whole(io, &position->label, io->labels);
    pass_flag(io, &position->follows);
    pass_xyz(io, &position->at);
}

static void pass_zone(stream *io, sp_effect_zone *zone) {
    pass_whole(io, &zone->kind, SP_ZONE_KINDS - 1);
    int kind = zone->kind;
    if (kind != SP_ZONE_NONE) pass_position(io, &zone->origin);
    if (kind == SP_ZONE_LINE) pass_position(io, &zone->end);
    if (kind >= SP_ZONE_PARALLELOGRAM && kind <= SP_ZONE_CYLINDER) pass_xyz(io, &zone->first);
    if (kind == SP_ZONE_PARALLELOGRAM) pass_xyz(io, &zone->second);
    if (kind >= SP_ZONE_CYLINDER) pass_range(io, &zone->radius, 0);
    if (kind == SP_ZONE_CYLINDER) pass_number(io, &zone->height);
    if (kind == SP_ZONE_CAP) pass_within(io, &zone->opening, 0, 360);
}

static void pass_source(stream *io, sp_effect_source *source) {
    pass_amount(io, &source->duration);
    pass_amount(io, &source->delay);
    pass_amount(io, &source->npart);
    pass_whole(io, &source->counter, SP_COUNTERS - 1);
    pass_rgb(io, &source->colour);
    pass_range(io, &source->size, 0);
    pass_xyz(io, &source->offset);
}

static void pass_spawn(stream *io, sp_effect_spawn *spawn) {
    pass_range(io, &spawn->lifetime, 0);
    pass_range(io, &spawn->mass, 0.001F);
    pass_range(io, &spawn->rotation, -SP_EFFECT_MAX_NUMBER);
    pass_range(io, &spawn->spin, -SP_EFFECT_MAX_NUMBER);
    pass_zone(io, &spawn->velocity);
    pass_range(io, &spawn->radial_speed, -SP_EFFECT_MAX_NUMBER);
    pass_range(io, &spawn->launch_speed, -SP_EFFECT_MAX_NUMBER);
    pass_number(io, &spawn->launch_angle);
    pass_number(io, &spawn->launch_spread);
    pass_number(io, &spawn->launch_elevation);
    pass_whole(io, &spawn->colour_count, SP_EFFECT_MAX_COLOURS);
    for (int i = 0; i < spawn->colour_count; i++)
        pass_rgb(io, &spawn->colours[i]);
}

static void pass_motion(stream *io, sp_effect_motion *motion) {
    pass_flag(io, &motion->moves);
    pass_flag(io, &motion->ages);
    pass_flag(io, &motion->respawns);
    pass_xyz(io, &motion->push);
    pass_xyz(io, &motion->drift);
    pass_number(io, &motion->growth);
    pass_number(io, &motion->thrust);
}

static void pass_appearance(stream *io, sp_effect_appearance *appearance) {
    pass_whole(io, &appearance->age_easing, SP_EASINGS - 1);
    pass_whole(io, &appearance->stop_count, SP_EFFECT_MAX_COLOURS);
    for (int i = 0; i < appearance->stop_count; i++) {
        pass_within(io, &appearance->stops[i].at, i ? appearance->stops[i - 1].at : 0, 1);
        if (!pass_flag(io, &appearance->stops[i].own)) pass_rgb(io, &appearance->stops[i].colour);
    }
    if (pass_flag(io, &appearance->shifts)) {
        pass_rgb(io, &appearance->shift);
        pass_whole(io, &appearance->shift_easing, SP_EASINGS - 1);
    }
    if (pass_flag(io, &appearance->resizes)) {
        pass_range(io, &appearance->resize, 0);
        pass_whole(io, &appearance->resize_easing, SP_EASINGS - 1);
    }
    pass_share(io, &appearance->fade_in);
    pass_share(io, &appearance->fade_out);
    pass_share(io, &appearance->alpha);
    pass_whole(io, &appearance->blend, SP_BLENDS - 1);
    pass_whole(io, &appearance->shape, SP_SHAPES - 1);
    if (appearance->shape == SP_SHAPE_SPRITE) {
        pass_whole(io, &appearance->sprite, io->sprites - 1);
        pass_amount(io, &appearance->frame_rate);
    }
    pass_amount(io, &appearance->stretch);
    pass_amount(io, &appearance->perspective);
    pass_flag(io, &appearance->soft);
}

static void pass_force(stream *io, sp_effect_force *force) {
    pass_whole(io, &force->kind, SP_FORCE_KINDS - 1);
    if (force->kind == SP_FORCE_DIRECTIONAL) {
        pass_xyz(io, &force->direction);
        pass_amount(io, &force->gust);
        pass_within(io, &force->period, 0.01F, SP_EFFECT_MAX_NUMBER);
    } else {
        pass_position(io, &force->point);
        pass_number(io, &force->strength);
        pass_number(io, &force->swirl);
    }
}

static void pass_collider(stream *io, sp_effect_collider *collider) {
    pass_whole(io, &collider->kind, SP_COLLIDER_KINDS - 1);
    pass_whole(io, &collider->response, SP_HIT_KINDS - 1);
    pass_flag(io, &collider->notifies);
    pass_share(io, &collider->damping);
    pass_number(io, &collider->height);
    if (collider->kind == SP_COLLIDER_WALLS) return;
    pass_position(io, &collider->origin);
    pass_number(io, &collider->width);
    pass_number(io, &collider->depth);
}

static void pass_layer(stream *io, sp_effect_layer *layer) {
    pass_source(io, &layer->source);
    pass_zone(io, &layer->zone);
    pass_zone(io, &layer->death_zone);
    pass_whole(io, &layer->fit, SP_FIT_ALL);
    pass_flag(io, &layer->attached);
    pass_spawn(io, &layer->spawn);
    pass_motion(io, &layer->motion);
    pass_appearance(io, &layer->appearance);
    pass_whole(io, &layer->force_count, SP_EFFECT_MAX_FORCES);
    for (int i = 0; i < layer->force_count; i++)
        pass_force(io, &layer->forces[i]);
    pass_whole(io, &layer->collider_count, SP_EFFECT_MAX_COLLIDERS);
    for (int i = 0; i < layer->collider_count; i++)
        pass_collider(io, &layer->colliders[i]);
}

static void pass_effect(stream *io, sp_effect *effect) {
    pass_name(io, effect->name);
    pass_whole(io, &effect->label_count, SP_EFFECT_MAX_LABELS);
    io->labels = effect->label_count;
    for (int i = 0; i < effect->label_count; i++)
        pass_name(io, effect->labels[i]);
    pass_whole(io, &effect->layer_count, SP_EFFECT_MAX_LAYERS);
    for (int i = 0; i < effect->layer_count; i++)
        pass_layer(io, &effect->layers[i]);
}

static void pass_sprite(stream *io, sp_effect_sprite *sprite) {
    pass_whole(io, &sprite->width, SP_MAX_SPRITE_SIDE);
    pass_whole(io, &sprite->height, SP_MAX_SPRITE_SIDE);
    pass_whole(io, &sprite->frames, SP_MAX_SPRITE_FRAMES);
    size_t size = sp_effect_sprite_bytes(sprite);
    if (io->input && size && size <= io->size - io->used) sprite->pixels = malloc(size);
    if (sprite->pixels)
        pass_bytes(io, sprite->pixels, size);
    else
        io->broken = true;
}

static void pass_set(stream *io, sp_effect_set *set) {
    const uint32_t mark = 'S' | 'P' << 8 | 'F' << 16 | 'X' << 24;
    if (pass_word(io, io->input ? 0 : mark, 4) != mark) io->broken = true;
    if (pass_word(io, io->input ? 0 : SP_EFFECT_SET_VERSION, 2) != SP_EFFECT_SET_VERSION)
        io->broken = true;
    pass_whole(io, &set->sprite_count, SP_MAX_SPRITES);
    io->sprites = set->sprite_count;
    for (int i = 0; i < set->sprite_count; i++)
        pass_sprite(io, &set->sprites[i]);
    pass_whole(io, &set->effect_count, SP_MAX_EFFECTS);
    if (io->input && set->effect_count) {
        set->effects = calloc((size_t)set->effect_count, sizeof *set->effects);
        if (!set->effects) io->broken = true;
    }
    for (int i = 0; i < set->effect_count && !io->broken; i++)
        pass_effect(io, &set->effects[i]);
}

size_t sp_effect_set_write(const sp_effect_set *set, uint8_t *output) {
    stream io = {0};
    io.output = output;
    sp_effect_set view = *set;
    pass_set(&io, &view);
    return io.used;
}

bool sp_effect_set_read(sp_effect_set *set, const uint8_t *bytes, size_t size) {
    *set = (sp_effect_set){0};
    if (!bytes || size > SP_MAX_EFFECT_SET_BYTES) return false;
    stream io = {.input = bytes, .size = size};
    pass_set(&io, set);
    if (!io.broken && io.used == size) return true;
    sp_effect_set_destroy(set);
    return false;
}

void sp_effect_set_destroy(sp_effect_set *set) {
    for (int i = 0; i < set->sprite_count; i++)
        free(set->sprites[i].pixels);
    free(set->effects);
    *set = (sp_effect_set){0};
}

const sp_effect *sp_effect_set_find(const sp_effect_set *set, const char *name) {
    for (int i = 0; name && i < set->effect_count; i++)
        if (strcmp(set->effects[i].name, name) == 0) return &set->effects[i];
    return NULL;
}
