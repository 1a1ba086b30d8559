/* The screen inside a room: all that lies over the scene. */
#include "client/render/palette.h"
#include "client/window/app.h"
#include "common/text/text.h"

#include <math.h>
#include <stdio.h>

#define NOTICE_TIME (6 * SP_SECOND)

static const char *const POWER_NAMES[SP_POWERS] = {"Slow", "Haste", "Heal", "Hurt", "Stun"};

static bool shows_powers(const sp_app *app) {
    return app->room.phase != spate_PHASE_LOBBY &&
           (app->players[0].join.play || app->options.players > 1) &&
           sp_room_rule(&app->room, "powers", 0);
}

static sp_area margins_of(const sp_app *app) {
    int width = app->display.width;
    int height = app->display.height;
    float unit = sp_hud_unit(width, height);
    if (!sp_app_in_room(app)) return (sp_area){0};
    return (sp_area){
        0, app->room.phase == spate_PHASE_LOBBY ? 0 : sp_hud_bar_height(width, height),
        sp_app_shows_panel(app) ? (int)(SP_PANEL_UNITS * unit) : 0,
        (int)(unit * (app->room.replay ? SP_TIMELINE_UNITS : 2.2F * (float)shows_powers(app)))};
}

void sp_room_screen_lay_out(sp_app *app) {
    sp_area margins = margins_of(app);
    sp_scene_set_margins(app->scene, margins.left, margins.top, margins.right, margins.bottom);
}

void sp_room_screen_toggle_pause(sp_app *app) {
    sp_local_player *host = sp_session_host(app);
    if (sp_app_in_match(app))
        SP_SEND(host ? host : app->players, pause, app->room.phase != spate_PHASE_PAUSED);
}

/* Text on a dark ground that fits it. `size` is in units, and `y` is its middle. */
static void draw_tag(sp_ui *ui, float x, float y, float size, uint32_t rgb, const char *text) {
    float width = fminf(sp_font_width(ui->painter.font, text, size * ui->unit) + size * ui->unit,
                        (float)ui->painter.width);
    sp_rect rect = {sp_limit(x - width / 2, 0, (float)ui->painter.width - width),
                    y - 0.8F * size * ui->unit, width, 1.6F * size * ui->unit};
    sp_paint_rect(&ui->painter, rect, 0.4F * size * ui->unit, sp_ink(SP_PANEL_RGB, 0.85F));
    sp_ui_text(ui, rect, SP_ALIGN_CENTRE, size, rgb, text);
}

/* Names each army, so that everyone finds their own. */
static void draw_countdown(sp_app *app, float x, float y) {
    static const char *const HANDS[] = {"mouse", "arrows", "WASD", "IJKL"};
    sp_ui *ui = &app->ui;
    char text[160];
    for (int team = 0; team < app->frame.teams_count; team++) {
        float size = 0.9F;
        snprintf(text, sizeof text, "%s", app->room.seats[team].name);
        for (int i = 0; i < SP_MAX_PLAYERS; i++) {
            if (sp_local_player_team(&app->players[i]) != team) continue;
            bool on_pad = i < app->options.players && app->pads[app->options.players - 1 - i];
            size = 1.4F;
            snprintf(text, sizeof text, "%s: %s",
                     app->options.players > 1 ? app->room.seats[team].name : "You",
                     on_pad ? "gamepad" : HANDS[i]);
        }
        draw_tag(ui, sp_scene_pixel_x(app->scene, (float)app->frame.teams[team].cursor_x),
                 sp_scene_pixel_y(app->scene, (float)app->frame.teams[team].cursor_y) +
                     (1.2F + size) * ui->unit,
                 size, size > 1 ? SP_TEXT_RGB : sp_team_rgb(team), text);
    }
    int left = sp_app_seconds_left(app);
    if (left && left != app->counted) app->sounds |= 1U << SP_SOUND_COUNT;
    app->counted = left;
    if (!left) return;
    float part = (float)((app->phase_ends - app->now) % SP_SECOND) / SP_SECOND;
    float radius = 4.5F * ui->unit;
    snprintf(text, sizeof text, "%d", left);
    sp_paint_ring(&ui->painter, x, y, 0, radius, sp_ink(SP_PANEL_RGB, 0.85F));
    sp_paint_ring(&ui->painter, x, y, radius * (1.3F - 0.35F * part),
                  radius * (1.33F - 0.33F * part), sp_ink(SP_TEXT_RGB, part));
    sp_ui_text(ui, (sp_rect){x - radius, y - radius, 2 * radius, 2 * radius}, SP_ALIGN_CENTRE, 6,
               SP_TEXT_RGB, text);
    if (app->frame.teams_count && app->frame.tick)
        draw_tag(ui, x, y + 7 * ui->unit, 1.2F, SP_TEXT_RGB, "Play resumes");
}

/* The one that is picked fills up as its wait runs out. */
static void draw_power(sp_ui *ui, sp_rect chip, int power, bool picked, float charge) {
    uint32_t rgb = sp_aura_rgb(spate_AURA_SLOW + power);
    sp_paint_rect(&ui->painter, chip, 0.4F * ui->unit, sp_ink(SP_PANEL_RGB, 0.9F));
    if (picked)
        sp_paint_rect(&ui->painter, (sp_rect){chip.x, chip.y, chip.width * charge, chip.height},
                      0.4F * ui->unit, sp_ink(rgb, charge < 1 ? 0.35F : 1));
    if (charge < 1) rgb = SP_FAINT_RGB;
    sp_ui_text(ui, chip, SP_ALIGN_CENTRE, 0.9F, picked && charge >= 1 ? SP_VOID_RGB : rgb,
               POWER_NAMES[power]);
}

/* A lone player sees all five; each of several sees the one that they have picked. */
static void draw_powers(sp_app *app, sp_rect line) {
    static const char *const HINTS[] = {"1-5, click", "/, Shift", "Q, E", "U, O"};
    sp_ui *ui = &app->ui;
    float whole =
        (float)sp_room_rule(&app->room, "power-cooldown", 10) * (float)sp_app_tick_rate(app);
    for (int i = 0; i < SP_MAX_PLAYERS; i++) {
        int team = sp_local_player_team(&app->players[i]);
        if (team < 0 || team >= app->frame.teams_count || !app->frame.teams[team].army) continue;
        float charge = sp_limit(1 - (float)app->frame.teams[team].cooldown / whole, 0, 1);
        sp_paint_rect(&ui->painter, sp_ui_left(ui, &line, 0.4F), ui->unit,
                      sp_ink(sp_team_rgb(team), 1));
        for (int power = 0; power < SP_POWERS; power++)
            if (app->options.players == 1 || power == app->players[i].power)
                draw_power(ui, sp_ui_left(ui, &line, 3.4F), power, power == app->players[i].power,
                           charge);
        sp_ui_left(ui, &line,
                   sp_ui_text(ui, line, SP_ALIGN_LEFT, 0.8F, SP_TEXT_RGB, HINTS[i]) / ui->unit + 1);
    }
}

static void draw_result(sp_app *app, sp_rect space) {
    sp_ui *ui = &app->ui;
    char headline[320];
    sp_hud hud = sp_messages_result(app, headline, sizeof headline);
    char controllers[SP_MAX_TEAMS][SP_CONTROLLERS_BYTES];
    for (int team = 0; team < app->result.teams_count; team++) {
        sp_messages_controllers(app, team, controllers[team], sizeof controllers[team]);
        hud.teams[team].controllers = controllers[team];
    }
    sp_ui_bottom(ui, &space, 5);
    sp_rect card = sp_hud_draw_result(&ui->painter, space, &hud, headline,
                                      (int)(app->result.ticks / (uint32_t)sp_app_tick_rate(app)));
    if (app->menu_open || app->room.replay) return;
    sp_rect line = sp_ui_panel(
        ui, (sp_rect){card.x, card.y + card.height + ui->unit / 3, card.width, 4.2F * ui->unit});
    if (sp_app_seconds_left(app)) {
        snprintf(headline, sizeof headline, "The next match starts in %s",
                 sp_hud_clock(sp_app_seconds_left(app)).text);
        draw_tag(ui, line.x + line.width / 2, line.y + line.height + 2 * ui->unit, 1, SP_TEXT_RGB,
                 headline);
    }
    int buttons = 1 + (sp_local_player_team(app->players) >= 0) + (sp_session_host(app) != NULL);
    app->menu_open = sp_ui_button(ui, sp_ui_share(ui, &line, buttons), SP_PLAIN, "Lobby");
    sp_panel_draw_start(app, line);
}

static void draw_status(sp_app *app, sp_rect line) {
    int team = sp_local_player_team(app->players);
    bool beaten = sp_app_in_match(app) && team >= 0 && team < app->frame.teams_count &&
                  !app->frame.teams[team].army;
    char text[256] = "";
    if (app->shown_field >= 0)
        sp_text_append(text, sizeof text, "field of %s · ", app->room.seats[app->shown_field].name);
    if (!app->room.replay && (beaten || team < 0))
        sp_text_append(text, sizeof text, "%s · ", beaten ? "beaten, watching" : "watching");
    if (app->options.mute) sp_text_append(text, sizeof text, "muted · ");
    if (!app->options.file)
        sp_text_append(text, sizeof text, "ping %u ms · ", app->players[0].link.round_trip_ms);
    sp_text_append(text, sizeof text, "Esc: menu");
    sp_ui *ui = &app->ui;
    line = sp_ui_right(ui, &line, sp_font_width(ui->painter.font, text, 0.8F) + 1);
    sp_paint_rect(&ui->painter, line, 0.4F * ui->unit, sp_ink(SP_PANEL_RGB, 0.7F));
    sp_ui_text(ui, line, SP_ALIGN_CENTRE, 0.8F, SP_FAINT_RGB, text);
}

static void draw_bar(sp_app *app) {
    sp_hud hud =
        sp_messages_hud(app, app->result.teams, app->has_result ? app->result.teams_count : 0);
    uint32_t ticks = app->frame.teams_count ? app->frame.tick : 0;
    int seconds = (int)((app->has_result ? app->result.ticks : ticks) /
                        (uint32_t)sp_app_tick_rate(app) % INT32_MAX);
    int limit = sp_max(sp_room_rule(&app->room, "time-limit", 0), 0);
    sp_hud_draw_bar(&app->ui.painter, &hud, app->room.replay || !limit ? seconds : limit - seconds);
}

static void draw_pause(sp_app *app, float x, float y) {
    char text[64];
    draw_tag(&app->ui, x, y, 2.4F, SP_TEXT_RGB, "Paused");
    if (!sp_app_seconds_left(app)) return;
    snprintf(text, sizeof text, "The pause ends in %s",
             sp_hud_clock(sp_app_seconds_left(app)).text);
    draw_tag(&app->ui, x, y + 3.4F * app->ui.unit, 1.2F, SP_TEXT_RGB, text);
}

static void draw_idlers(sp_app *app, float x, float y) {
    char text[256];
    for (const sp_local_player *player = app->players; player < app->players + SP_MAX_PLAYERS;
         player++) {
        if (!player->idle) continue;
        snprintf(text, sizeof text, "A bot is steering for %s. Steer to take your army back.",
                 app->options.players > 1 ? player->link.joined.name : "you");
        draw_tag(&app->ui, x, y, 1.2F, SP_WARNING_RGB, text);
        y += 2.2F * app->ui.unit;
    }
}

/* At the top of `space`, over the result, which may hide the chat. */
static void draw_notice(sp_app *app, sp_rect space) {
    sp_ui *ui = &app->ui;
    const char *text = app->notice.text;
    if (!text[0] || app->now - app->notice.time > NOTICE_TIME) return;
    float width =
        fminf(sp_font_width(ui->painter.font, text, ui->unit) + ui->unit, space.width - ui->unit);
    sp_rect words = {space.x + (space.width - width + ui->unit) / 2, space.y + ui->unit / 2, width,
                     0};
    float height = sp_ui_paragraph(ui, words, 0, text) + ui->unit;
    sp_paint_rect(&ui->painter, (sp_rect){words.x - ui->unit, space.y, width + ui->unit, height},
                  0.4F * ui->unit, sp_ink(SP_WARNING_RGB, 1));
    sp_ui_paragraph(ui, words, sp_ink(SP_VOID_RGB, 1), text);
}

void sp_room_screen_draw(sp_app *app) {
    sp_ui *ui = &app->ui;
    sp_area margins = margins_of(app);
    float inset = ui->unit / 2;
    sp_rect space = {inset, (float)margins.top + inset, (float)ui->painter.width - 2 * inset,
                     (float)(ui->painter.height - margins.top) - 2 * inset};
    sp_rect panel = margins.right ? sp_ui_right(ui, &space, SP_PANEL_UNITS - 1) : space;
    float x = space.x + space.width / 2;
    float y = space.y + space.height / 2;
    if (app->room.phase != spate_PHASE_LOBBY) draw_bar(app);
    if (app->room.phase == spate_PHASE_COUNTDOWN) draw_countdown(app, x, y);
    if (app->room.replay) sp_timeline_draw(app, sp_ui_bottom(ui, &space, SP_TIMELINE_UNITS - 0.7F));
    sp_rect corner = space;
    sp_rect foot = sp_ui_bottom(ui, shows_powers(app) ? &space : &corner, 1.4F);
    if (app->room.phase != spate_PHASE_LOBBY && !app->reconnecting) draw_status(app, foot);
    if (shows_powers(app) && sp_app_in_match(app)) draw_powers(app, foot);
    sp_chat_draw(app, (sp_rect){space.x, y, space.width, space.y + space.height - y});
    if (app->has_result) draw_result(app, space);
    if (app->reconnecting)
        draw_tag(ui, x, y, 1.6F, SP_WARNING_RGB, "The server is lost. Trying again…");
    else if (app->room.phase == spate_PHASE_PAUSED && !app->room.replay)
        draw_pause(app, x, y);
    else if (app->room.phase == spate_PHASE_PLAYING)
        draw_idlers(app, x, y);
    if (margins.right) sp_panel_draw(app, panel);
    draw_notice(app, space);
    if (ui->clicked && !ui->covers_mouse)
        sp_steering_throw(app, app->players, app->players[0].power);
}
