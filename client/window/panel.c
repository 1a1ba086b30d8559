#include "client/window/panel.h"

#include "client/render/palette.h"
#include "client/render/text/hud.h"
#include "client/window/tabs.h"

static const char *const TABS[] = {"Seats", "Map", "Rules", "People", "Settings"};
static void (*const ROOM_TABS[])(sp_ui *, sp_client *, sp_list_view *, sp_rect) = {
    sp_tab_seats, sp_tab_maps, sp_tab_rules, sp_tab_people};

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

static void draw_settings(sp_panel *panel, sp_ui *ui, sp_client *client, sp_rect space) {
    client->muted ^= draw_setting(ui, &space, "Sound", client->muted ? "off" : "on");
    if (draw_setting(ui, &space, "Effects", SP_EFFECTS_NAMES[client->effects]))
        sp_client_set_effects(client, client->effects + 1);
    if (draw_setting(ui, &space, "Detail (1 is exact)", SP_DETAIL_NAMES[client->detail]))
        sp_client_set_detail(client, client->detail + 1);
    if (draw_setting(ui, &space, "Full screen", sp_display_is_full(panel->display) ? "on" : "off"))
        sp_display_toggle_full(panel->display);
    sp_ui_top(ui, &space, 0.3F);
    int end = sp_ui_pages(ui, &space, 1.15F, SP_COUNT(KEYS), &panel->list);
    for (int i = panel->list.first_row; i < end; i++) {
        sp_rect line = sp_ui_top(ui, &space, 1.15F);
        sp_ui_text(ui, sp_ui_left(ui, &line, 8.5F), SP_ALIGN_LEFT, 0.95F, SP_FAINT_RGB, KEYS[i][0]);
        sp_ui_text(ui, line, SP_ALIGN_LEFT, 0.95F, SP_TEXT_RGB, KEYS[i][1]);
    }
}

void sp_panel_draw_start(sp_ui *ui, sp_client *client, sp_rect line) {
    sp_local_player *host = sp_players_host(&client->players);
    int team = sp_client_team(client);
    bool ready = team >= 0 && client->room.seats[team].ready;
    if (team >= 0 &&
        sp_ui_button(ui, sp_ui_share(ui, &line, host ? 2 : 1), ready || host ? SP_PLAIN : SP_CHOSEN,
                     ready ? "Not ready" : "Ready"))
        sp_players_set_ready(&client->players, !ready);
    if (host && sp_ui_button(ui, line, SP_CHOSEN,
                             client->room.phase == spate_PHASE_RESULT ? "Rematch" : "Start"))
        SP_SEND(host, start, 0);
}

static sp_navigation draw_exits(sp_ui *ui, sp_client *client, sp_rect line) {
    bool seated = sp_client_team(client) >= 0;
    bool browses = !client->shows_file;
    sp_navigation where = SP_STAY;
    if (sp_ui_button(ui, sp_ui_share(ui, &line, 1 + browses + seated), SP_PLAIN, "Quit"))
        where = SP_GO_QUIT;
    if (browses && sp_ui_button(ui, sp_ui_share(ui, &line, 1 + seated), SP_PLAIN, "Other rooms"))
        where = SP_GO_BROWSE;
    if (seated && sp_ui_button(ui, line, SP_PLAIN, "Only watch"))
        SP_SEND(client->players.each, stand, 0);
    return where;
}

static void draw_actions(sp_panel *panel, sp_ui *ui, sp_client *client, sp_rect line) {
    sp_local_player *host = sp_players_host(&client->players);
    if (!sp_client_in_match(client) && !client->room.replay) {
        sp_panel_draw_start(ui, client, line);
        return;
    }
    if (host && !client->room.replay) {
        if (sp_ui_button(ui, sp_ui_share(ui, &line, 3), SP_PLAIN, "End match"))
            SP_SEND(host, abort, 0);
        if (sp_ui_button(ui, sp_ui_share(ui, &line, 2), SP_PLAIN,
                         client->room.phase == spate_PHASE_PAUSED ? "Resume" : "Pause"))
            sp_client_toggle_pause(client);
    }
    if (sp_ui_button(ui, line, SP_CHOSEN, "Back")) panel->open = false;
}

static const char *advice(sp_client *client) {
    if (sp_client_in_match(client) || client->room.replay) return "";
    for (int team = 0; team < client->room.seats_count; team++)
        if (!client->room.seats[team].member && !client->room.seats[team].bot[0])
            return sp_players_host(&client->players) ? "Start, and bots take the open seats."
                                                     : "Waiting for more players, or for the host.";
    return "It starts when every player is ready.";
}

sp_navigation sp_panel_draw(sp_panel *panel, sp_ui *ui, sp_client *client, sp_rect rect) {
    const spate_Room *room = &client->room;
    sp_rect space = sp_ui_panel(ui, rect);
    sp_ui_text(ui, sp_ui_top(ui, &space, 1.9F), SP_ALIGN_LEFT, 1.7F, SP_TEXT_RGB, room->name);
    sp_ui_label(ui, sp_ui_top(ui, &space, 1.5F), SP_ALIGN_LEFT, SP_FAINT_RGB,
                "%s · %u watching%s%s", client->map_title[0] ? client->map_title : room->map,
                room->spectators, room->unlisted ? " · unlisted" : "",
                room->locked ? " · password" : "");
    sp_rect tabs = sp_ui_top(ui, &space, 2);
    for (int tab = 0; tab < SP_COUNT(TABS); tab++) {
        if (!sp_ui_button(ui, sp_ui_share(ui, &tabs, SP_COUNT(TABS) - tab),
                          tab == panel->tab ? SP_CHOSEN : SP_PLAIN, TABS[tab]))
            continue;
        panel->tab = tab;
        panel->list.first_row = 0;
    }
    sp_ui_top(ui, &space, 0.3F);
    sp_rect exits = sp_ui_bottom(ui, &space, 2);
    sp_rect line = sp_ui_bottom(ui, &space, 2.6F);
    sp_rect hint = sp_ui_bottom(ui, &space, 1.6F);
    if (!sp_client_in_match(client) && sp_client_seconds_left(client))
        sp_ui_label(ui, hint, SP_ALIGN_CENTRE, SP_TEXT_RGB, "The match starts in %s.",
                    sp_hud_clock(sp_client_seconds_left(client)).text);
    else
        sp_ui_text(ui, hint, SP_ALIGN_CENTRE, 0.9F, SP_FAINT_RGB, advice(client));
    if (panel->tab < SP_COUNT(ROOM_TABS))
        ROOM_TABS[panel->tab](ui, client, &panel->list, space);
    else
        draw_settings(panel, ui, client, space);
    sp_navigation where = draw_exits(ui, client, exits);
    draw_actions(panel, ui, client, line); /* last, since the focus starts there */
    return where;
}
