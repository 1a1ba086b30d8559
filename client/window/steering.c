#include "client/window/steering.h"

#include "client/particles/limit.h"

#include <math.h>

#define MAX_STEP 0.1F /* seconds, so that nothing leaps after a stall */

/* Left, right, up and down, by their place on the keyboard and not by their letters. */
static const SDL_Scancode KEY_SETS[SP_MAX_PLAYERS][4] = {
    {0},
    {SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT, SDL_SCANCODE_UP, SDL_SCANCODE_DOWN},
    {SDL_SCANCODE_A, SDL_SCANCODE_D, SDL_SCANCODE_W, SDL_SCANCODE_S},
    {SDL_SCANCODE_J, SDL_SCANCODE_L, SDL_SCANCODE_I, SDL_SCANCODE_K},
};

void sp_steering_plug(sp_steering *steering, const SDL_ControllerDeviceEvent *event) {
    bool added = event->type == SDL_CONTROLLERDEVICEADDED;
    SDL_GameController *known = SDL_GameControllerFromInstanceID(
        added ? SDL_JoystickGetDeviceInstanceID(event->which) : event->which);
    if (added == (known != NULL)) return;
    for (int i = 0; i < SP_MAX_PLAYERS; i++) {
        if (steering->pads[i] != known) continue;
        if (known) SDL_GameControllerClose(known);
        steering->pads[i] = added ? SDL_GameControllerOpen(event->which) : NULL;
        return;
    }
}

/* Gamepads are dealt from the last player, since the first has the mouse. */
static sp_local_player *owner_of_pad(sp_steering *steering, int index) {
    return &steering->players->each[sp_max(steering->players->count - 1 - index, 0)];
}

sp_local_player *sp_steering_pad_owner(sp_steering *steering, SDL_JoystickID pad) {
    int index = 0;
    while (index < SP_MAX_PLAYERS && steering->pads[index] != SDL_GameControllerFromInstanceID(pad))
        index++;
    return owner_of_pad(steering, index);
}

sp_local_player *sp_steering_key_owner(sp_steering *steering, int set) {
    return &steering->players->each[set < steering->players->count ? set : 0];
}

/* How far to pan along one axis, from -1 to 1, for a pixel within `band` of either end. */
static float edge_pull(float place, int side, float band) {
    return sp_limit(1 - place / band, 0, 1) - sp_limit(1 - ((float)side - place) / band, 0, 1);
}

/* The pixels that the view pans by, at full speed. */
static float pan_step(const sp_ui *ui, float seconds) {
    return (float)ui->painter.width / 2 * fminf(seconds, MAX_STEP);
}

/* Pans if the pixel is near the window's edge. */
static void follow(sp_steering *steering, float x, float y, float band, float max) {
    sp_scene_pan(steering->scene, max * edge_pull(x, steering->ui->painter.width, band),
                 max * edge_pull(y, steering->ui->painter.height, band));
}

/* Each axis runs from -1 to 1. One who has no army to steer moves the view. */
static void push(sp_steering *steering, float seconds, sp_local_player *player, float across,
                 float down) {
    if (across == 0 && down == 0) return;
    sp_scene *scene = steering->scene;
    sp_local_cursor *cursor = &player->cursor;
    const sp_local_player *first = steering->players->each;
    float scale = sp_scene_scale(scene);
    float height = (float)steering->ui->painter.height;
    float longer_side = fmaxf((float)steering->ui->painter.width, height);
    float pixels = fminf(seconds, MAX_STEP) *
                   sp_local_cursor_push_speed(cursor, across, down, longer_side, scale);
    if (!sp_room_model_steers(&player->room)) {
        if (!first->link.room.replay) sp_scene_pan(scene, -across * pixels, -down * pixels);
        return;
    }
    sp_local_cursor_move(cursor, across * pixels / scale, down * pixels / scale);
    steering->mouse_steers &= player != first;
    /* A cursor is faster than its army, so on a large map the screen holds it back as it does a
     * mouse. A view that the first player has moved away must not take the others' along. */
    float x = sp_local_cursor_x(cursor);
    float y = sp_local_cursor_y(cursor);
    if (player == first ? sp_scene_is_large(scene) : sp_scene_is_following(scene))
        sp_local_cursor_aim(cursor, sp_scene_in_sight_x(scene, x, y),
                            sp_scene_in_sight_y(scene, x, y), true);
    if (player == first) sp_scene_stop_looking(scene);
    if (steering->players->count == 1 && sp_scene_camera(scene) != SP_CAMERA_AUTOMATIC)
        follow(steering, sp_scene_pixel_x(scene, sp_local_cursor_x(cursor)),
               sp_scene_pixel_y(scene, sp_local_cursor_y(cursor)), height / 4,
               2 * pixels * hypotf(across, down));
}

static float tilt(SDL_GameController *pad, SDL_GameControllerAxis axis) {
    return sp_stick_tilt((float)SDL_GameControllerGetAxis(pad, axis) / SDL_JOYSTICK_AXIS_MAX);
}

static float cross_tilt(SDL_GameController *pad, SDL_GameControllerButton less,
                        SDL_GameControllerButton more) {
    return (float)(SDL_GameControllerGetButton(pad, more) - SDL_GameControllerGetButton(pad, less));
}

static void push_by_pad(sp_steering *steering, float seconds, int index) {
    SDL_GameController *pad = steering->pads[index];
    const sp_ui *ui = steering->ui;
    push(steering, seconds, owner_of_pad(steering, index),
         tilt(pad, SDL_CONTROLLER_AXIS_LEFTX) +
             cross_tilt(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT),
         tilt(pad, SDL_CONTROLLER_AXIS_LEFTY) +
             cross_tilt(pad, SDL_CONTROLLER_BUTTON_DPAD_UP, SDL_CONTROLLER_BUTTON_DPAD_DOWN));
    sp_scene_pan(steering->scene, -pan_step(ui, seconds) * tilt(pad, SDL_CONTROLLER_AXIS_RIGHTX),
                 -pan_step(ui, seconds) * tilt(pad, SDL_CONTROLLER_AXIS_RIGHTY));
    float zoom =
        tilt(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) - tilt(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT);
    if (zoom != 0)
        sp_scene_zoom(steering->scene, exp2f(2 * zoom * seconds), (float)ui->painter.width / 2,
                      (float)ui->painter.height / 2);
}

static void aim_at_mouse(sp_steering *steering, bool by_player) {
    sp_local_cursor_aim(&steering->players->each[0].cursor,
                        sp_scene_cell_x(steering->scene, steering->ui->mouse_x),
                        sp_scene_cell_y(steering->scene, steering->ui->mouse_y), by_player);
}

void sp_steering_click(sp_steering *steering) {
    sp_scene *scene = steering->scene;
    const sp_ui *ui = steering->ui;
    steering->drags_minimap = sp_scene_is_on_minimap(scene, ui->mouse_x, ui->mouse_y);
    if (steering->drags_minimap) {
        sp_scene_look_at_minimap(scene, ui->mouse_x, ui->mouse_y);
        return;
    }
    bool was_looking = sp_scene_camera(scene) == SP_CAMERA_LOOKING;
    sp_scene_stop_looking(scene);
    if (steering->mouse_steers || was_looking) aim_at_mouse(steering, true);
    sp_local_player *first = steering->players->each;
    if (!was_looking && sp_local_player_team(first) >= 0) sp_local_player_fire(first);
}

/* Returns whether the cursor is under the mouse. On a large map, one that stays there leads the
 * army on for ever. So unless the button is held, a resting mouse leaves it at its cell. */
static bool aim_by_mouse(sp_steering *steering, float seconds) {
    sp_scene *scene = steering->scene;
    sp_local_cursor *cursor = &steering->players->each[0].cursor;
    const sp_ui *ui = steering->ui;
    float x = ui->mouse_x;
    float y = ui->mouse_y;
    bool large = sp_scene_is_large(scene);
    if (sp_scene_camera(scene) == SP_CAMERA_LOOKING || sp_scene_is_on_minimap(scene, x, y) ||
        (large && ui->covers_mouse))
        return false;
    if (!large && sp_scene_camera(scene) == SP_CAMERA_MANUAL && SDL_GetMouseFocus())
        follow(steering, x, y, 3 * ui->unit, 2 * pan_step(ui, seconds));
    bool by_player = ui->mouse_moved || ui->held;
    if (by_player || !large) aim_at_mouse(steering, by_player);
    return hypotf(sp_scene_pixel_x(scene, sp_local_cursor_x(cursor)) - x,
                  sp_scene_pixel_y(scene, sp_local_cursor_y(cursor)) - y) < 2;
}

void sp_steering_update(sp_steering *steering, float seconds, bool enabled) {
    const sp_ui *ui = steering->ui;
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    const sp_local_player *first = steering->players->each;
    /* Once the aim has been dropped, a resting mouse does not take it up again. */
    steering->mouse_steers &= sp_local_cursor_has_aim(&first->cursor);
    steering->mouse_steers |=
        ui->mouse_moved || (ui->held && !ui->covers_mouse && sp_room_model_is_idle(&first->room));
    for (int i = 0; enabled && i < SP_MAX_PLAYERS; i++) {
        const SDL_Scancode *keys = KEY_SETS[i];
        if (i && !ui->text)
            push(steering, seconds, sp_steering_key_owner(steering, i),
                 (float)(held[keys[1]] - held[keys[0]]), (float)(held[keys[3]] - held[keys[2]]));
        if (steering->pads[i]) push_by_pad(steering, seconds, i);
    }
    steering->drags_minimap &= ui->held;
    if (steering->drags_minimap)
        sp_scene_look_at_minimap(steering->scene, ui->mouse_x, ui->mouse_y);
    bool by_mouse = enabled && steering->mouse_steers && sp_room_model_steers(&first->room);
    SDL_ShowCursor(!(by_mouse && aim_by_mouse(steering, seconds) && !ui->covers_mouse));

    for (int team = 0; team < SP_MAX_TEAMS; team++)
        sp_scene_release(steering->scene, team);
    for (const sp_local_player *player = first; player < first + SP_MAX_PLAYERS; player++)
        if (sp_local_cursor_has_aim(&player->cursor))
            sp_scene_aim(steering->scene, sp_local_player_team(player),
                         sp_local_cursor_x(&player->cursor), sp_local_cursor_y(&player->cursor));
}
