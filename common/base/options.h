/* Settings, each declared once. A table of `sp_option` gives a struct its defaults, its parser,
 * its range checks and its help. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    SP_OPTION_FLAG,    /* bool */
    SP_OPTION_NUMBER,  /* int */
    SP_OPTION_SEED,    /* int64_t */
    SP_OPTION_SECONDS, /* sp_time; the range is in nanoseconds too */
    SP_OPTION_TEXT,    /* const char *, which points into the arguments */
    SP_OPTION_CHOICE,  /* int: an index into `choices` */
} sp_option_kind;

/* A table ends with an option that has no name. */
typedef struct {
    const char *name;
    sp_option_kind kind;
    size_t offset;
    const char *value_name;
    const char *fallback; /* as a user would type it; NULL leaves the value alone */
    int64_t least, most;
    const char *help;
    const char *const *choices; /* ends with NULL */
} sp_option;

/* A table and the struct that it fills. A list of groups ends with one that has no table. */
typedef struct {
    const char *title;
    const sp_option *options;
    void *values;
} sp_option_group;

void sp_options_reset(const sp_option *options, void *values);

/* Numbers may be written 60000, 60,000, 60_000 or 60k. */
bool sp_option_set(const sp_option *option, void *values, const char *text, sp_error *error);

/* Reads `--name value` and `--name=value` from a list that ends with NULL. One bare word goes
 * to `operand`, or is an error if that is NULL. */
bool sp_options_parse(const sp_option_group *groups, char *const *arguments, const char **operand,
                      sp_error *error);

void sp_options_print_help(const sp_option_group *groups, FILE *out);
