/* Reads an effect file's values. The first fault sets the error, and every call after it does
 * nothing, so callers need not check each one. */
#pragma once

#include "common/effect/set.h"
#include "common/json/json.h"
#include "common/os/inputs.h"

typedef struct {
    const char *path;  /* of the file, to find its sprites */
    sp_inputs *inputs; /* may be NULL */
    sp_effect_set *set;
    sp_effect *effect;
    sp_error *error;
    bool failed;
} sp_effect_reader;

/* Makes a check from common/json, unless one has failed already. True if none has failed. */
#define sp_effect_check(reader, check) (!(reader)->failed && !((reader)->failed = !(check)))
#define sp_effect_try(reader, check) ((void)sp_effect_check(reader, check))
#define sp_effect_refuse(reader, at, ...) \
    sp_effect_try(reader, sp_json_fail(at, (reader)->error, __VA_ARGS__))

/* The values in [ ] after a name, taken in order. A lone value needs no brackets. */
typedef struct {
    sp_effect_reader *reader;
    sp_json list;
    const char *form; /* such as "[min, max]", for errors */
    size_t next, count;
} sp_effect_values;

sp_effect_values sp_values_open(sp_effect_reader *reader, sp_json list, const char *form);

/* Refuses any that were not taken. */
void sp_values_close(sp_effect_values *values);

bool sp_values_left(const sp_effect_values *values);
bool sp_values_number_next(const sp_effect_values *values);
sp_json sp_values_take(sp_effect_values *values);

float sp_values_within(sp_effect_values *values, double min, double max);
float sp_values_number(sp_effect_values *values);
float sp_values_number_or(sp_effect_values *values, double min, double max, float default_value);

/* Two numbers in either order, or one. */
sp_effect_range sp_values_range(sp_effect_values *values, double min);

/* Three numbers, flat or in a list of their own. A position may be a label instead. */
sp_xyz sp_values_xyz(sp_effect_values *values);
sp_rgb sp_values_colour(sp_effect_values *values);
sp_effect_position sp_values_position(sp_effect_values *values);

int sp_values_choice(sp_effect_values *values, const char *what, const char *const *names);

/* linear.none if no value is left. */
int sp_values_easing(sp_effect_values *values);

/* A kind of entry, such as {"lifetime": [1, 2]}. A table of them ends with one that has no name. */
typedef struct {
    const char *name, *form;
} sp_effect_term;

/* Opens the values of an object whose one key is a term. Returns the term's index, or -1. */
int sp_values_open_term(sp_effect_values *values, sp_effect_reader *reader, sp_json entry,
                        const char *what, const sp_effect_term *terms);

/* The parts of a layer, each in the file of its name. */
void sp_effect_read_zone(sp_effect_reader *reader, sp_json entry, sp_effect_zone *zone);
void sp_effect_read_initializers(sp_effect_reader *reader, sp_json list, sp_effect_spawn *spawn);
void sp_effect_read_modifiers(sp_effect_reader *reader, sp_json list, sp_effect_layer *layer);
void sp_effect_read_forces(sp_effect_reader *reader, sp_json list, sp_effect_layer *layer);
void sp_effect_read_colliders(sp_effect_reader *reader, sp_json list, sp_effect_layer *layer);
bool sp_effect_read_sprite(const sp_effect_reader *reader, sp_json entry,
                           sp_effect_appearance *appearance);

/* Fills the reader's effect from a whole file. */
void sp_effect_read_layers(sp_effect_reader *reader, sp_json root);

/* How many entries a list has: 0 if it is absent, or is refused for having over `max`. */
int sp_effect_entries(sp_effect_reader *reader, sp_json list, int max);

/* Whether a word in lower case will do for an effect or a label. */
bool sp_effect_is_name(const char *word);
