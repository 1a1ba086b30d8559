#include "server/cli/cli.h"

#include "common/text/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    bool json;
} json_only;

const sp_option SP_JSON_OPTIONS[] = {SP_JSON_OPTION(json_only), {0}};

bool sp_cli_asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

void sp_cli_exit(int status) {
    if (fflush(stdout) == 0 || status != SP_EXIT_DONE) exit(status);
    exit(sp_cli_fail(SP_EXIT_FAILED, &(sp_error){"could not write to standard output."}));
}

void sp_cli_read(char **arguments, const sp_option_group *groups, const char **operand,
                 const char *usage, const char *summary) {
    for (char **word = arguments; *word; word++) {
        if (!sp_cli_asks_for_help(*word)) continue;
        printf("Usage: spate %s\n\n%s\n", usage, summary);
        sp_options_print_help(groups, stdout);
        sp_cli_exit(SP_EXIT_DONE);
    }
    for (const sp_option_group *group = groups; group->options; group++)
        sp_options_reset(group->options, group->values);
    sp_error error;
    if (!sp_options_parse(groups, arguments, operand, &error))
        sp_cli_exit(sp_cli_fail(SP_EXIT_BAD_INPUT, &error));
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
    SP_FORMAT_ARGUMENTS(text, sizeof text, format);
    sp_text_clean(text, true);
    fprintf(stderr, "spate: %s\n", text);
}

int sp_cli_fail(int status, const sp_error *error) {
    sp_cli_warn("%s", error->text);
    return status;
}

int sp_cli_status(bool input_ok, bool done, const sp_error *error) {
    return done ? SP_EXIT_DONE : sp_cli_fail(input_ok ? SP_EXIT_FAILED : SP_EXIT_BAD_INPUT, error);
}

void sp_cli_print_json(json_t *object) {
    json_dumpf(object, stdout, JSON_REAL_PRECISION(5));
    putchar('\n');
    json_decref(object);
}
