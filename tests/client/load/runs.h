/* Runs `spate load` as another process, and reads its report. */
#pragma once

#include "tests/support/program.h"
#include "tests/support/test.h"

#include <unistd.h>

/* A busy machine must neither fail a client nor count as an overloaded generator. */
#define PATIENT "--timeout", "60", "--max-lag", "60000"

/* Waits for it to end. Its report is too long for `run->out`. The caller releases it. */
static inline json_t *await_report(program *run, int status) {
    json_t *report = json_loadf(run->out_pipe, 0, NULL);
    finish_program(run);
    if (run->status != status) fail_msg("the status is %d:\n%s", run->status, run->err);
    require(json_is_object(report));
    return report;
}

/* A number by its path, such as inputs.answered. */
static inline double figure(const json_t *report, const char *path) {
    const json_t *value = report;
    for (const char *part = path; *part; part += *part == '.') {
        value = json_object_getn(value, part, strcspn(part, "."));
        part += strcspn(part, ".");
    }
    if (!json_is_number(value)) fail_msg("%s is not a number", path);
    return json_number_value(value);
}

#define assert_figure(report, path, relation, bound)                               \
    do {                                                                           \
        if (!(figure(report, path) relation(bound)))                               \
            fail_msg("%s is %g, not %s %g", path, figure(report, path), #relation, \
                     (double)(bound));                                             \
    } while (0)

/* Waits until its standard error holds `words` for the `count`th time, and returns the number that
 * follows them. */
static inline long await_words(const program *run, const char *words, int count) {
    char text[1 << 14] = "";
    for (int tries = 0; tries < 12000; tries++, usleep(10000)) {
        ssize_t size = pread(fileno(run->err_file), text, sizeof text - 1, 0);
        text[size > 0 ? size : 0] = '\0';
        const char *found = text;
        for (int i = 0; found && i < count; i++)
            if ((found = strstr(found, words))) found += strlen(words);
        if (found && strchr(found, '\n')) return strtol(found, NULL, 10);
    }
    fail_msg("\"%s\" never came:\n%s", words, text);
    return 0;
}
