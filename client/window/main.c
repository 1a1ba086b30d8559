#include "client/window/app.h"
#include "client/window/projector.h"
#include "common/base/file.h"
#include "common/base/text.h"

#include <signal.h>
#include <stdio.h>

enum { EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

static int fail(int status, sp_error *error) {
    sp_text_clean(error->text, true);
    if (error->text[0]) fprintf(stderr, "spate-play: %s\n", error->text);
    return status;
}

static void draw(sp_app *app) {
    sp_display *display = &app->display;
    if (!sp_display_measure(display) ||
        !sp_scene_set_viewport(app->scene, display->width, display->height)) {
        sp_ui_end(&app->ui);
        return;
    }
    sp_inside_lay_out(app);
    uint8_t *pixels = sp_scene_draw(app->scene);
    sp_ui_begin(&app->ui, sp_painter_on(pixels, display->width, display->height, app->font));
    (sp_app_in_room(app) ? sp_inside_draw : sp_door_draw)(app);
    sp_ui_end(&app->ui);
    sp_display_show(display, pixels);
}

static void on_due(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

/* Reads the network until `due`. A screen that keeps its own time has done most of the waiting. */
static void listen_until(sp_app *app, uv_timer_t *timer, sp_time due) {
    sp_time wait = due - (sp_time)uv_hrtime();
    uv_update_time(&app->loop);
    if (wait >= SP_MILLISECOND) {
        uv_timer_start(timer, on_due, (uint64_t)(wait / SP_MILLISECOND), 0);
        uv_run(&app->loop, UV_RUN_DEFAULT);
    }
    uv_run(&app->loop, UV_RUN_NOWAIT);
}

static void run(sp_app *app) {
    uv_timer_t timer;
    uv_loop_init(&app->loop);
    uv_timer_init(&app->loop, &timer);
    sp_time start = app->now = (sp_time)uv_hrtime();
    if (app->options.browse && !app->own_server)
        sp_session_browse(app);
    else
        sp_session_join(app, !app->options.watch && !app->own_server, app->options.create);
    while (!app->quitting && (!app->options.seconds || app->now - start < app->options.seconds)) {
        sp_time before = app->now;
        app->now = (sp_time)uv_hrtime();
        float seconds = (float)(app->now - before) / SP_SECOND;
        sp_input_take(app);
        sp_steering_move(app, seconds);
        sp_session_tend(app);
        sp_scene_advance(app->scene, seconds);
        draw(app);
        sp_audio_play(&app->audio, app->sounds | sp_scene_take_sounds(app->scene),
                      sp_scene_battle(app->scene), app->options.mute);
        app->sounds = 0;
        listen_until(app, &timer, app->now + SP_SECOND / app->display.refresh_rate);
    }
    for (int i = 0; i < SP_MOST_PLAYERS; i++)
        sp_player_leave(&app->players[i]);
    uv_close((uv_handle_t *)&timer, NULL);
    uv_run(&app->loop, UV_RUN_DEFAULT);
    uv_loop_close(&app->loop);
}

static int open_and_run(sp_app *app) {
    const sp_play_options *options = &app->options;
    sp_error error = {"out of memory."};
    app->scene = sp_scene_create();
    app->font = sp_font_create();
    bool opened = app->scene && app->font &&
                  sp_display_open(&app->display, options->width, options->height, &error);
    if (opened) {
        if (options->fullscreen) sp_display_set_full(&app->display, true);
        sp_session_set_effects(app, options->effects);
        sp_audio_open(&app->audio);
        run(app);
    }
    sp_audio_close(&app->audio);
    sp_display_close(&app->display);
    sp_font_destroy(app->font);
    sp_scene_destroy(app->scene);
    if (!opened) return fail(EXIT_FAILED, &error);
    return app->failed || app->reconnecting ? EXIT_FAILED : 0;
}

static bool read_token(sp_app *app, const char *path, sp_error *error) {
    char *text = sp_file_read_text(path, error);
    if (!text) return false;
    sp_text_trim(text);
    bool fits = text[0] && strlen(text) < sizeof app->operator_token;
    SP_TEXT_SET(app->operator_token, text);
    free(text);
    return fits ||
           sp_fail(error, "%s: a token has 1 to %zu bytes.", path, sizeof app->operator_token - 1);
}

static int play(sp_app *app, char **arguments) {
    const sp_play_options *options = &app->options;
    sp_error error;
    if (!sp_play_options_parse(&app->options, arguments, &error) ||
        (options->token_file && !read_token(app, options->token_file, &error)))
        return fail(EXIT_BAD_INPUT, &error);
    if (options->help) return 0;
    SP_TEXT_SET(app->name, options->names[0] ? options->names[0] : "");
    SP_TEXT_SET(app->password, options->password ? options->password : "");
    signal(SIGPIPE, SIG_IGN);
    int status = 0;
    pid_t projector = 0;
    if (options->file) {
        sp_endpoint endpoint;
        projector = sp_projector_start(options->file, &endpoint, &status, &error);
        if (!projector) return fail(status, &error);
        sp_text_append(app->address, sizeof app->address, "%s:%s", endpoint.host, endpoint.port);
        app->own_server = true;
    } else {
        SP_TEXT_SET(app->address, options->address);
        sp_room_of_link(app->room_name, sizeof app->room_name, options->address);
        if (options->room) SP_TEXT_SET(app->room_name, options->room);
    }
    status = open_and_run(app);
    sp_projector_stop(projector);
    return status;
}

int main(int count, char **arguments) {
    sp_app *app = calloc(1, sizeof *app);
    int status = app && count ? play(app, arguments + 1) : EXIT_FAILED;
    free(app);
    return status;
}
