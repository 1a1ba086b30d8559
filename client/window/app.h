/* The whole of spate-play, on one thread. It owns the parts, and no part knows it.
 * Each turn of its loop takes input, updates the connections, draws, and reads the network until
 * the next picture is due. */
#pragma once

#include "client/window/audio.h"
#include "client/window/connect_screen.h"
#include "client/window/room_screen.h"
#include "common/os/child_server.h"

typedef struct {
    sp_play_options options;
    uv_loop_t loop;
    uv_timer_t timer;
    sp_time opened;
    bool quitting, failed;
    sp_child_server own_server;

    sp_display display;
    sp_audio audio;
    sp_font *font;
    sp_ui ui;
    sp_client client;
    sp_connect_screen connect;
    sp_room_screen room;
} sp_app;

enum { SP_PLAY_FAILED = 1, SP_PLAY_BAD_INPUT = 2 };

/* The app starts zeroed but for its options, and is closed even if it did not open. This returns 0,
 * or else the status to exit with; `error` is then empty if the cause has been printed. */
int sp_app_open(sp_app *app, sp_error *error);
void sp_app_turn(sp_app *app);
void sp_app_navigate(sp_app *app, sp_navigation where);
void sp_app_close(sp_app *app);
