#include "server/cli/cli.h"

#include "common/base/text.h"

#include <stdarg.h>
#include <string.h>

bool sp_cli_parse(const sp_command_line *line, char **arguments, int *status) {
    for (char **word = arguments; *word; word++) {
        if (strcmp(*word, "--help") != 0 && strcmp(*word, "-h") != 0) continue;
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
