/* The whole of spate-play, on one thread. Each turn of its loop takes input, tends the connections,
 * draws, and reads the network until the next picture is due.
 *
 * Everyone at the machine has a connection. The first player's brings the pictures and the news. */
#pragma once

#include "client/render/messages/apply_message.h"
#include "client/render/text/hud.h"
#include "client/window/audio.h"
#include "client/window/display.h"
#include "client/window/local_player.h"
#include "client/window/options.h"
#include "client/window/paged_list.h"
#include "client/window/ui.h"

enum { SP_POWERS = 5, SP_LOG_LINES = 12, SP_CONTROLLERS_BYTES = 768 };

typedef struct {
    uint32_t member;
    char name[SP_NAME_BYTES];
} sp_writer;

typedef struct {
    sp_time time;
    uint32_t rgb;
    char text[1400];
    sp_writer writer; /* member 0 unless it is chat */
} sp_log_line;

typedef struct {
    sp_play_options options; /* the window changes some of them */
    uv_loop_t loop;
    uv_timer_t timer;
    sp_time opened, now;
    bool quitting, failed;
    pid_t own_server; /* or 0 */
    sp_display display;
    sp_audio audio;
    uint32_t sounds; /* to start */
    sp_scene *scene;
    sp_font *font;
    sp_ui ui;

    sp_local_player players[SP_MAX_PLAYERS];
    SDL_GameController *pads[SP_MAX_PLAYERS];
    bool mouse_steers, mouse_moved; /* the latter only in this turn */
    /* `room_name` has room for more than the limit, so that the server can name the limit. */
    char address[SP_ADDRESS_BYTES], name[SP_NAME_BYTES], room_name[128], password[128];
    char operator_token[128];
    sp_error trouble; /* shown at the door */
    sp_time next_listing;

    spate_Welcome welcome;
    spate_MapList maps; /* a part of the server's list */
    bool maps_asked;
    sp_paged_list rooms; /* of spate_RoomInfo */
    spate_Room room;     /* with no seats while at the door */
    char map_title[128];
    sp_paged_list roster;       /* of spate_Member */
    char search[SP_NAME_BYTES]; /* for the rooms, or the roster */
    spate_Result result;
    spate_Timeline timeline;
    spate_Frame frame; /* with no teams unless it is of this match */
    bool has_result, reconnecting;
    sp_time phase_ends; /* 0 if that is not known */
    int counted;        /* the countdown's last second that was sounded */

    int log_count;
    sp_log_line log[SP_LOG_LINES];
    char draft[4 * SP_MAX_CHAT_CHARACTERS + 1];
    uint32_t draft_allies[SP_MAX_TEAMS]; /* who they were when the draft was begun */
    sp_writer chosen_writer;             /* whom the host may mute or kick from the chat */
    sp_log_line notice;                  /* the newest, which is also shown over everything */
    bool to_allies, menu_open, scrubbing;
    int tab, first_row;
    int shown_field;     /* a team, or -1 */
    int64_t seek_wanted; /* a tick, or -1 */
    sp_time next_seek;
} sp_app;

enum { SP_PLAY_FAILED = 1, SP_PLAY_BAD_INPUT = 2 };

/* The app starts zeroed but for its options, and is closed even if it did not open. This returns 0,
 * or else the status to exit with; `error` is then empty if the cause has been printed. */
int sp_app_open(sp_app *app, sp_error *error);
void sp_app_turn(sp_app *app);
void sp_app_close(sp_app *app);

/* Starts a server of its own, and makes that the address. It returns as `sp_app_open` does. */
int sp_app_serve(sp_app *app, sp_error *error);

static inline bool sp_app_in_room(const sp_app *app) {
    return app->room.seats_count;
}

static inline bool sp_app_in_match(const sp_app *app) {
    return app->room.phase != spate_PHASE_LOBBY && app->room.phase != spate_PHASE_RESULT;
}

static inline bool sp_app_shows_panel(const sp_app *app) {
    return app->menu_open || app->room.phase == spate_PHASE_LOBBY;
}

static inline int sp_app_tick_rate(const sp_app *app) {
    return sp_clamp(sp_room_rule(&app->room, "tick-rate", 60), 1, 1000);
}

/* Whole seconds that `Room.countdown_ms` has left. */
static inline int sp_app_seconds_left(const sp_app *app) {
    return app->phase_ends > app->now ? (int)((app->phase_ends - app->now - 1) / SP_SECOND) + 1 : 0;
}

static inline bool sp_app_finds(const sp_app *app, const char *name) {
    return strcasestr(name, app->search);
}

/* A bot steers for a player who is there, but has not steered for a while. */
static inline bool sp_seat_is_idle(const spate_Seat *seat) {
    return seat->member && seat->bot[0] && !seat->away;
}

/* session.c: coming and going */
void sp_session_join(sp_app *app, bool play, bool create);
void sp_session_browse(sp_app *app);
void sp_session_update(sp_app *app);
void sp_session_set_players(sp_app *app, int count);
void sp_session_set_ready(sp_app *app, bool ready);
void sp_session_set_detail(sp_app *app, int choice);
void sp_session_set_effects(sp_app *app, int level);
void sp_session_show_field(sp_app *app, int team);

/* Whoever at this machine may act as the room's host, or NULL. */
sp_local_player *sp_session_host(sp_app *app);

/* heard.c: what the server says. `context` is the app. */
void sp_messages_for_first(void *context, const spate_ServerMessage *message);
void sp_messages_for_others(void *context, const spate_ServerMessage *message);

/* Shows a line in the window, and prints it. */
SP_PRINTF(3, 4) void sp_messages_log(sp_app *app, uint32_t rgb, const char *format, ...);

/* The same for a refusal, which is also shown over everything for a few seconds. */
void sp_messages_notice(sp_app *app, const char *text);

/* Words who steered a team and for how long. It is empty unless there were several. */
void sp_messages_controllers(const sp_app *app, int team, char *text, size_t size);

/* The teams as the HUD wants them: of `standings` if there are any, or else of the room. */
sp_hud sp_messages_hud(const sp_app *app, const spate_Standing *standings, int count);
sp_hud sp_messages_result(const sp_app *app, char *headline, size_t size);

/* input.c and steering.c: mouse, keys and gamepads */
void sp_input_take(sp_app *app);
void sp_steering_move(sp_app *app, float seconds);
void sp_steering_throw(sp_app *app, sp_local_player *player, int power);
void sp_steering_plug(sp_app *app, const SDL_ControllerDeviceEvent *event);

/* Whose a gamepad is, and whose a set of keys: 1 for the arrows, 2 for WASD, 3 for IJKL. */
sp_local_player *sp_steering_pad_owner(sp_app *app, SDL_JoystickID pad);
sp_local_player *sp_steering_key_owner(sp_app *app, int set);

/* The screens: door.c, panel.c with its tabs.c, inside.c, chat.c and timeline.c */
enum { SP_PANEL_UNITS = 28, SP_TIMELINE_UNITS = 7 };
void sp_connect_screen_draw(sp_app *app);
void sp_connect_screen_enter(sp_app *app);
void sp_panel_draw(sp_app *app, sp_rect rect);
void sp_panel_draw_start(sp_app *app, sp_rect line);
void sp_tab_seats(sp_app *app, sp_rect space);
void sp_tab_maps(sp_app *app, sp_rect space);
void sp_tab_rules(sp_app *app, sp_rect space);
void sp_tab_people(sp_app *app, sp_rect space);

/* Cuts the host's buttons to mute and kick off the right of `line`. */
void sp_tab_draw_sanctions(sp_app *app, sp_rect *line, uint32_t member);
void sp_room_screen_lay_out(sp_app *app);
void sp_room_screen_draw(sp_app *app);
void sp_room_screen_toggle_pause(sp_app *app);
void sp_chat_draw(sp_app *app, sp_rect space);
void sp_chat_open(sp_app *app);
void sp_chat_send(sp_app *app);
void sp_chat_toggle_allies(sp_app *app);

/* Call it before each turn's input: a line is meant for the allies at the time that it is begun. */
void sp_chat_note_allies(sp_app *app);
void sp_timeline_draw(sp_app *app, sp_rect rect);

/* Returns whether the key is one of a replay's. */
bool sp_timeline_key(sp_app *app, SDL_Keycode key);
