/* Prints tables of options, for `serve --check` and `serve --reference`. */
#pragma once

#include "common/options/options.h"

/* Prints the options that have a bit in `chosen`, as lines of a config file. Text that is not set
 * is left out, and a secret is never shown. */
void sp_reference_print_values(const sp_option *options, const void *values, uint64_t chosen,
                               FILE *out);

/* Prints a Markdown table for each group that has a title; one with none goes on in the last. */
void sp_reference_print_page(const sp_option_group *groups, bool with_variables, FILE *out);
