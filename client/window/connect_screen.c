/* The screen outside any room: which server, which room, and what went wrong. */
#include "client/render/palette.h"
#include "client/window/app.h"
#include "common/text/text.h"

#include <math.h>

void sp_connect_screen_enter(sp_app *app) {
    if (app->ui.text == app->address) {
        sp_room_of_link(app->room_name, sizeof app->room_name, &app->options.watch, app->address);
        sp_session_browse(app);
    } else {
        sp_session_join(app, !app->options.watch, false);
    }
}

static void draw_field(sp_app *app, sp_rect *space, const char *title, char *text, size_t capacity,
                       const char *hint) {
    sp_ui *ui = &app->ui;
    sp_rect line = sp_ui_top(ui, space, 2);
    bool is_name = text == app->name || text == app->room_name;
    sp_ui_text(ui, sp_ui_left(ui, &line, 5.5F), SP_ALIGN_LEFT, 1, SP_FAINT_RGB, title);
    if (text == app->address && sp_ui_button(ui, sp_ui_right(ui, &line, 6), SP_PLAIN, "Connect")) {
        ui->text = text;
        sp_connect_screen_enter(app);
    }
    if (sp_ui_field(ui, line, text, hint, text == app->password))
        sp_ui_edit(ui, text, capacity, is_name ? SP_MAX_NAME_CHARACTERS : (int)capacity);
}

static void draw_room(sp_app *app, sp_rect line, const spate_RoomInfo *room) {
    sp_ui *ui = &app->ui;
    bool play =
        sp_ui_button(ui, sp_ui_right(ui, &line, 4), room->replay ? SP_DISABLED : SP_PLAIN, "Join");
    bool watch = sp_ui_button(ui, sp_ui_right(ui, &line, 4), SP_PLAIN, "Watch");
    const char *state = room->phase == spate_PHASE_LOBBY || room->phase == spate_PHASE_RESULT
                            ? "waiting"
                            : "playing";
    sp_ui_text(ui, sp_ui_left(ui, &line, 8), SP_ALIGN_LEFT, 1, SP_TEXT_RGB, room->name);
    sp_ui_label(ui, line, SP_ALIGN_LEFT, SP_FAINT_RGB, "%u of %u · %s%s · %s", room->players,
                room->teams, room->locked ? "password · " : "", room->replay ? "replay" : state,
                room->map);
    if (!play && !watch) return;
    SP_TEXT_SET(app->room_name, room->name);
    sp_session_join(app, play, false);
}

static void draw_rooms(sp_app *app, sp_rect space) {
    sp_ui *ui = &app->ui;
    sp_local_player_state state = app->players[0].state;
    if (app->trouble.text[0])
        sp_ui_top(ui, &space,
                  sp_ui_paragraph(ui, space, sp_ink(SP_WARNING_RGB, 1), app->trouble.text) /
                      ui->unit);
    if (!app->rooms.count && state != SP_LOCAL_PLAYER_ABSENT && !app->trouble.text[0])
        sp_ui_label(ui, sp_ui_top(ui, &space, 2), SP_ALIGN_LEFT, SP_FAINT_RGB, "Connecting to %s…",
                    app->address);
    if (state == SP_LOCAL_PLAYER_ABSENT &&
        sp_ui_button(ui, sp_ui_bottom(ui, &space, 2.4F), SP_PLAIN,
                     "Play on this machine alone, with bots") &&
        sp_app_serve(app, &app->trouble) == 0)
        sp_session_join(app, true, false);
    sp_ui_search(ui, &space, app->search, app->rooms.count);
    const spate_RoomInfo *rooms = app->rooms.items;
    int found = 0;
    for (int i = 0; i < app->rooms.count; i++)
        found += sp_app_finds(app, rooms[i].name);
    int end = sp_ui_pages(ui, &space, 1.9F, found, &app->first_row);
    for (int i = 0, row = 0; i < app->rooms.count && row < end; i++)
        if (sp_app_finds(app, rooms[i].name) && row++ >= app->first_row)
            draw_room(app, sp_ui_top(ui, &space, 1.9F), &rooms[i]); /* it may empty the list */
}

static void draw_title(sp_ui *ui, sp_rect line) {
    line.x += (line.width - sp_font_width(ui->painter.font, "Spate", 3.6F * ui->unit)) / 2;
    for (int i = 0; i < 5; i++)
        line.x +=
            sp_ui_text(ui, line, SP_ALIGN_LEFT, 3.6F, sp_team_rgb(i), (char[]){"Spate"[i], '\0'});
}

void sp_connect_screen_draw(sp_app *app) {
    sp_ui *ui = &app->ui;
    float width = fminf(38 * ui->unit, (float)ui->painter.width);
    float height = fminf(36 * ui->unit, (float)ui->painter.height);
    sp_rect space =
        sp_ui_panel(ui, (sp_rect){((float)ui->painter.width - width) / 2,
                                  ((float)ui->painter.height - height) / 2, width, height});
    draw_title(ui, sp_ui_top(ui, &space, 5));
    draw_field(app, &space, "Server", app->address, sizeof app->address, SP_DEFAULT_ENDPOINT);
    draw_field(app, &space, "Your name", app->name, sizeof app->name, "Guest");
    draw_field(app, &space, "Room", app->room_name, sizeof app->room_name, "main");
    draw_field(app, &space, "Password", app->password, sizeof app->password, "if the room has one");
    sp_rect line = sp_ui_top(ui, &space, 2.4F);
    sp_ui_top(ui, &space, 0.3F);
    draw_rooms(app, space);

    sp_rect play = sp_ui_share(ui, &line, 4);
    if (sp_ui_button(ui, sp_ui_share(ui, &line, 3), SP_PLAIN, "Watch"))
        sp_session_join(app, false, false);
    for (int unlisted = 0; unlisted < 2; unlisted++) {
        if (!sp_ui_button(ui, sp_ui_share(ui, &line, 2 - unlisted), SP_PLAIN,
                          unlisted ? "New unlisted" : "New room"))
            continue;
        if (strcmp(app->room_name, "main") == 0) app->room_name[0] = '\0';
        app->options.unlisted = unlisted;
        sp_session_join(app, true, true);
    }
    if (sp_ui_button(ui, play, SP_CHOSEN, "Play")) sp_session_join(app, true, false);
}
