#include "client/window/room_screen.h"

#include "client/render/palette.h"
#include "client/window/match_status.h"
#include "client/window/standings.h"

#include <math.h>

#define NOTICE_TIME (6 * SP_SECOND)

enum { PANEL_UNITS = 28, TIMELINE_UNITS = 7 };

void sp_room_screen_reset(sp_room_screen *screen) {
    screen->panel = (sp_panel){screen->panel.display};
    screen->timeline = (sp_timeline){0};
    screen->chat.selected.member = 0;
}

static bool shows_powers(const sp_client *client) {
    return client->room.phase != spate_PHASE_LOBBY &&
           (client->players.each[0].join.play || client->players.count > 1) &&
           sp_room_rule(&client->room, "powers", 0);
}

static sp_area margins_of(const sp_room_screen *screen, const sp_client *client, int width,
                          int height) {
    float unit = sp_hud_unit(width, height);
    if (!sp_client_in_room(client)) return (sp_area){0};
    return (sp_area){
        0, client->room.phase == spate_PHASE_LOBBY ? 0 : sp_hud_bar_height(width, height),
        sp_panel_is_shown(&screen->panel, client) ? (int)(PANEL_UNITS * unit) : 0,
        (int)(unit * (client->room.replay ? TIMELINE_UNITS : 2.2F * (float)shows_powers(client)))};
}

void sp_room_screen_set_margins(const sp_room_screen *screen, sp_client *client, int width,
                                int height) {
    sp_area margins = margins_of(screen, client, width, height);
    sp_scene_set_margins(client->scene, margins.left, margins.top, margins.right, margins.bottom);
}

static void draw_result(sp_panel *panel, sp_ui *ui, sp_client *client, sp_rect space) {
    sp_standings standings;
    sp_standings_of_result(&standings, client);
    sp_ui_bottom(ui, &space, 5);
    sp_rect card = sp_hud_draw_result(&ui->painter, space, &standings.hud, standings.headline,
                                      sp_client_seconds_of(client, client->result.ticks));
    if (panel->open || client->room.replay) return;
    sp_rect line = sp_ui_panel(
        ui, (sp_rect){card.x, card.y + card.height + ui->unit / 3, card.width, 4.2F * ui->unit});
    if (sp_client_seconds_left(client))
        sp_ui_tag(ui, line.x + line.width / 2, line.y + line.height + 2 * ui->unit, 1, SP_TEXT_RGB,
                  "The next match starts in %s", sp_hud_clock(sp_client_seconds_left(client)).text);
    int buttons = 1 + (sp_client_team(client) >= 0) + (sp_players_host(&client->players) != NULL);
    panel->open = sp_ui_button(ui, sp_ui_share(ui, &line, buttons), SP_PLAIN, "Lobby");
    sp_panel_draw_start(ui, client, line);
}

/* At the top of `space`, over the result, which may hide the chat. */
static void draw_notice(sp_ui *ui, const sp_client *client, sp_rect space) {
    const char *text = client->log.notice.text;
    if (!text[0] || client->now - client->log.notice.time > NOTICE_TIME) return;
    float width =
        fminf(sp_font_width(ui->painter.font, text, ui->unit) + ui->unit, space.width - ui->unit);
    sp_rect words = {space.x + (space.width - width + ui->unit) / 2, space.y + ui->unit / 2, width,
                     0};
    float height = sp_ui_paragraph(ui, words, 0, text) + ui->unit;
    sp_paint_rect(&ui->painter, (sp_rect){words.x - ui->unit, space.y, width + ui->unit, height},
                  0.4F * ui->unit, sp_ink(SP_WARNING_RGB, 1));
    sp_ui_paragraph(ui, words, sp_ink(SP_VOID_RGB, 1), text);
}

sp_navigation sp_room_screen_draw(sp_room_screen *screen, sp_ui *ui, sp_client *client) {
    sp_area margins = margins_of(screen, client, ui->painter.width, ui->painter.height);
    float inset = ui->unit / 2;
    sp_rect space = {inset, (float)margins.top + inset, (float)ui->painter.width - 2 * inset,
                     (float)(ui->painter.height - margins.top) - 2 * inset};
    sp_rect panel = margins.right ? sp_ui_right(ui, &space, PANEL_UNITS - 1) : space;
    float x = space.x + space.width / 2;
    float y = space.y + space.height / 2;
    if (client->room.phase != spate_PHASE_LOBBY) sp_match_draw_bar(ui, client);
    if (client->room.phase == spate_PHASE_COUNTDOWN)
        sp_match_draw_countdown(ui, client, screen->steering, x, y);
    if (client->room.replay)
        sp_timeline_draw(&screen->timeline, ui, client,
                         sp_ui_bottom(ui, &space, TIMELINE_UNITS - 0.7F));
    sp_rect corner = space;
    sp_rect foot = sp_ui_bottom(ui, shows_powers(client) ? &space : &corner, 1.4F);
    if (client->room.phase != spate_PHASE_LOBBY && !sp_client_reconnecting(client))
        sp_match_draw_status(ui, client, foot);
    if (shows_powers(client) && sp_client_in_match(client)) sp_match_draw_powers(ui, client, foot);
    sp_chat_draw(&screen->chat, ui, client,
                 (sp_rect){space.x, y, space.width, space.y + space.height - y}, margins.right);
    if (client->has_result) draw_result(&screen->panel, ui, client, space);
    sp_match_draw_alerts(ui, client, x, y);
    sp_navigation where =
        margins.right ? sp_panel_draw(&screen->panel, ui, client, panel) : SP_STAY;
    draw_notice(ui, client, space);
    sp_local_player *first = client->players.each;
    if (ui->clicked && !ui->covers_mouse)
        sp_local_player_fire(first, sp_local_cursor_power(&first->cursor));
    return where;
}
