/* The options that the commands of `spate effect` share. */
#pragma once

#include "server/cli/cli.h"
#include "server/film/effect_preview.h"

/* As `sp_cli_read`, with `options` besides the shared ones. Returns whether --json was given. */
bool sp_effect_command(char **arguments, sp_preview *preview, sp_option_group options,
                       const char *usage, const char *summary);
