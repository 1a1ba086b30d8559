#include "server/cli/load_report.h"

#include "client/load/report/report_html.h"
#include "client/load/report/report_json.h"
#include "client/load/report/report_text.h"
#include "common/json/json.h"
#include "common/os/file.h"
#include "common/os/inputs.h"
#include "server/cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Static_assert((int)SP_LOAD_FAILED == SP_EXIT_FAILED &&
                   (int)SP_LOAD_OVERLOADED == SP_EXIT_OVERLOADED,
               "a verdict is an exit status");

const sp_option SP_REPORT_OPTIONS[] = {
    {.name = "threshold",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(sp_report_options, threshold),
     .value_name = "EXPR",
     .help = "exit with status 1 unless this holds, such as 'input_latency_ms.p99<50'; may be "
             "given again; 'failed==0' applies unless one is on failed"},
    {.name = "html",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(sp_report_options, html),
     .value_name = "FILE",
     .help = "also write the report as one page, with plots"},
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

static bool save_page(const char *path, const sp_load_result *result, sp_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *page = open_memstream(&text, &size);
    if (page) sp_report_html_write(result, page);
    bool saved = page && fclose(page) == 0 ? sp_file_write(path, text, size, error)
                                           : sp_fail(error, "out of memory.");
    free(text);
    return saved;
}

int sp_report_deliver(const sp_report_options *chosen, const sp_load_result *result) {
    int status = (int)sp_result_status(result);
    if (chosen->json) {
        sp_cli_print_json(sp_result_to_json(result));
        for (int i = 0; i < result->report->note_count; i++)
            fprintf(stderr, "%s\n", result->report->notes[i].text);
        const sp_stats *stats = &result->report->stats;
        for (int i = 0; stats->counts[SP_STAT_FAILED] && i < SP_ENDED_CHURN; i++)
            if (stats->disconnects[i]) fprintf(stderr, "%s\n", stats->first_messages[i]);
        if (status) fprintf(stderr, "%s\n", sp_format_verdict(result).text);
    } else {
        sp_report_text_print(result, stdout);
    }
    sp_error error;
    if (!chosen->html || save_page(chosen->html, result, &error)) return status;
    return sp_cli_fail(status ? status : SP_EXIT_FAILED, &error);
}

static bool merge_file(sp_report *merged, const char *path, sp_error *error) {
    sp_json_file file;
    sp_report *report = calloc(1, sizeof *report);
    bool done = report ? sp_json_open(&file, path, error) : sp_fail(error, "out of memory.");
    if (done) {
        done = sp_report_from_json(report, file.root.value, error) &&
               sp_report_merge(merged, report, error);
        sp_json_close(&file);
    }
    if (!done) sp_error_locate(error, path);
    free(report);
    return done;
}

static int merge(sp_report_options *chosen, char *const *paths) {
    sp_error error = {"out of memory."};
    sp_report *merged = calloc(1, sizeof *merged);
    bool done = merged && (paths[0] || sp_fail(&error, "name the reports to merge. Each is what "
                                                       "`spate load --json` printed."));
    sp_inputs inputs = {0};
    for (; done && *paths; paths++) {
        done = merge_file(merged, *paths, &error);
        sp_inputs_add(&inputs, *paths);
    }
    done = done && sp_inputs_check_output(&inputs, chosen->html, &error);
    sp_inputs_destroy(&inputs);
    if (done) sp_thresholds_evaluate(&chosen->thresholds, merged);
    int status =
        done ? sp_report_deliver(chosen, &(sp_load_result){merged, &chosen->thresholds, NULL})
             : sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    free(merged);
    return status;
}

int sp_load_merge_main(char **arguments) {
    sp_report_options chosen = {0};
    const sp_option_group groups[] = {{"Options", SP_REPORT_OPTIONS, &chosen}, {0}};
    char *paths[SP_MAX_RUNS + 2] = {0};
    int path_count = 0;
    char **kept = arguments; /* the options close up over the paths */
    char **next = arguments;
    for (sp_typed_option typed; sp_next_typed_option(groups, &next, &typed);) {
        if (!typed.match.option && path_count <= SP_MAX_RUNS) paths[path_count++] = typed.words[0];
        for (int i = 0; typed.match.option && i < typed.word_count; i++)
            *kept++ = typed.words[i];
    }
    *kept = NULL;
    sp_command_line line = {
        "load merge FILE... [OPTIONS]",
        "Makes one report of those that generators printed with --json. The histograms\n"
        "are added up, so the percentiles are those of all the samples together.",
        groups, NULL};
    int status;
    if (!sp_cli_parse(&line, arguments, &status)) return status;
    sp_error error;
    return sp_report_options_finish(&chosen, groups, arguments, &error)
               ? merge(&chosen, paths)
               : sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
}
