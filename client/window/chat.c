#include "client/render/palette.h"
#include "client/window/app.h"

#include <math.h>

#define LINGER_SECONDS 9.0F

void sp_chat_open(sp_app *app) {
    if (!app->options.file)
        sp_ui_edit(&app->ui, app->draft, sizeof app->draft, SP_MAX_CHAT_CHARACTERS);
}

/* The other members who would read a line to allies, by team. For a spectator, all bits are set. */
static void list_allies(const sp_app *app, uint32_t allies[SP_MAX_TEAMS]) {
    const spate_Seat *seats = app->room.seats;
    int own = app->players[0].link.team;
    memset(allies, own < 0 ? 0xff : 0, SP_MAX_TEAMS * sizeof allies[0]);
    for (int team = 0; own >= 0 && team < app->room.seats_count; team++)
        if (team != own && seats[own].alliance && seats[team].alliance == seats[own].alliance)
            allies[team] = seats[team].member;
}

void sp_chat_note_allies(sp_app *app) {
    if (!app->draft[0]) list_allies(app, app->draft_allies);
}

void sp_chat_toggle_allies(sp_app *app) {
    app->to_allies = !app->to_allies;
    list_allies(app, app->draft_allies);
}

/* Says so, once, if the draft would reach others than those that it was begun for. */
static bool allies_changed(sp_app *app) {
    uint32_t allies[SP_MAX_TEAMS];
    list_allies(app, allies);
    if (memcmp(allies, app->draft_allies, sizeof allies) == 0) return false;
    memcpy(app->draft_allies, allies, sizeof allies);
    sp_messages_notice(app, "Not sent: your allies changed while you wrote. "
                            "Send it again if it is for them.");
    return true;
}

void sp_chat_send(sp_app *app) {
    spate_ClientMessage message = {.which_kind = spate_ClientMessage_chat_tag,
                                   .kind.chat.to_allies = app->to_allies};
    if (app->draft[0] && app->to_allies && allies_changed(app)) return;
    app->ui.text = NULL;
    if (!app->draft[0] || !sp_local_player_in_room(app->players)) return; /* the draft is kept */
    memcpy(message.kind.chat.text, app->draft, sizeof app->draft);
    sp_local_player_send(app->players, &message);
    app->draft[0] = '\0';
}

static void draw_chosen_writer(sp_app *app, sp_rect line) {
    sp_ui *ui = &app->ui;
    sp_paint_rect(&ui->painter, line, 0.4F * ui->unit, sp_ink(SP_PANEL_RGB, 0.9F));
    bool closed = sp_ui_button(ui, sp_ui_right(ui, &line, 3.6F), SP_PLAIN, "Close");
    sp_tab_draw_sanctions(app, &line, app->chosen_writer.member);
    sp_ui_label(ui, line, SP_ALIGN_LEFT, SP_TEXT_RGB, " %s", app->chosen_writer.name);
    if (closed) app->chosen_writer.member = 0;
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
            sp_chat_toggle_allies(app);
        if (sp_ui_field(ui, line, app->draft,
                        ui->text ? " Enter sends; Tab picks to whom" : "Press Enter to chat",
                        false))
            sp_chat_open(app);
    }
    const sp_local_player *host = open ? sp_session_host(app) : NULL;
    if (host && app->chosen_writer.member) draw_chosen_writer(app, sp_ui_bottom(ui, &space, 1.9F));
    float button = host ? 2 * ui->unit : 0;
    for (int i = app->log_count - 1; i >= 0; i--) {
        const sp_log_line *line = &app->log[i];
        float opacity =
            open ? 1 : sp_limit(LINGER_SECONDS - (float)(app->now - line->time) / SP_SECOND, 0, 1);
        sp_rect text = {space.x + 0.8F * ui->unit, 0, space.width - 1.2F * ui->unit - button, 0};
        text.height = sp_ui_paragraph(ui, text, 0, line->text);
        space.height -= text.height + ui->unit / 8;
        text.y = space.y + space.height;
        if (opacity <= 0 || space.height < 0) return;
        sp_rect ground = {
            space.x, text.y,
            fminf(sp_font_width(ui->painter.font, line->text, ui->unit) + 1.3F * ui->unit,
                  space.width - button),
            text.height};
        if (host && line->writer.member && line->writer.member != host->link.joined.member &&
            sp_ui_button(ui,
                         (sp_rect){ground.x + ground.width + 0.2F * ui->unit, text.y,
                                   1.8F * ui->unit, 1.4F * ui->unit},
                         SP_PLAIN, "…"))
            app->chosen_writer = line->writer;
        sp_paint_rect(&ui->painter, ground, ui->unit / 4, sp_ink(SP_PANEL_RGB, 0.8F * opacity));
        ground.width = ui->unit / 4;
        sp_paint_rect(&ui->painter, ground, ui->unit, sp_ink(line->rgb, opacity));
        bool from_game = line->rgb == SP_WARNING_RGB || line->rgb == SP_FAINT_RGB;
        sp_ui_paragraph(ui, text, sp_ink(from_game ? line->rgb : SP_TEXT_RGB, opacity), line->text);
    }
}
