#include "client/window/app.h"

#include <math.h>

#define DEAD_ZONE 0.2F
#define CROSSING_TIME 2.0F /* seconds for a key or stick to take a cursor across the screen */

/* Left, right, up and down, by their place on the keyboard and not by their letters. */
static const SDL_Scancode KEY_SETS[SP_MAX_PLAYERS][4] = {
    {0},
    {SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT, SDL_SCANCODE_UP, SDL_SCANCODE_DOWN},
    {SDL_SCANCODE_A, SDL_SCANCODE_D, SDL_SCANCODE_W, SDL_SCANCODE_S},
    {SDL_SCANCODE_J, SDL_SCANCODE_L, SDL_SCANCODE_I, SDL_SCANCODE_K},
};

void sp_steering_plug(sp_app *app, const SDL_ControllerDeviceEvent *event) {
    bool added = event->type == SDL_CONTROLLERDEVICEADDED;
    SDL_GameController *known = SDL_GameControllerFromInstanceID(
        added ? SDL_JoystickGetDeviceInstanceID(event->which) : event->which);
    if (added == (known != NULL)) return;
    for (int i = 0; i < SP_MAX_PLAYERS; i++) {
        if (app->pads[i] != known) continue;
        if (known) SDL_GameControllerClose(known);
        app->pads[i] = added ? SDL_GameControllerOpen(event->which) : NULL;
        return;
    }
}

/* Gamepads are dealt from the last player, since the first has the mouse. */
static sp_local_player *owner_of_pad(sp_app *app, int index) {
    return &app->players[sp_max(app->options.players - 1 - index, 0)];
}

sp_local_player *sp_steering_pad_owner(sp_app *app, SDL_JoystickID pad) {
    int index = 0;
    while (index < SP_MAX_PLAYERS && app->pads[index] != SDL_GameControllerFromInstanceID(pad))
        index++;
    return owner_of_pad(app, index);
}

sp_local_player *sp_steering_key_owner(sp_app *app, int set) {
    return &app->players[set < app->options.players ? set : 0];
}

void sp_steering_throw(sp_app *app, sp_local_player *player, int power) {
    player->power = power;
    if (sp_local_player_team(player) >= 0 && app->room.phase == spate_PHASE_PLAYING &&
        sp_room_rule(&app->room, "powers", 0))
        SP_SEND(player, fire, (spate_Aura)(spate_AURA_SLOW + power));
}

/* Pans if the pixel is near the screen's edge. */
static void follow(sp_app *app, float x, float y, float band, float most) {
    float width = (float)app->display.width;
    float height = (float)app->display.height;
    sp_scene_pan(app->scene,
                 most * (sp_limit(1 - x / band, 0, 1) - sp_limit(1 - (width - x) / band, 0, 1)),
                 most * (sp_limit(1 - y / band, 0, 1) - sp_limit(1 - (height - y) / band, 0, 1)));
}

static bool is_fighting(const sp_app *app, const sp_local_player *player) {
    int team = sp_local_player_team(player);
    return team >= 0 && team < app->frame.teams_count && app->frame.teams[team].army &&
           sp_app_in_match(app);
}

static void place_aim(sp_app *app, sp_local_player *player, float x, float y) {
    const sp_snapshot_reader *map = &app->players[0].link.view;
    player->aim_x = sp_limit(x, 0.5F, (float)map->map_width - 0.5F);
    player->aim_y = sp_limit(y, 0.5F, (float)map->map_height - 0.5F);
}

static void aim(sp_app *app, sp_local_player *player, float x, float y) {
    place_aim(app, player, x, y);
    player->aimed = true;
}

/* In pixels. One who has no army to steer moves the view. */
static void push(sp_app *app, sp_local_player *player, float across, float down) {
    if (across == 0 && down == 0) return;
    if (!is_fighting(app, player)) {
        if (!app->room.replay) sp_scene_pan(app->scene, -across, -down);
        return;
    }
    float scale = sp_scene_scale(app->scene);
    aim(app, player, player->aim_x + across / scale, player->aim_y + down / scale);
    player->touched = true;
    app->mouse_steers &= player != app->players;
    if (app->options.players == 1)
        follow(app, sp_scene_pixel_x(app->scene, player->aim_x),
               sp_scene_pixel_y(app->scene, player->aim_y), (float)app->display.height / 4,
               2 * hypotf(across, down));
}

static void push_by_keys(sp_app *app, int set, float reach) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    const SDL_Scancode *keys = KEY_SETS[set];
    float across = (float)(held[keys[1]] - held[keys[0]]);
    float down = (float)(held[keys[3]] - held[keys[2]]);
    reach /= fmaxf(hypotf(across, down), 1);
    push(app, sp_steering_key_owner(app, set), across * reach, down * reach);
}

static float tilt(SDL_GameController *pad, SDL_GameControllerAxis axis) {
    float value = (float)SDL_GameControllerGetAxis(pad, axis) / SDL_JOYSTICK_AXIS_MAX;
    return copysignf(fmaxf(fabsf(value) - DEAD_ZONE, 0) / (1 - DEAD_ZONE), value);
}

static float cross_tilt(SDL_GameController *pad, SDL_GameControllerButton less,
                        SDL_GameControllerButton more) {
    return (float)(SDL_GameControllerGetButton(pad, more) - SDL_GameControllerGetButton(pad, less));
}

static void push_by_pad(sp_app *app, int index, float reach, float seconds) {
    SDL_GameController *pad = app->pads[index];
    float across =
        tilt(pad, SDL_CONTROLLER_AXIS_LEFTX) +
        cross_tilt(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
    float down = tilt(pad, SDL_CONTROLLER_AXIS_LEFTY) +
                 cross_tilt(pad, SDL_CONTROLLER_BUTTON_DPAD_UP, SDL_CONTROLLER_BUTTON_DPAD_DOWN);
    float speed = reach / fmaxf(hypotf(across, down), 1);
    push(app, owner_of_pad(app, index), across * speed, down * speed);
    sp_scene_pan(app->scene, -reach * tilt(pad, SDL_CONTROLLER_AXIS_RIGHTX),
                 -reach * tilt(pad, SDL_CONTROLLER_AXIS_RIGHTY));
    float zoom =
        tilt(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) - tilt(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT);
    if (zoom != 0)
        sp_scene_zoom(app->scene, exp2f(2 * zoom * seconds), (float)app->display.width / 2,
                      (float)app->display.height / 2);
}

/* When a bot takes over, the cursor is the server's again, until the player next steers. */
static void note_idleness(sp_app *app, sp_local_player *player) {
    bool idle = is_fighting(app, player) && sp_seat_is_idle(&app->room.seats[player->link.team]);
    if (idle && !player->idle) {
        player->aimed = player->touched = false;
        app->mouse_steers &= player != app->players || app->mouse_moved;
    }
    player->idle = idle;
}

void sp_steering_move(sp_app *app, float seconds) {
    const sp_ui *ui = &app->ui;
    float reach = (float)app->display.width * fminf(seconds, 0.1F) / CROSSING_TIME;
    for (sp_local_player *player = app->players; player < app->players + SP_MAX_PLAYERS; player++) {
        note_idleness(app, player);
        player->aimed &= is_fighting(app, player) || player->lost_at;
        if (player->aimed || !is_fighting(app, player)) continue;
        const spate_Team *team = &app->frame.teams[player->link.team];
        place_aim(app, player, (float)team->cursor_x + 0.5F, (float)team->cursor_y + 0.5F);
    }
    bool free_hands = sp_app_in_room(app) && !sp_app_shows_panel(app) && !app->has_result;
    for (int i = 0; free_hands && i < SP_MAX_PLAYERS; i++) {
        if (i && !ui->text) push_by_keys(app, i, reach);
        if (app->pads[i]) push_by_pad(app, i, reach, seconds);
    }
    bool by_mouse = free_hands && app->mouse_steers && is_fighting(app, app->players);
    app->players[0].touched |= by_mouse && (app->mouse_moved || ui->held);
    app->mouse_moved = false;
    if (by_mouse && SDL_GetMouseFocus())
        follow(app, ui->mouse_x, ui->mouse_y, 3 * ui->unit, 2 * reach);
    if (by_mouse)
        aim(app, app->players, sp_scene_cell_x(app->scene, ui->mouse_x),
            sp_scene_cell_y(app->scene, ui->mouse_y));
    bool on_map = fabsf(sp_scene_pixel_x(app->scene, app->players[0].aim_x) - ui->mouse_x) +
                      fabsf(sp_scene_pixel_y(app->scene, app->players[0].aim_y) - ui->mouse_y) <
                  2;
    SDL_ShowCursor(!(by_mouse && on_map && !ui->covers_mouse));

    for (int team = 0; team < SP_MAX_TEAMS; team++)
        sp_scene_release(app->scene, team);
    for (sp_local_player *player = app->players; player < app->players + SP_MAX_PLAYERS; player++)
        sp_scene_aim(app->scene, sp_local_player_team(player), player->aim_x, player->aim_y);
}
