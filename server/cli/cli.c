#include "server/cli/cli.h"

#include "common/text/text.h"

#include <stdarg.h>
#include <string.h>

typedef struct {
    bool json;
} json_only;

const sp_option SP_JSON_OPTIONS[] = {SP_JSON_OPTION(json_only), {0}};

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static void print_commands(const sp_command_family *family, FILE *out) {
    if (family->heading) fprintf(out, "%s\n\n", family->heading);
    fprintf(out, "Usage: %s %s\n\n", family->name, family->usage);
    for (const sp_command *command = family->commands; command->name; command++)
        fprintf(out, "  %-10s%s\n", command->name, command->summary);
    fprintf(out, "\n`%s COMMAND --help` lists a command's options.\n", family->name);
    if (family->footnote) fprintf(out, "%s\n", family->footnote);
}

int sp_cli_dispatch(const sp_command_family *family, char **arguments) {
    const char *word = arguments[0];
    if (!word || asks_for_help(word) || strcmp(word, "help") == 0) {
        print_commands(family, word ? stdout : stderr);
        return word ? SP_EXIT_DONE : SP_EXIT_BAD_INPUT;
    }
    const char *meant = NULL;
    for (const sp_command *command = family->commands; command->name; command++) {
        if (strcmp(word, command->name) == 0) return command->run(arguments + 1);
        if (sp_name_distance(word, command->name) <= 1) meant = command->name;
    }
    if (meant)
        sp_cli_warn("there is no command \"%s\". Did you mean %s?", word, meant);
    else
        sp_cli_warn("there is no command \"%s\". `%s --help` lists them.", word, family->name);
    return SP_EXIT_BAD_INPUT;
}

bool sp_cli_parse(const sp_command_line *line, char **arguments, int *status) {
    for (char **word = arguments; *word; word++) {
        if (!asks_for_help(*word)) continue;
        printf("Usage: spate %s\n\n%s\n", line->usage, line->summary);
        sp_options_print_help(line->groups, stdout);
        *status = SP_EXIT_DONE;
        return false;
    }
    for (const sp_option_group *group = line->groups; group->options; group++)
        sp_options_reset(group->options, group->values);
    sp_error error;
    if (sp_options_parse(line->groups, arguments, line->operand, &error)) return true;
    *status = sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    return false;
}

bool sp_cli_read_size(const char *text, int *width, int *height) {
    int64_t across = 0;
    int64_t down = 0;
    const char *rest = "";
    if (sp_text_number(text, 0, &across, &rest) != SP_NUMBER_READ) return false;
    size_t mark = strncmp(rest, "×", 2) == 0 ? 2 : strspn(rest, "xX*");
    if (!mark || sp_text_number(rest + mark, 0, &down, NULL) != SP_NUMBER_READ || across < 0 ||
        down < 0)
        return false;
    *width = across > INT32_MAX ? INT32_MAX : (int)across;
    *height = down > INT32_MAX ? INT32_MAX : (int)down;
    return true;
}

void sp_cli_warn(const char *format, ...) {
    char text[2 * sizeof(sp_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sp_text_clean(text, true);
    fprintf(stderr, "spate: %s\n", text);
}

int sp_cli_fail(int status, const sp_error *error) {
    sp_cli_warn("%s", error->text);
    return status;
}

void sp_cli_print_json(json_t *object) {
    json_dumpf(object, stdout, JSON_REAL_PRECISION(5));
    putchar('\n');
    json_decref(object);
}
