#include "server/cli/load_options.h"

#include "client/load/report/report_html.h"
#include "client/load/report/report_json.h"
#include "client/load/report/report_text.h"
#include "server/cli/cli.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

_Static_assert((int)SP_LOAD_FAILED == SP_EXIT_FAILED &&
                   (int)SP_LOAD_OVERLOADED == SP_EXIT_OVERLOADED,
               "a verdict is an exit status");

const sp_option SP_REPORT_OPTIONS[] = {
    SP_OPTION(TEXT, "threshold", "EXPR", sp_report_options, threshold,
              "exit with status 1 unless this holds, such as 'input_latency_ms.p99<50'; may be "
              "given again; 'failed==0' applies unless one is on failed"),
    SP_OPTION(TEXT, "html", "FILE", sp_report_options, html,
              "also write the report as one page, with plots"),
    SP_JSON_OPTION(sp_report_options),
    {0},
};

bool sp_next_typed_option(const sp_option_group *groups, char ***arguments,
                          sp_typed_option *typed) {
    char **words = *arguments;
    if (!words[0]) return false;
    *typed = (sp_typed_option){.words = words, .word_count = 1};
    if (words[0][0] == '-') {
        char name[48];
        const char *start = words[0] + strspn(words[0], "-");
        const char *equals = strchrnul(start, '=');
        snprintf(name, sizeof name, "%.*s", (int)(equals - start), start);
        typed->match = sp_options_nearest(groups, name);
        typed->word_count += !*equals && typed->match.option->kind != SP_OPTION_FLAG && words[1];
        typed->value = *equals ? equals + 1 : words[typed->word_count - 1];
    }
    *arguments += typed->word_count;
    return true;
}

/* Leaves an old page as it is, and no new one. */
static bool check_writable(const char *path, sp_error *error) {
    bool existed = access(path, F_OK) == 0;
    FILE *file = fopen(path, "ae");
    if (!file) return sp_fail(error, "%s: %s.", path, strerror(errno));
    fclose(file);
    if (!existed) remove(path);
    return true;
}

bool sp_report_options_finish(sp_report_options *chosen, const sp_option_group *groups,
                              char **arguments, sp_error *error) {
    for (sp_typed_option typed; sp_next_typed_option(groups, &arguments, &typed);)
        if (typed.match.option == &SP_REPORT_OPTIONS[0] &&
            !sp_thresholds_parse(&chosen->thresholds, typed.value, error))
            return false;
    return !chosen->html || check_writable(chosen->html, error);
}

int sp_report_deliver(sp_report_options *chosen, const sp_report *report, const sp_search *search) {
    sp_thresholds_evaluate(&chosen->thresholds, report);
    const sp_load_result *result = &(sp_load_result){report, &chosen->thresholds, search};
    int status = (int)sp_result_status(result);
    if (chosen->json) {
        sp_cli_print_json(sp_result_to_json(result));
        for (int i = 0; i < report->note_count; i++)
            fprintf(stderr, "%s\n", report->notes[i].text);
        const sp_stats *stats = &report->stats;
        for (int i = 0; stats->counts[SP_STAT_FAILED] && i < SP_ENDED_CHURN; i++)
            if (stats->disconnects[i]) fprintf(stderr, "%s\n", stats->first_messages[i]);
        if (status) fprintf(stderr, "%s\n", sp_format_verdict(result).text);
    } else {
        sp_report_text_print(result, stdout);
    }
    sp_error error;
    if (!chosen->html || sp_report_html_save(chosen->html, result, &error)) return status;
    return sp_cli_fail(status ? status : SP_EXIT_FAILED, &error);
}
