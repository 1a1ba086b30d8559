#include "server/effects/reader.h"

#include "common/base/numbers.h"
#include "common/effect/easing.h"
#include "common/text/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

sp_effect_values sp_values_open(sp_effect_reader *reader, sp_json list, const char *form) {
    size_t count = json_is_array(list.value) ? json_array_size(list.value) : list.value != NULL;
    return (sp_effect_values){reader, list, form, 0, count};
}

static sp_json peek(const sp_effect_values *values) {
    return json_is_array(values->list.value) ? sp_json_item(values->list, values->next)
                                             : values->list;
}

bool sp_values_left(const sp_effect_values *values) {
    return !values->reader->failed && values->next < values->count;
}

void sp_values_close(sp_effect_values *values) {
    if (sp_values_left(values))
        sp_effect_refuse(values->reader, peek(values), "\"%s\" has too many values. It takes %s.",
                         values->list.name, values->form);
}

bool sp_values_number_next(const sp_effect_values *values) {
    if (!sp_values_left(values)) return false;
    const json_t *value = peek(values).value;
    const char *text = json_string_value(value);
    return json_is_number(value) || (text && isdigit((uint8_t)text[strspn(text, " +-.")]));
}

sp_json sp_values_take(sp_effect_values *values) {
    if (!sp_values_left(values)) {
        sp_effect_refuse(values->reader, values->list, "\"%s\" has too few values. It takes %s.",
                         values->list.name, values->form);
        return values->list;
    }
    sp_json value = peek(values);
    values->next++;
    return value;
}

float sp_values_within(sp_effect_values *values, double min, double max) {
    sp_effect_reader *reader = values->reader;
    sp_json value = sp_values_take(values);
    double number = 0;
    if (!json_is_number(value.value) && !json_is_string(value.value))
        sp_effect_refuse(reader, value, "\"%s\" needs a number here. It takes %s.", value.name,
                         values->form);
    sp_effect_try(reader, sp_json_number(value, min, max, &number, reader->error));
    return (float)number;
}

float sp_values_number(sp_effect_values *values) {
    return sp_values_within(values, -SP_EFFECT_MAX_NUMBER, SP_EFFECT_MAX_NUMBER);
}

float sp_values_number_or(sp_effect_values *values, double min, double max, float default_value) {
    return sp_values_number_next(values) ? sp_values_within(values, min, max) : default_value;
}

sp_effect_range sp_values_range(sp_effect_values *values, double min) {
    float one = sp_values_within(values, min, SP_EFFECT_MAX_NUMBER);
    float other = sp_values_number_or(values, min, SP_EFFECT_MAX_NUMBER, one);
    return (sp_effect_range){fminf(one, other), fmaxf(one, other)};
}

/* Gives `inner`, opened on the next value, if that is a list; and otherwise `values`. */
static sp_effect_values *descend(sp_effect_values *values, sp_effect_values *inner,
                                 const char *form) {
    *inner = (sp_effect_values){.reader = values->reader};
    if (!sp_values_left(values) || !json_is_array(peek(values).value)) return values;
    *inner = sp_values_open(values->reader, sp_values_take(values), form);
    return inner;
}

sp_xyz sp_values_xyz(sp_effect_values *values) {
    sp_effect_values inner;
    sp_effect_values *from = descend(values, &inner, "[x, y, z] here");
    sp_xyz xyz;
    xyz.x = sp_values_number(from);
    xyz.y = sp_values_number(from);
    xyz.z = sp_values_number(from);
    sp_values_close(&inner);
    return xyz;
}

static float channel(float hue, float saturation, float value, float sextant) {
    float turn = fmodf(sextant + hue / 60 + 6, 6);
    return value * (1 - saturation * fmaxf(fminf(fminf(turn, 4 - turn), 1), 0));
}

sp_rgb sp_values_colour(sp_effect_values *values) {
    sp_effect_values inner;
    sp_effect_values *from = descend(values, &inner, "[hue, saturation, value] here");
    float hue = fmodf(sp_values_number(from), 360);
    float saturation = sp_values_within(from, 0, 100) / 100;
    float value = sp_values_within(from, 0, 100) / 100;
    sp_values_close(&inner);
    return (sp_rgb){channel(hue, saturation, value, 5), channel(hue, saturation, value, 3),
                    channel(hue, saturation, value, 1)};
}

static const char *const LABEL_MODES[] = {"absolute", "relunit", NULL};

/* Reads "LABEL" or "MODE LABEL", and gives the label in lower case. */
static bool split_label(sp_json at, char *name, int *mode, sp_error *error) {
    char text[128];
    sp_text_copy(text, sizeof text, json_string_value(at.value));
    sp_text_lower(text);
    for (char *blank = text; (blank = strstr(blank, "\u00a0"));)
        blank[0] = blank[1] = ' ';
    char *rest;
    const char *first = strtok_r(text, " \t", &rest);
    const char *second = strtok_r(NULL, " \t", &rest);
    const char *label = second ? second : first;
    if (second && !sp_json_match(at, first, "word", LABEL_MODES, mode, error)) return false;
    if (!label || strtok_r(NULL, " \t", &rest) || !sp_effect_is_name(label) ||
        strcmp(label, LABEL_MODES[1]) == 0)
        return sp_json_fail(at, error,
                            "write a label like \"target\" or \"relunit target\", in at most 31 "
                            "letters, digits, - and _.");
    sp_text_copy(name, SP_EFFECT_WORD_BYTES, label);
    return true;
}

static void read_label(sp_effect_reader *reader, sp_json at, sp_effect_position *position) {
    char name[SP_EFFECT_WORD_BYTES];
    int mode = 0;
    if (!sp_effect_check(reader, split_label(at, name, &mode, reader->error))) return;
    sp_effect *effect = reader->effect;
    int index = 0;
    while (index < effect->label_count && strcmp(effect->labels[index], name) != 0)
        index++;
    if (index == SP_EFFECT_MAX_LABELS) {
        sp_effect_refuse(reader, at, "an effect has at most %d labels.", SP_EFFECT_MAX_LABELS);
        return;
    }
    sp_text_copy(effect->labels[index], SP_EFFECT_WORD_BYTES, name);
    effect->label_count = sp_max(effect->label_count, index + 1);
    position->label = index + 1;
    position->follows = mode == 1;
}

sp_effect_position sp_values_position(sp_effect_values *values) {
    sp_effect_values inner;
    sp_effect_values *from = descend(values, &inner, "[x, y, z] or [label, x, y, z] here");
    sp_effect_position position = {0};
    bool labelled =
        sp_values_left(from) && !sp_values_number_next(from) && json_is_string(peek(from).value);
    if (labelled) read_label(values->reader, sp_values_take(from), &position);
    if (!labelled || sp_values_left(&inner)) position.at = sp_values_xyz(from);
    sp_values_close(&inner);
    return position;
}

int sp_values_choice(sp_effect_values *values, const char *what, const char *const *names) {
    sp_effect_reader *reader = values->reader;
    sp_json value = sp_values_take(values);
    int index = 0;
    sp_effect_try(reader, sp_json_choice(value, what, names, &index, reader->error));
    return index;
}

/* Also takes the spelling Quadratic.EaseIn, which files written for tween.js have. */
int sp_values_easing(sp_effect_values *values) {
    if (!sp_values_left(values)) return 0;
    sp_effect_reader *reader = values->reader;
    sp_json value = sp_values_take(values);
    const char *text = "";
    if (!sp_effect_check(reader, sp_json_text(value, &text, reader->error))) return 0;
    char name[64];
    sp_text_copy(name, sizeof name, text);
    char *old = strcasestr(name, ".ease");
    if (old) memmove(old + 1, old + 5, strlen(old + 5) + 1);
    int index = 0;
    if (sp_name_distance(name, "linear") == 0) return 0;
    sp_effect_try(reader,
                  sp_json_match(value, name, "easing", SP_EASING_NAMES, &index, reader->error));
    return index;
}

int sp_values_open_term(sp_effect_values *values, sp_effect_reader *reader, sp_json entry,
                        const char *what, const sp_effect_term *terms) {
    *values = (sp_effect_values){.reader = reader};
    if (json_object_size(entry.value) != 1)
        sp_effect_refuse(reader, entry, "each %s is an object with one key, as in {\"%s\": %s}.",
                         what, terms->name, terms->form);
    if (reader->failed) return -1;
    const char *names[32] = {0};
    const char *key = json_object_iter_key(json_object_iter(entry.value));
    const char *word = key;
    for (int i = 0; terms[i].name; i++) {
        names[i] = terms[i].name;
        char longer[64]; /* "sphere" is short for "SphereZone" */
        snprintf(longer, sizeof longer, "%.50s%s", key, what);
        if (sp_name_distance(longer, names[i]) == 0) word = names[i];
    }
    int index = 0;
    if (!sp_effect_check(reader, sp_json_match(sp_json_key(entry, key), word, what, names, &index,
                                               reader->error)))
        return -1;
    *values = sp_values_open(reader, sp_json_member(entry, key), terms[index].form);
    values->list.name = terms[index].name;
    return index;
}

int sp_effect_entries(sp_effect_reader *reader, sp_json list, int max) {
    if (!list.value || !sp_effect_check(reader, sp_json_list(list, 0, (size_t)max, reader->error)))
        return 0;
    return (int)json_array_size(list.value);
}

bool sp_effect_is_name(const char *word) {
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    return !word[length] && length < SP_EFFECT_WORD_BYTES;
}
