/* The options of `spate serve` that no other folder owns. */
#pragma once

#include "common/options/options.h"

typedef struct {
    const char *listen, *allowed_origins, *token_file, *record, *replay, *effects, *rotation;
    const char *proxies;
    bool everywhere, uploads;
    int bots, record_megabytes, spectator_delay, threads;
    int log_format;
} sp_serve_options;

/* These say where the others come from, so no file sets them. */
typedef struct {
    const char *path;
    bool check, reference;
} sp_config_options;

extern const sp_option SP_SERVE_OPTIONS[];
extern const sp_option SP_CONFIG_OPTIONS[];
