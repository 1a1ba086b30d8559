/* The lobby, which is also the menu during a match. */
#include "client/render/palette.h"
#include "client/window/app.h"

static const char *const KEYS[][2] = {
    {"Steer", "mouse; arrows; WASD; IJKL"},
    {"", "(one each, for more players)"},
    {"Throw a power", "1 to 5, click, Space, or as shown"},
    {"Zoom", "wheel, or + and -; 0 fits"},
    {"Pan", "drag with the right button"},
    {"Flow field", "F"},
    {"Chat", "Enter"},
    {"Ready; pause", "R; P"},
    {"Sound; effects", "M; V"},
    {"Menu; full screen", "Esc; F11"},
    {"Gamepad", "stick steers, A throws,"},
    {"", "triggers zoom, Start is the menu"},
};

static bool draw_setting(sp_ui *ui, sp_rect *space, const char *title, const char *value) {
    sp_rect line = sp_ui_top(ui, space, 1.9F);
    sp_ui_text(ui, line, SP_ALIGN_LEFT, 1, SP_FAINT_RGB, title);
    return sp_ui_button(ui, sp_ui_right(ui, &line, 6), SP_PLAIN, value);
}

static void draw_settings(sp_app *app, sp_rect space) {
    sp_ui *ui = &app->ui;
    sp_play_options *options = &app->options;
    bool full = sp_display_is_full(&app->display);
    options->mute ^= draw_setting(ui, &space, "Sound", options->mute ? "off" : "on");
    if (draw_setting(ui, &space, "Effects", SP_EFFECTS_NAMES[options->effects]))
        sp_session_set_effects(app, options->effects + 1);
    if (draw_setting(ui, &space, "Detail (1 is exact)", SP_DETAIL_NAMES[options->detail]))
        sp_session_set_detail(app, options->detail + 1);
    if (draw_setting(ui, &space, "Full screen", full ? "on" : "off"))
        sp_display_set_full(&app->display, !full);
    sp_ui_top(ui, &space, 0.3F);
    int end = sp_ui_pages(ui, &space, 1.15F, SP_COUNT(KEYS), &app->first_row);
    for (int i = app->first_row; i < end; i++) {
        sp_rect line = sp_ui_top(ui, &space, 1.15F);
        sp_ui_text(ui, sp_ui_left(ui, &line, 8.5F), SP_ALIGN_LEFT, 0.95F, SP_FAINT_RGB, KEYS[i][0]);
        sp_ui_text(ui, line, SP_ALIGN_LEFT, 0.95F, SP_TEXT_RGB, KEYS[i][1]);
    }
}

static const struct {
    const char *name;
    void (*draw)(sp_app *app, sp_rect space);
} TABS[] = {{"Seats", sp_tab_seats},
            {"Map", sp_tab_maps},
            {"Rules", sp_tab_rules},
            {"People", sp_tab_people},
            {"Settings", draw_settings}};

void sp_panel_draw_start(sp_app *app, sp_rect line) {
    sp_ui *ui = &app->ui;
    sp_local_player *host = sp_session_host(app);
    int team = sp_local_player_team(app->players);
    bool ready = team >= 0 && app->room.seats[team].ready;
    if (team >= 0 &&
        sp_ui_button(ui, sp_ui_share(ui, &line, host ? 2 : 1), ready || host ? SP_PLAIN : SP_CHOSEN,
                     ready ? "Not ready" : "Ready"))
        sp_session_set_ready(app, !ready);
    if (host && sp_ui_button(ui, line, SP_CHOSEN,
                             app->room.phase == spate_PHASE_RESULT ? "Rematch" : "Start"))
        SP_SEND(host, start, 0);
}

static void draw_actions(sp_app *app, sp_rect leaving, sp_rect line) {
    sp_ui *ui = &app->ui;
    sp_local_player *host = sp_session_host(app);
    bool seated = sp_local_player_team(app->players) >= 0;
    if (sp_ui_button(ui, sp_ui_share(ui, &leaving, 1 + !app->options.file + seated), SP_PLAIN,
                     "Quit"))
        app->quitting = true;
    if (!app->options.file &&
        sp_ui_button(ui, sp_ui_share(ui, &leaving, 1 + seated), SP_PLAIN, "Other rooms"))
        sp_session_browse(app);
    if (seated && sp_ui_button(ui, leaving, SP_PLAIN, "Only watch"))
        SP_SEND(app->players, stand, 0);
    if (!sp_app_in_match(app) && !app->room.replay) {
        sp_panel_draw_start(app, line);
        return;
    }
    if (host && !app->room.replay) {
        if (sp_ui_button(ui, sp_ui_share(ui, &line, 3), SP_PLAIN, "End match"))
            SP_SEND(host, abort, 0);
        if (sp_ui_button(ui, sp_ui_share(ui, &line, 2), SP_PLAIN,
                         app->room.phase == spate_PHASE_PAUSED ? "Resume" : "Pause"))
            sp_room_screen_toggle_pause(app);
    }
    if (sp_ui_button(ui, line, SP_CHOSEN, "Back")) app->menu_open = false;
}

static const char *advice(sp_app *app) {
    if (sp_app_in_match(app) || app->room.replay) return "";
    for (int team = 0; team < app->room.seats_count; team++)
        if (!app->room.seats[team].member && !app->room.seats[team].bot[0])
            return sp_session_host(app) ? "Start, and bots take the open seats."
                                        : "Waiting for more players, or for the host.";
    return "It starts when every player is ready.";
}

void sp_panel_draw(sp_app *app, sp_rect rect) {
    sp_ui *ui = &app->ui;
    const spate_Room *room = &app->room;
    sp_rect space = sp_ui_panel(ui, rect);
    sp_ui_text(ui, sp_ui_top(ui, &space, 1.9F), SP_ALIGN_LEFT, 1.7F, SP_TEXT_RGB, room->name);
    sp_ui_label(ui, sp_ui_top(ui, &space, 1.5F), SP_ALIGN_LEFT, SP_FAINT_RGB,
                "%s · %u watching%s%s", app->map_title[0] ? app->map_title : room->map,
                room->spectators, room->unlisted ? " · unlisted" : "",
                room->locked ? " · password" : "");
    sp_rect tabs = sp_ui_top(ui, &space, 2);
    for (int tab = 0; tab < SP_COUNT(TABS); tab++) {
        if (!sp_ui_button(ui, sp_ui_share(ui, &tabs, SP_COUNT(TABS) - tab),
                          tab == app->tab ? SP_CHOSEN : SP_PLAIN, TABS[tab].name))
            continue;
        app->tab = tab;
        app->first_row = 0;
    }
    sp_ui_top(ui, &space, 0.3F);
    sp_rect leaving = sp_ui_bottom(ui, &space, 2);
    sp_rect line = sp_ui_bottom(ui, &space, 2.6F);
    sp_rect hint = sp_ui_bottom(ui, &space, 1.6F);
    if (!sp_app_in_match(app) && sp_app_seconds_left(app))
        sp_ui_label(ui, hint, SP_ALIGN_CENTRE, SP_TEXT_RGB, "The match starts in %s.",
                    sp_hud_clock(sp_app_seconds_left(app)).text);
    else
        sp_ui_text(ui, hint, SP_ALIGN_CENTRE, 0.9F, SP_FAINT_RGB, advice(app));
    TABS[app->tab].draw(app, space);
    draw_actions(app, leaving, line);
}
