#include "client/scene/palette.h"
#include "client/window/app.h"

#include <math.h>

#define LINGER_SECONDS 9.0F

void sp_chat_open(sp_app *app) {
    if (!app->options.file)
        sp_ui_edit(&app->ui, app->draft, sizeof app->draft, SP_MAX_CHAT_CHARACTERS);
}

void sp_chat_send(sp_app *app) {
    spate_ClientMessage message = {.which_kind = spate_ClientMessage_chat_tag,
                                   .kind.chat.to_allies = app->to_allies};
    app->ui.text = NULL;
    if (!app->draft[0] || !sp_player_in_room(app->players)) return; /* the draft is kept */
    memcpy(message.kind.chat.text, app->draft, sizeof app->draft);
    sp_player_send(app->players, &message);
    app->draft[0] = '\0';
}

/* From the bottom of `space` upwards. In play, lines fade unless one is being written. */
void sp_chat_draw(sp_app *app, sp_rect space) {
    sp_ui *ui = &app->ui;
    bool open = !app->options.file && (ui->text == app->draft || sp_app_shows_panel(app));
    space.width = fminf(space.width, 28 * ui->unit);
    if (open) {
        sp_rect line = sp_ui_bottom(ui, &space, 2);
        if (sp_ui_button(ui, sp_ui_left(ui, &line, 5), SP_PLAIN,
                         app->to_allies ? "To allies" : "To all"))
            app->to_allies = !app->to_allies;
        if (sp_ui_field(ui, line, app->draft,
                        ui->text ? " Enter sends; Tab picks to whom" : "Press Enter to chat",
                        false))
            sp_chat_open(app);
    }
    for (int i = app->log_count - 1; i >= 0; i--) {
        const sp_log_line *line = &app->log[i];
        float opacity =
            open ? 1 : sp_limit(LINGER_SECONDS - (float)(app->now - line->time) / SP_SECOND, 0, 1);
        sp_rect text = {space.x + 0.8F * ui->unit, 0, space.width - 1.2F * ui->unit, 0};
        text.height = sp_ui_paragraph(ui, text, 0, line->text);
        space.height -= text.height + ui->unit / 8;
        text.y = space.y + space.height;
        if (opacity <= 0 || space.height < 0) return;
        sp_rect ground = {space.x, text.y,
                          fminf(sp_font_width(line->text, ui->unit) + 1.3F * ui->unit, space.width),
                          text.height};
        sp_paint_rect(&ui->painter, ground, ui->unit / 4, sp_ink(SP_PANEL_RGB, 0.8F * opacity));
        ground.width = ui->unit / 4;
        sp_paint_rect(&ui->painter, ground, ui->unit, sp_ink(line->rgb, opacity));
        bool from_game = line->rgb == SP_WARNING_RGB || line->rgb == SP_FAINT_RGB;
        sp_ui_paragraph(ui, text, sp_ink(from_game ? line->rgb : SP_TEXT_RGB, opacity), line->text);
    }
}
