#include "common/base/options.h"

#include "common/base/numbers.h"
#include "common/base/text.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Appends a digit. A number that overflows sticks at the largest, which no range allows. */
static void push_digit(int64_t *number, int digit) {
    *number = *number > (INT64_MAX - 9) / 10 ? INT64_MAX : *number * 10 + digit;
}

static bool starts_group_of_three(const char *text) {
    return (*text == ',' || *text == '_') && strspn(text + 1, "0123456789") == 3;
}

/* Reads a decimal number and multiplies it by 10^`places`. The result must be whole. */
static bool parse_number(const char *text, int places, int64_t *number) {
    text += strspn(text, " ");
    bool negative = *text == '-';
    text += negative || *text == '+';
    if (!isdigit((uint8_t)text[*text == '.'])) return false;
    for (*number = 0; isdigit((uint8_t)*text) || starts_group_of_three(text); text++)
        if (isdigit((uint8_t)*text)) push_digit(number, *text - '0');
    if (*text == '.')
        for (text++; isdigit((uint8_t)*text); text++, places--)
            push_digit(number, *text - '0');
    if (*text == 'k' || *text == 'K' || *text == 'M') places += *text++ == 'M' ? 6 : 3;
    if (places < 0 || text[strspn(text, " ")]) return false;
    for (; places > 0; places--)
        push_digit(number, 0);
    if (negative) *number = -*number;
    return true;
}

static bool set_number(const sp_option *option, void *value, const char *text, sp_error *error) {
    int64_t number;
    bool seconds = option->kind == SP_OPTION_SECONDS;
    if (!parse_number(text, seconds ? 9 : 0, &number) || number < option->least ||
        number > option->most) {
        if (seconds)
            return sp_fail(error, "--%s takes seconds, from %g to %g, not \"%s\".", option->name,
                           (double)option->least / SP_SECOND, (double)option->most / SP_SECOND,
                           text);
        return sp_fail(error, "--%s takes a whole number from %s to %s, not \"%s\".", option->name,
                       sp_grouped(option->least).text, sp_grouped(option->most).text, text);
    }
    if (option->kind == SP_OPTION_NUMBER)
        *(int *)value = (int)number;
    else
        *(int64_t *)value = number;
    return true;
}

typedef struct {
    char text[160];
} phrase;

static phrase list_choices(const char *const *choices) {
    phrase list = {{0}};
    for (int i = 0; choices[i]; i++) {
        const char *joint = choices[i + 1] ? ", " : " or ";
        size_t used = strlen(list.text);
        snprintf(list.text + used, sizeof list.text - used, "%s%s", i ? joint : "", choices[i]);
    }
    return list;
}

static bool set_choice(const sp_option *option, int *value, const char *text, sp_error *error) {
    for (int i = 0; option->choices[i]; i++) {
        if (strcasecmp(option->choices[i], text) != 0) continue;
        *value = i;
        return true;
    }
    return sp_fail(error, "--%s takes %s, not \"%s\".", option->name,
                   list_choices(option->choices).text, text);
}

bool sp_option_set(const sp_option *option, void *values, const char *text, sp_error *error) {
    void *value = (char *)values + option->offset;
    switch (option->kind) {
    case SP_OPTION_FLAG: *(bool *)value = true; return true;
    case SP_OPTION_TEXT: *(const char **)value = text; return true;
    case SP_OPTION_CHOICE: return set_choice(option, value, text, error);
    default: return set_number(option, value, text, error);
    }
}

void sp_options_reset(const sp_option *options, void *values) {
    for (const sp_option *option = options; option->name; option++) {
        sp_error error;
        bool valid = !option->fallback || sp_option_set(option, values, option->fallback, &error);
        assert(valid);
        (void)valid;
    }
}

static const sp_option *find_option(const sp_option_group *groups, const char *name, void **values,
                                    sp_error *error) {
    const char *nearest = NULL;
    int least_edits = 3;
    for (const sp_option_group *group = groups; group->options; group++) {
        for (const sp_option *option = group->options; option->name; option++) {
            int edits = sp_text_distance(name, option->name);
            *values = group->values;
            if (edits == 0) return option;
            if (edits >= least_edits) continue;
            least_edits = edits;
            nearest = option->name;
        }
    }
    if (nearest)
        sp_error_set(error, "there is no option --%s. Did you mean --%s?", name, nearest);
    else
        sp_error_set(error, "there is no option --%s. --help lists the options.", name);
    return NULL;
}

bool sp_options_parse(const sp_option_group *groups, char *const *arguments, const char **operand,
                      sp_error *error) {
    for (; *arguments; arguments++) {
        const char *word = *arguments;
        if (word[0] != '-') {
            if (!operand || *operand)
                return sp_fail(error, "\"%s\" is not an option. --help lists the options.", word);
            *operand = word;
            continue;
        }
        word += strspn(word, "-");
        char name[48];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
        void *values = NULL;
        const sp_option *option = find_option(groups, name, &values, error);
        if (!option) return false;

        const char *equals = strchr(word, '=');
        const char *text = equals ? equals + 1 : NULL;
        if (option->kind == SP_OPTION_FLAG) {
            if (text) return sp_fail(error, "--%s takes no value.", name);
            text = "";
        }
        if (!text && arguments[1] && strncmp(arguments[1], "--", 2) != 0) text = *++arguments;
        if (!text) return sp_fail(error, "--%s needs a value: %s.", name, option->value_name);
        if (!sp_option_set(option, values, text, error)) return false;
    }
    return true;
}

enum { HELP_INDENT = 26, HELP_WIDTH = 80 };

static void print_wrapped(const char *text, int column, FILE *out) {
    while (*text) {
        int size = (int)strcspn(text, " ");
        if (column + 1 + size > HELP_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", sp_max(HELP_INDENT - column, 1), "", size, text);
        text += size + (text[size] == ' ');
    }
    fputc('\n', out);
}

static void print_option(const sp_option *option, FILE *out) {
    phrase range = {{0}};
    if (option->kind == SP_OPTION_CHOICE) range = list_choices(option->choices);
    if (option->kind == SP_OPTION_NUMBER)
        snprintf(range.text, sizeof range.text, "%s to %s", sp_grouped(option->least).text,
                 sp_grouped(option->most).text);

    char help[512];
    if (option->fallback)
        snprintf(help, sizeof help, "%s (%s%sdefault %s)", option->help, range.text,
                 range.text[0] ? "; " : "", option->fallback);
    else if (range.text[0])
        snprintf(help, sizeof help, "%s (%s)", option->help, range.text);
    else
        snprintf(help, sizeof help, "%s", option->help);
    const char *value_name = option->value_name ? option->value_name : "";
    print_wrapped(help, fprintf(out, "  --%s %s", option->name, value_name), out);
}

void sp_options_print_help(const sp_option_group *groups, FILE *out) {
    for (const sp_option_group *group = groups; group->options; group++) {
        if (group->title) fprintf(out, "\n%s:\n", group->title);
        for (const sp_option *option = group->options; option->name; option++)
            print_option(option, out);
    }
}
