/* What `spate load` and `spate load merge` share: thresholds, and the forms of the report. */
#pragma once

#include "client/load/report/report_format.h"
#include "common/options/options.h"

typedef struct {
    const char *threshold, *html;
    bool json;
    sp_thresholds thresholds;
} sp_report_options;

extern const sp_option SP_REPORT_OPTIONS[];

/* An option as it was typed: in one word, or in two. */
typedef struct {
    sp_option_match match; /* has no option for a word that is not one */
    char **words;
    int word_count;
    const char *value;
} sp_typed_option;

/* Steps through the arguments, for what `sp_options_parse` does not keep. False at their end. */
bool sp_next_typed_option(const sp_option_group *groups, char ***arguments, sp_typed_option *typed);

/* Reads every --threshold, and checks that the page can be written before a long run is spent. */
bool sp_report_options_finish(sp_report_options *chosen, const sp_option_group *groups,
                              char **arguments, sp_error *error);

/* Judges and prints the report, writes the page, and returns the status. `search` may be NULL. */
int sp_report_deliver(sp_report_options *chosen, const sp_report *report, const sp_search *search);
