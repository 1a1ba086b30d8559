/* A replay's controls, and its course as a graph to click on. */
#include "client/render/palette.h"
#include "client/window/app.h"

#include <stdio.h>

#define SEEK_GAP (150 * SP_MILLISECOND) /* a server takes only so many requests a second */
enum { JUMP_SECONDS = 5, SLOWEST = 25, FASTEST = 800 };

static sp_local_player *asker(sp_app *app) {
    return sp_session_host(app) ? sp_session_host(app) : app->players;
}

static int64_t position(const sp_app *app) {
    return app->seek_wanted >= 0 ? app->seek_wanted : app->frame.tick;
}

static void seek(sp_app *app, int64_t tick) {
    if (tick > app->timeline.ticks) tick = app->timeline.ticks;
    app->seek_wanted = tick < 0 ? 0 : tick;
}

static void set_paused(sp_app *app, bool paused) {
    if (app->room.phase != (paused ? spate_PHASE_PAUSED : spate_PHASE_PLAYING))
        SP_SEND(asker(app), pause, paused);
}

static void toggle(sp_app *app) {
    if (app->room.phase == spate_PHASE_RESULT) SP_SEND(asker(app), seek, 0);
    set_paused(app, app->room.phase == spate_PHASE_PLAYING);
}

static void change_speed(sp_app *app, int step) {
    int speed = sp_clamp((int)app->room.speed, SLOWEST, FASTEST);
    int wanted = sp_clamp(step > 0 ? speed * 2 : speed / 2, SLOWEST, FASTEST);
    if (step && wanted != speed) SP_SEND(asker(app), set_speed, (uint32_t)wanted);
}

bool sp_timeline_key(sp_app *app, SDL_Keycode key) {
    int rate = sp_app_tick_rate(app);
    if (!app->room.replay) return false;
    switch (key) {
    case SDLK_p:
    case SDLK_SPACE: toggle(app); break;
    case SDLK_LEFT: seek(app, position(app) - JUMP_SECONDS * rate); break;
    case SDLK_RIGHT: seek(app, position(app) + JUMP_SECONDS * rate); break;
    case SDLK_HOME: seek(app, 0); break;
    case SDLK_END: seek(app, app->timeline.ticks); break;
    case SDLK_RIGHTBRACKET:
    case SDLK_UP: change_speed(app, 1); break;
    case SDLK_LEFTBRACKET:
    case SDLK_DOWN: change_speed(app, -1); break;
    case SDLK_COMMA:
    case SDLK_PERIOD:
        set_paused(app, true);
        seek(app, position(app) +
                      (key == SDLK_COMMA ? -1 : 1) * sp_divide_up(rate, SP_FRAMES_PER_SECOND));
        break;
    default: return false;
    }
    return true;
}

static float place_of(const sp_app *app, sp_rect graph, int64_t tick) {
    return graph.x + graph.width * sp_limit((float)tick / (float)app->timeline.ticks, 0, 1);
}

/* Returns the mark under the mouse, or NULL. */
static const spate_Mark *draw_marks(sp_app *app, sp_rect graph) {
    sp_ui *ui = &app->ui;
    const spate_Mark *pointed = NULL;
    for (const spate_Mark *mark = app->timeline.marks;
         mark < app->timeline.marks + app->timeline.marks_count; mark++) {
        float x = place_of(app, graph, mark->tick);
        float size = 0.36F * ui->unit;
        if (mark->team >= app->timeline.teams_count) continue;
        sp_paint_ring(&ui->painter, x, graph.y, 0, 1.4F * size, sp_ink(SP_PANEL_RGB, 1));
        sp_paint_ring(&ui->painter, x, graph.y,
                      mark->event == spate_EVENT_ELIMINATED ? size / 2 : 0, size,
                      sp_ink(sp_team_rgb((int)mark->team), 1));
        if (sp_ui_points_at(ui,
                            (sp_rect){x - 2 * size, graph.y - 2 * size, 4 * size, graph.height}))
            pointed = mark;
    }
    return pointed;
}

static void draw_controls(sp_app *app, sp_rect line, const spate_Mark *mark) {
    sp_ui *ui = &app->ui;
    bool host = sp_session_host(app);
    int rate = sp_app_tick_rate(app);
    char speed[24];
    if (sp_ui_button(ui, sp_ui_left(ui, &line, 4.5F), host ? SP_CHOSEN : SP_DISABLED,
                     app->room.phase == spate_PHASE_PLAYING ? "Pause" : "Play"))
        toggle(app);
    snprintf(speed, sizeof speed, "%g×", app->room.speed / 100.0);
    change_speed(app, sp_ui_stepper(ui, sp_ui_left(ui, &line, 7.8F), host, speed));
    float taken = sp_ui_label(ui, line, SP_ALIGN_LEFT, SP_TEXT_RGB, "  %s of %s%s",
                              sp_hud_clock((int)(position(app) / rate)).text,
                              sp_hud_clock((int)(app->timeline.ticks / (uint32_t)rate)).text,
                              app->timeline.complete ? "" : ", cut short");
    sp_ui_left(ui, &line, taken / ui->unit + 1);
    if (mark)
        sp_ui_label(ui, line, SP_ALIGN_RIGHT, SP_TEXT_RGB, "%s %s",
                    app->timeline.teams[mark->team].name,
                    mark->event == spate_EVENT_ELIMINATED ? "is beaten" : "takes the lead");
    else
        sp_ui_text(ui, line, SP_ALIGN_RIGHT, 0.85F, SP_FAINT_RGB,
                   host ? "Space pauses · ← → jump · , . step" : "The host has the controls");
}

void sp_timeline_draw(sp_app *app, sp_rect rect) {
    sp_ui *ui = &app->ui;
    sp_rect graph = sp_ui_panel(ui, rect);
    sp_rect line = sp_ui_bottom(ui, &graph, 1.7F);
    if (!app->timeline.teams_count) return;
    sp_hud hud = sp_messages_hud(app, app->timeline.teams, app->timeline.teams_count);
    float x = place_of(app, graph, position(app));
    sp_hud_draw_graph(&ui->painter, graph, &hud);
    sp_paint_rect(&ui->painter,
                  (sp_rect){x, graph.y - 1, graph.x + graph.width - x + 1, graph.height + 1}, 0,
                  sp_ink(SP_PANEL_RGB, 0.55F));
    const spate_Mark *mark = draw_marks(app, graph);
    sp_paint_line(&ui->painter, x, graph.y - ui->unit / 3, x, graph.y + graph.height, ui->unit / 5,
                  sp_ink(SP_TEXT_RGB, 1));
    draw_controls(app, line, mark);

    app->scrubbing =
        ui->held &&
        (app->scrubbing || (ui->clicked && sp_ui_points_at(ui, graph) && sp_session_host(app)));
    if (app->scrubbing)
        seek(app, (int64_t)((ui->mouse_x - graph.x) / graph.width * (float)app->timeline.ticks));
    if (app->seek_wanted < 0 || app->now < app->next_seek) return;
    SP_SEND(asker(app), seek, (uint32_t)app->seek_wanted);
    app->frame.tick = (uint32_t)app->seek_wanted;
    app->seek_wanted = -1;
    app->next_seek = app->now + SEEK_GAP;
}
