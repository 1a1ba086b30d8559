#include "client/render/palette.h"
#include "client/window/app.h"

#include <math.h>

#define ZOOM_STEP 1.25F

/* For each set of keys, the one that throws and the one that picks the next power. */
static const SDL_Scancode POWER_KEYS[SP_MAX_PLAYERS][2] = {
    [1] = {SDL_SCANCODE_RSHIFT, SDL_SCANCODE_SLASH},
    [2] = {SDL_SCANCODE_E, SDL_SCANCODE_Q},
    [3] = {SDL_SCANCODE_O, SDL_SCANCODE_U},
};

/* Whether arrows move the focus, rather than a cursor. */
static bool in_menus(const sp_app *app) {
    return !sp_app_in_room(app) || sp_app_shows_panel(app) ||
           (app->has_result && !app->room.replay);
}

static void toggle_menu(sp_app *app) {
    app->menu_open = !app->menu_open && sp_app_in_room(app) && app->room.phase != spate_PHASE_LOBBY;
    app->ui.focused = false;
}

/* A player sees their own field. A spectator goes through the teams. */
static void toggle_field(sp_app *app) {
    int team = sp_local_player_team(app->players);
    int next = app->shown_field + 1;
    while (next < app->frame.teams_count && !app->frame.teams[next].army)
        next++;
    if (team >= 0 && team < app->frame.teams_count && app->frame.teams[team].army)
        sp_session_show_field(app, app->shown_field < 0 ? team : -1);
    else
        sp_session_show_field(app, next < app->frame.teams_count ? next : -1);
}

static void zoom(sp_app *app, float factor) {
    const sp_local_player *first = app->players;
    bool steers = sp_local_player_team(first) >= 0 && app->frame.teams_count;
    sp_scene_zoom(
        app->scene, factor,
        steers ? sp_scene_pixel_x(app->scene, first->aim_x) : (float)app->display.width / 2,
        steers ? sp_scene_pixel_y(app->scene, first->aim_y) : (float)app->display.height / 2);
}

static void type(sp_app *app, const char *text) {
    sp_error error;
    if (sp_ui_type(&app->ui, text, &error)) return;
    if (sp_app_in_room(app))
        sp_messages_notice(app, error.text);
    else
        app->trouble = error;
}

static void take_typing_key(sp_app *app, const SDL_Keysym *key) {
    sp_ui *ui = &app->ui;
    bool chatting = ui->text == app->draft;
    if (key->sym == SDLK_BACKSPACE) sp_ui_erase(ui);
    if (key->sym == SDLK_ESCAPE) ui->text = NULL;
    if (key->sym == SDLK_TAB && chatting) sp_chat_toggle_allies(app);
    if (!chatting && (key->sym == SDLK_TAB || key->sym == SDLK_DOWN || key->sym == SDLK_UP)) {
        ui->text = NULL;
        sp_ui_move_focus(ui, 0, key->sym == SDLK_UP ? -1 : 1);
    }
    bool enter = key->sym == SDLK_RETURN || key->sym == SDLK_KP_ENTER;
    if (enter && ui->text == app->search)
        ui->text = NULL;
    else if (enter)
        (chatting ? sp_chat_send : sp_connect_screen_enter)(app);
    if (key->sym == SDLK_v && key->mod & (KMOD_CTRL | KMOD_GUI)) {
        char *pasted = SDL_GetClipboardText();
        if (pasted) type(app, pasted);
        SDL_free(pasted);
    }
}

static bool take_menu_key(sp_app *app, SDL_Keycode key) {
    sp_ui *ui = &app->ui;
    int across = (key == SDLK_RIGHT) - (key == SDLK_LEFT);
    int down = (key == SDLK_DOWN || key == SDLK_TAB) - (key == SDLK_UP);
    bool enter = key == SDLK_RETURN || key == SDLK_KP_ENTER;
    if (across || down)
        sp_ui_move_focus(ui, across, down);
    else if (ui->focused && (enter || key == SDLK_SPACE))
        ui->pressed = true;
    else if (enter && !sp_app_in_room(app))
        sp_connect_screen_enter(app);
    else
        return false;
    return true;
}

static void take_power_key(sp_app *app, SDL_Scancode key) {
    if (key >= SDL_SCANCODE_1 && key < SDL_SCANCODE_1 + SP_POWERS)
        sp_steering_throw(app, app->players, (int)(key - SDL_SCANCODE_1));
    if (key == SDL_SCANCODE_SPACE) sp_steering_throw(app, app->players, app->players[0].power);
    for (int set = 1; set < SP_MAX_PLAYERS; set++) {
        sp_local_player *player = sp_steering_key_owner(app, set);
        if (key == POWER_KEYS[set][0]) sp_steering_throw(app, player, player->power);
        if (key == POWER_KEYS[set][1]) player->power = (player->power + 1) % SP_POWERS;
    }
}

static void take_room_key(sp_app *app, SDL_Keycode key) {
    int team = sp_local_player_team(app->players);
    switch (key) {
    case SDLK_ESCAPE: toggle_menu(app); break;
    case SDLK_RETURN:
    case SDLK_KP_ENTER: sp_chat_open(app); break;
    case SDLK_f: toggle_field(app); break;
    case SDLK_p: sp_room_screen_toggle_pause(app); break;
    case SDLK_r:
        if (team >= 0 && !sp_app_in_match(app))
            sp_session_set_ready(app, !app->room.seats[team].ready);
        break;
    case SDLK_m:
        app->options.mute = !app->options.mute;
        sp_messages_log(app, SP_FAINT_RGB, "Sound is %s.", app->options.mute ? "off" : "on");
        break;
    case SDLK_v:
        sp_session_set_effects(app, app->options.effects + 1);
        sp_messages_log(app, SP_FAINT_RGB, "Effects are %s.",
                        SP_EFFECTS_NAMES[app->options.effects]);
        break;
    case SDLK_EQUALS:
    case SDLK_PLUS:
    case SDLK_KP_PLUS: zoom(app, ZOOM_STEP * ZOOM_STEP); break;
    case SDLK_MINUS:
    case SDLK_KP_MINUS: zoom(app, 1 / (ZOOM_STEP * ZOOM_STEP)); break;
    case SDLK_0:
    case SDLK_KP_0: zoom(app, 0); break;
    default: break;
    }
}

static void take_key(sp_app *app, const SDL_KeyboardEvent *event) {
    const SDL_Keysym *key = &event->keysym;
    if (key->sym == SDLK_q && key->mod & KMOD_CTRL) {
        app->quitting = true;
    } else if (key->sym == SDLK_F11) {
        if (!event->repeat) sp_display_set_full(&app->display, !sp_display_is_full(&app->display));
    } else if (app->ui.text) {
        take_typing_key(app, key);
    } else if (in_menus(app) ? take_menu_key(app, key->sym) : sp_timeline_key(app, key->sym)) {
        return;
    } else if (sp_app_in_room(app) && !event->repeat) {
        take_power_key(app, key->scancode);
        take_room_key(app, key->sym);
    }
}

/* A gamepad's buttons stand for keys, wherever they do not steer. */
static void take_button(sp_app *app, const SDL_ControllerButtonEvent *event) {
    static const SDL_Keycode KEYS[SDL_CONTROLLER_BUTTON_MAX] = {
        [SDL_CONTROLLER_BUTTON_A] = SDLK_SPACE,
        [SDL_CONTROLLER_BUTTON_START] = SDLK_ESCAPE,
        [SDL_CONTROLLER_BUTTON_X] = SDLK_r,
        [SDL_CONTROLLER_BUTTON_Y] = SDLK_f,
        [SDL_CONTROLLER_BUTTON_DPAD_UP] = SDLK_UP,
        [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = SDLK_DOWN,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = SDLK_LEFT,
        [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = SDLK_RIGHT};
    sp_local_player *player = sp_steering_pad_owner(app, event->which);
    int button = event->button;
    if (button >= SDL_CONTROLLER_BUTTON_MAX) return;
    if (button == SDL_CONTROLLER_BUTTON_A && in_menus(app) && !app->ui.focused)
        sp_ui_move_focus(&app->ui, 0, 1);
    else if (button == SDL_CONTROLLER_BUTTON_A && !in_menus(app) && !app->room.replay)
        sp_steering_throw(app, player, player->power);
    else if (button == SDL_CONTROLLER_BUTTON_LEFTSHOULDER ||
             button == SDL_CONTROLLER_BUTTON_RIGHTSHOULDER)
        player->power =
            (player->power + (button == SDL_CONTROLLER_BUTTON_LEFTSHOULDER ? SP_POWERS - 1 : 1)) %
            SP_POWERS;
    else
        take_key(app, &(SDL_KeyboardEvent){.keysym.sym = KEYS[button]});
}

static void take_motion(sp_app *app, const SDL_MouseMotionEvent *event) {
    float density = app->display.density;
    app->ui.mouse_x = ((float)event->x + 0.5F) * density;
    app->ui.mouse_y = ((float)event->y + 0.5F) * density;
    app->ui.focused = false;
    app->mouse_steers = app->mouse_moved = true;
    bool drags = event->state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK) ||
                 (event->state && sp_local_player_team(app->players) < 0 && !app->ui.covers_mouse &&
                  !app->scrubbing);
    if (drags) sp_scene_pan(app->scene, (float)event->xrel * density, (float)event->yrel * density);
}

static void take_event(sp_app *app, const SDL_Event *event) {
    sp_ui *ui = &app->ui;
    switch (event->type) {
    case SDL_QUIT: app->quitting = true; break;
    case SDL_KEYDOWN: take_key(app, &event->key); break;
    case SDL_TEXTINPUT: type(app, event->text.text); break;
    case SDL_MOUSEMOTION: take_motion(app, &event->motion); break;
    case SDL_CONTROLLERBUTTONDOWN: take_button(app, &event->cbutton); break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED: sp_steering_plug(app, &event->cdevice); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button != SDL_BUTTON_LEFT) break;
        ui->clicked = ui->held = event->button.state;
        app->mouse_steers |= ui->held && !ui->covers_mouse && app->players[0].idle;
        break;
    case SDL_MOUSEWHEEL:
        if (ui->covers_mouse)
            ui->turns += sp_clamp(event->wheel.y, -1, 1);
        else
            sp_scene_zoom(app->scene, powf(ZOOM_STEP, (float)sp_clamp(event->wheel.y, -4, 4)),
                          ui->mouse_x, ui->mouse_y);
        break;
    default: break;
    }
}

/* It stops at a click, which only a picture can answer, and when a menu opens, since the focus
 * needs to see it. So what follows is taken in order. */
void sp_input_take(sp_app *app) {
    SDL_Event event;
    bool menu_was_open = app->menu_open;
    for (;;) {
        if (app->ui.text && !SDL_IsTextInputActive()) SDL_StartTextInput();
        if (app->ui.clicked || app->ui.pressed || app->menu_open != menu_was_open ||
            !SDL_PollEvent(&event))
            break;
        take_event(app, &event);
    }
    if (!app->ui.text && SDL_IsTextInputActive()) SDL_StopTextInput();
}
