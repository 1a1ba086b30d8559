#include "server/cli/config.h"

#include "common/options/declare.h"
#include "common/os/endpoint.h"
#include "server/lobby/lobby.h"

const sp_option SP_CONFIG_OPTIONS[] = {
    SP_OPTION(
        TEXT, "config", "FILE", sp_config_options, path,
        "an INI file with any of the options below, and persistent rooms; or set SPATE_CONFIG"),
    SP_FLAG("check", sp_config_options, check,
            "check the settings and load the maps, print what was chosen, and stop"),
    SP_FLAG("reference", sp_config_options, reference,
            "print every key and variable as Markdown, and stop"),
    {0},
};

static const char *const LOG_FORMATS[] = {"text", "json", NULL};

const sp_option SP_SERVE_OPTIONS[] = {
    SP_OPTION(TEXT, "listen", "HOST:PORT", sp_serve_options, listen,
              "where to listen; port 0 picks a free one", .default_value = SP_DEFAULT_ENDPOINT),
    SP_FLAG("public", sp_serve_options, everywhere,
            "listen on every interface, and print a link for friends"),
    SP_OPTION(NUMBER, "bots", "N", sp_serve_options, bots,
              "bots in the room main; with one for every team it plays by itself",
              .default_value = "0", .max = SP_MAX_TEAMS),
    SP_OPTION(TEXT, "rotation", "LIST", sp_serve_options, rotation,
              "maps for the room main to play in turn, between commas"),
    SP_OPTION(TEXT, "record", "DIR", sp_serve_options, record,
              "write each match to a .spate file in this folder"),
    SP_OPTION(NUMBER, "record-limit", "MEGABYTES", sp_serve_options, record_megabytes,
              "delete the folder's oldest recordings to keep it within this; 0 is no limit",
              .default_value = "0", .max = 1000000000),
    SP_OPTION(TEXT, "replay", "FILE", sp_serve_options, replay,
              "replay this recording in the room main"),
    SP_OPTION(NUMBER, "spectator-delay", "SECONDS", sp_serve_options, spectator_delay,
              "hold back all that spectators get", .default_value = "0",
              .max = SP_MAX_DELAY_SECONDS),
    SP_OPTION(TEXT, "effects", "DIR", sp_serve_options, effects,
              "visual effects, as NAME.json, that add to the built-in ones or replace them"),
    SP_FLAG("allow-uploads", sp_serve_options, uploads,
            "let a room's host play on a picture of their own"),
    SP_OPTION(NUMBER, "threads", "N", sp_serve_options, threads,
              "cores to size the threads and budgets for; 0 takes the machine's, or its CPU quota",
              .default_value = "0", .max = 1024),
    SP_OPTION(CHOICE, "log-format", "KIND", sp_serve_options, log_format,
              "of the log on standard error", .default_value = "text", .choices = LOG_FORMATS),
    SP_OPTION(TEXT, "allow-origin", "LIST", sp_serve_options, allowed_origins,
              "other sites whose pages may connect, such as https://example.org, between commas; * "
              "allows all"),
    SP_OPTION(TEXT, "trusted-proxy", "LIST", sp_serve_options, proxies,
              "proxies whose X-Forwarded-For is believed: addresses or networks, such as "
              "10.0.0.0/8, between commas"),
    SP_OPTION(
        TEXT, "operator-token-file", "FILE", sp_serve_options, token_file,
        "holds a token that makes its bearer a host of every room; or set SPATE_OPERATOR_TOKEN"),
    {0},
};
