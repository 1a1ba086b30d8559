#include "client/window/app.h"
#include "common/os/streams.h"
#include "common/text/text.h"

#include <signal.h>
#include <stdio.h>

static int play(sp_app *app, char **arguments, sp_error *error) {
    if (!sp_play_options_parse(&app->options, arguments, error)) return SP_PLAY_BAD_INPUT;
    if (app->options.help) return 0;
    signal(SIGPIPE, SIG_IGN);
    int status = sp_app_open(app, error);
    if (!status) {
        while (!app->quitting)
            sp_app_turn(app);
        status = app->failed || sp_client_reconnecting(&app->client) ? SP_PLAY_FAILED : 0;
    }
    sp_app_close(app);
    return status;
}

int main(int count, char **arguments) {
    sp_reserve_standard_streams();
    sp_app *app = calloc(1, sizeof *app);
    sp_error error = {0};
    int status = app && count ? play(app, arguments + 1, &error) : SP_PLAY_FAILED;
    free(app);
    sp_text_clean(error.text, true);
    if (status && error.text[0]) fprintf(stderr, "spate-play: %s\n", error.text);
    return status;
}
