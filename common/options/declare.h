/* Declares one row of a table of options. */
#pragma once

#include "common/options/options.h"

/* The option `--NAME VALUE_NAME` fills `member` of `type`. Other fields of `sp_option` follow the
 * help, by name:
 *     SP_OPTION(NUMBER, "teams", "N", options, teams, "how many armies", .min = 2, .max = 32) */
#define SP_OPTION(kind_, name_, value_name_, type, member, help_, ...)           \
    {                                                                            \
        .kind = SP_OPTION_##kind_, .name = (name_), .value_name = (value_name_), \
        .offset = offsetof(type, member), .help = (help_), __VA_ARGS__           \
    }

#define SP_FLAG(name, type, member, help) SP_OPTION(FLAG, name, NULL, type, member, help)
