#include "common/base/file.h"
#include "common/base/text.h"
#include "server/cli/cli.h"
#include "server/cli/invitation.h"
#include "server/cli/stage.h"
#include "server/effects/catalog.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

extern const sp_embedded SP_WEB_FILES[];

enum { LEAST_TOKEN_BYTES = 8, MOST_TOKEN_BYTES = 127 };

typedef struct {
    const char *listen, *allowed_origins, *token_file, *record, *replay, *effects;
    bool everywhere, uploads;
    int bots, record_megabytes, spectator_delay;
    int log_format;
} options;

static const char *const LOG_FORMATS[] = {"text", "json", NULL};

static const sp_option OPTIONS[] = {
    {.name = "listen",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(options, listen),
     .value_name = "HOST:PORT",
     .fallback = SP_DEFAULT_ENDPOINT,
     .help = "where to listen; port 0 picks a free one"},
    {.name = "public",
     .kind = SP_OPTION_FLAG,
     .offset = offsetof(options, everywhere),
     .help = "listen on every interface, and print a link for friends"},
    {.name = "bots",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(options, bots),
     .value_name = "N",
     .fallback = "0",
     .most = SP_MAX_TEAMS,
     .help = "bots in the room main; with one for every team it plays by itself"},
    {.name = "record",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(options, record),
     .value_name = "DIR",
     .help = "write each match to a .spate file in this folder"},
    {.name = "record-limit",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(options, record_megabytes),
     .value_name = "MEGABYTES",
     .fallback = "0",
     .most = 1000000000,
     .help = "delete the folder's oldest recordings to keep it within this; 0 is no limit"},
    {.name = "replay",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(options, replay),
     .value_name = "FILE",
     .help = "replay this recording in the room main"},
    {.name = "spectator-delay",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(options, spectator_delay),
     .value_name = "SECONDS",
     .fallback = "0",
     .most = SP_MOST_DELAY_SECONDS,
     .help = "hold back all that spectators get"},
    {.name = "effects",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(options, effects),
     .value_name = "DIR",
     .help = "visual effects, as NAME.json, that add to the built-in ones or replace them"},
    {.name = "allow-uploads",
     .kind = SP_OPTION_FLAG,
     .offset = offsetof(options, uploads),
     .help = "let a room's host play on a picture of their own"},
    {.name = "log-format",
     .kind = SP_OPTION_CHOICE,
     .offset = offsetof(options, log_format),
     .value_name = "KIND",
     .fallback = "text",
     .choices = LOG_FORMATS,
     .help = "of the log on standard error"},
    {.name = "allow-origin",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(options, allowed_origins),
     .value_name = "LIST",
     .help = "other sites whose pages may connect, such as https://example.org, between commas; * "
             "allows all"},
    {.name = "operator-token-file",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(options, token_file),
     .value_name = "FILE",
     .help =
         "holds a token that makes its bearer a host of every room; or set SPATE_OPERATOR_TOKEN"},
    {0},
};

/* Leaves the token empty if there is none. Never quotes it. */
static bool read_operator_token(const char *path, char token[MOST_TOKEN_BYTES + 1],
                                sp_error *error) {
    static const char VARIABLE[] = "SPATE_OPERATOR_TOKEN";
    const char *variable = getenv(VARIABLE);
    if (!path && (!variable || !*variable)) return true;
    char *text = path ? sp_file_read_text(path, error) : strdup(variable);
    bool valid = text;
    if (text) {
        sp_text_trim(text);
        valid = (strlen(text) >= LEAST_TOKEN_BYTES && strlen(text) <= MOST_TOKEN_BYTES &&
                 sp_text_characters(text) > 0) ||
                sp_fail(error, "a token must be one line of text, of %d to %d bytes.",
                        LEAST_TOKEN_BYTES, MOST_TOKEN_BYTES);
        sp_text_copy(token, MOST_TOKEN_BYTES + 1, text);
    }
    free(text);
    if (!valid) sp_error_locate(error, path ? path : VARIABLE);
    return valid;
}

static bool prepare(const options *chosen, sp_stage *stage, sp_server_config *config,
                    sp_error *error) {
    if (chosen->bots > stage->teams)
        return sp_fail(error, "%d bots do not fit %d teams. Add --teams %d.", chosen->bots,
                       stage->teams, chosen->bots);
    if (!sp_endpoint_parse(&config->endpoint, chosen->listen, error) ||
        !sp_stage_build(stage, config->lobby.limits.max_leaves, error) ||
        !sp_catalog_load_built_ins(&stage->catalog, error))
        return false;
    if (stage->map->map.width * stage->map->map.height > config->lobby.limits.max_cells)
        return sp_fail(error, "%s has more cells than --max-cells allows.", stage->map_name);
    if (chosen->everywhere && !strchr(config->endpoint.host, ':'))
        strcpy(config->endpoint.host, "0.0.0.0");
    if (chosen->everywhere && strchr(config->endpoint.host, ':'))
        strcpy(config->endpoint.host, "::");
    uint32_t drawn = 1;
    if (stage->seed < 0) uv_random(NULL, NULL, &drawn, sizeof drawn, 0, NULL);

    config->site = (sp_site){SP_WEB_FILES, chosen->allowed_origins};
    sp_lobby_config *lobby = &config->lobby;
    lobby->catalog = &stage->catalog;
    lobby->settings = (sp_settings){NULL, stage->teams, stage->rules, stage->given_rules};
    sp_settings_set_map(&lobby->settings, stage->map);
    lobby->arena = stage->arena;
    lobby->bots = chosen->bots;
    lobby->bot = stage->bot;
    lobby->seed = stage->seed < 0 ? drawn : (uint64_t)stage->seed;
    lobby->simd = stage->simd;
    lobby->spectator_delay = chosen->spectator_delay;
    lobby->allows_uploads = chosen->uploads;
    lobby->logs_json = chosen->log_format == 1;
    config->record_folder = chosen->record;
    config->record_megabytes = chosen->record_megabytes;
    lobby->effects.data = sp_effects_compile(chosen->effects, &lobby->effects.size, error);
    if (!lobby->effects.data) return false;
    if (chosen->replay) lobby->replay = sp_replay_load(chosen->replay, error);
    return lobby->replay || !chosen->replay;
}

static int serve(const sp_server_config *config) {
    sp_error error;
    sp_server *server = sp_server_create(config, &error);
    if (!server) return sp_cli_fail(SP_EXIT_FAILED, &error);
    const char *host = config->endpoint.host;
    sp_print_invitation(server, strcmp(host, "0.0.0.0") == 0 || strcmp(host, "::") == 0,
                        SP_WEB_FILES[0].name);
    sp_server_run(server);
    sp_server_destroy(server);
    return SP_EXIT_DONE;
}

int sp_serve_main(char **arguments) {
    options chosen = {0};
    sp_stage stage = {.seed = -1};
    char token[MOST_TOKEN_BYTES + 1] = "";
    sp_server_config config = {.lobby.operator_token = token};
    const sp_option_group groups[] = {{"Options", OPTIONS, &chosen},
                                      SP_STAGE_OPTION_GROUPS(&stage),
                                      {"Limits", SP_LIMIT_OPTIONS, &config.lobby.limits},
                                      {0}};
    sp_command_line line = {
        "serve [OPTIONS]",
        "Hosts matches until it is interrupted. The match options and rules are those of\n"
        "the room main, and of each new room until its host changes them.",
        groups, NULL};
    int status;
    if (!sp_cli_parse(&line, arguments, &status)) return status;
    stage.given_rules = sp_options_given(SP_RULE_OPTIONS, arguments);
    stage.shaping.most_cells = config.lobby.limits.max_cells;
    sp_error error;
    bool ready = read_operator_token(chosen.token_file, token, &error) &&
                 prepare(&chosen, &stage, &config, &error);
    status = ready ? serve(&config) : sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    sp_replay_release(config.lobby.replay);
    free((void *)config.lobby.effects.data);
    sp_stage_destroy(&stage);
    return status;
}
