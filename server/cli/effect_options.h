/* The options that the commands of `spate effect` share. */
#pragma once

#include "server/cli/cli.h"
#include "server/film/effect_preview.h"

/* Reads the command line, which has `options` besides the shared ones. Returns false if the
 * command should end with `status`. */
bool sp_effect_parse(sp_preview *preview, bool *json, const char *usage, const char *summary,
                     sp_option_group options, char **arguments, int *status);
