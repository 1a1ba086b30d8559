#include "client/window/app.h"

#include "client/window/own_server.h"
#include "common/os/file.h"
#include "common/text/text.h"

#include <stdio.h>

static void draw(sp_app *app) {
    sp_display *display = &app->display;
    if (!sp_display_measure(display) ||
        !sp_scene_set_viewport(app->scene, display->width, display->height)) {
        sp_ui_end(&app->ui);
        return;
    }
    sp_room_screen_lay_out(app);
    uint8_t *pixels = sp_scene_draw(app->scene);
    sp_ui_begin(&app->ui, sp_painter_on(pixels, display->width, display->height, app->font));
    (sp_app_in_room(app) ? sp_room_screen_draw : sp_connect_screen_draw)(app);
    sp_ui_end(&app->ui);
    sp_display_show(display, pixels);
}

static void on_due(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

/* Reads the network until `due`. A screen that keeps its own time has done most of the waiting. */
static void listen_until(sp_app *app, sp_time due) {
    sp_time wait = due - (sp_time)uv_hrtime();
    uv_update_time(&app->loop);
    if (wait >= SP_MILLISECOND) {
        uv_timer_start(&app->timer, on_due, (uint64_t)(wait / SP_MILLISECOND), 0);
        uv_run(&app->loop, UV_RUN_DEFAULT);
    }
    uv_run(&app->loop, UV_RUN_NOWAIT);
}

void sp_app_turn(sp_app *app) {
    sp_time before = app->now;
    app->now = (sp_time)uv_hrtime();
    float seconds = (float)(app->now - before) / SP_SECOND;
    sp_chat_note_allies(app);
    sp_input_take(app);
    sp_steering_move(app, seconds);
    sp_session_update(app);
    sp_scene_advance(app->scene, seconds);
    draw(app);
    sp_audio_play(&app->audio, app->sounds | sp_scene_take_sounds(app->scene),
                  sp_scene_battle(app->scene), app->options.mute);
    app->sounds = 0;
    listen_until(app, app->now + SP_SECOND / app->display.refresh_rate);
    if (app->quitting || !app->options.seconds || app->now - app->opened < app->options.seconds)
        return;
    app->quitting = true;
    if (app->welcome.version) return;
    app->failed = true;
    fputs("spate-play: the time was up before the server answered.\n", stderr);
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

int sp_app_serve(sp_app *app, sp_error *error) {
    sp_endpoint endpoint;
    int status;
    sp_local_server_stop(app->own_server);
    app->own_server = sp_local_server_start(app->options.file, &endpoint, &status, error);
    if (!app->own_server) return status;
    app->address[0] = app->room_name[0] = error->text[0] = '\0';
    sp_text_append(app->address, sizeof app->address, "%s:%s", endpoint.host, endpoint.port);
    return 0;
}

int sp_app_open(sp_app *app, sp_error *error) {
    const sp_play_options *options = &app->options;
    if (options->token_file && !read_token(app, options->token_file, error))
        return SP_PLAY_BAD_INPUT;
    SP_TEXT_SET(app->name, options->names[0] ? options->names[0] : "");
    SP_TEXT_SET(app->password, options->password ? options->password : "");
    SP_TEXT_SET(app->address, options->address ? options->address : "");
    sp_room_of_link(app->room_name, sizeof app->room_name, &app->options.watch, app->address);
    if (options->room) SP_TEXT_SET(app->room_name, options->room);
    int status = options->file ? sp_app_serve(app, error) : 0;
    if (status) return status;

    app->scene = sp_scene_create();
    app->font = sp_font_create();
    if (!sp_display_open(&app->display, options->width, options->height, error))
        return SP_PLAY_FAILED;
    if (!app->scene || !app->font || uv_loop_init(&app->loop) != 0) {
        sp_error_set(error, "out of memory, or of descriptors.");
        return SP_PLAY_FAILED;
    }
    uv_timer_init(&app->loop, &app->timer);
    if (options->fullscreen) sp_display_set_full(&app->display, true);
    sp_session_set_effects(app, options->effects);
    sp_scene_set_spreading(app->scene, !options->file);
    sp_audio_open(&app->audio);
    app->opened = app->now = (sp_time)uv_hrtime();
    if (options->browse && !options->file)
        sp_session_browse(app);
    else
        sp_session_join(app, !options->watch && !options->file, options->create && !options->file);
    return 0;
}

void sp_app_close(sp_app *app) {
    if (app->opened) {
        for (int i = 0; i < SP_MAX_PLAYERS; i++)
            sp_local_player_leave(&app->players[i]);
        uv_close((uv_handle_t *)&app->timer, NULL);
        uv_run(&app->loop, UV_RUN_DEFAULT);
        uv_loop_close(&app->loop);
    }
    sp_paged_list_clear(&app->rooms);
    sp_paged_list_clear(&app->roster);
    sp_audio_close(&app->audio);
    sp_display_close(&app->display);
    sp_font_destroy(app->font);
    sp_scene_destroy(app->scene);
    sp_local_server_stop(app->own_server);
}
