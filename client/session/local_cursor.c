#include "client/session/local_cursor.h"

#include "common/base/position.h"

#include <stdlib.h>

#define INPUT_GAP (8 * SP_MILLISECOND) /* half a tick, so that every tick has a fresh input */
#define REPEAT_GAP (500 * SP_MILLISECOND)
#define PUSH_SPEED 0.55F /* of the screen's longer side, each second */
#define DEAD_ZONE 0.18F

enum { POWER_ESCAPE = 9 }; /* the protocol's */

sp_local_cursor *sp_local_cursor_create(const sp_room_model *room) {
    sp_local_cursor *cursor = calloc(1, sizeof *cursor);
    if (cursor) cursor->room = room;
    return cursor;
}

void sp_local_cursor_update(sp_local_cursor *cursor) {
    const sp_room_model *room = cursor->room;
    int team = sp_room_model_steers(room) ? sp_room_model_own_team(room) : -1;
    bool idle = sp_room_model_is_idle(room);
    bool escaping = team >= 0 && room->teams[team].power == POWER_ESCAPE;
    if (team != cursor->seen.team || room->match != cursor->seen.match ||
        (idle && !cursor->seen.idle) || (escaping && !cursor->seen.escaping))
        cursor->has_aim = cursor->touched = cursor->sent = false;
    /* A bot has had the cursor during a lost connection, and the server may have dropped an input
     * that came before the match began. */
    bool began = room->phase == SP_IN_PLAY && cursor->seen.phase != SP_IN_PLAY && !room->tick;
    if (began || room->joins != cursor->seen.joins) cursor->sent = false;
    cursor->seen.team = team;
    cursor->seen.match = room->match;
    cursor->seen.phase = room->phase;
    cursor->seen.joins = room->joins;
    cursor->seen.idle = idle;
    cursor->seen.escaping = escaping;
    if (cursor->has_aim || team < 0) return;
    cursor->x = (float)room->teams[team].cursor_x + 0.5F;
    cursor->y = (float)room->teams[team].cursor_y + 0.5F;
}

bool sp_local_cursor_has_aim(const sp_local_cursor *cursor) {
    return cursor->has_aim;
}

static sp_wrap wrap_of(const sp_room_model *room) {
    return sp_wrap_of(room->edges, room->map_width, room->map_height);
}

static float within(float place, int side, int border) {
    return fminf(fmaxf(place, 0.5F - (float)border), (float)(side + border) - 0.5F);
}

static sp_position on_map(const sp_room_model *room, float x, float y) {
    return (sp_position){within(x, room->map_width, sp_wrap_border(wrap_of(room), SP_AXIS_X)),
                         within(y, room->map_height, sp_wrap_border(wrap_of(room), SP_AXIS_Y))};
}

float sp_local_cursor_x(const sp_local_cursor *cursor) {
    return on_map(cursor->room, cursor->x, cursor->y).x;
}

float sp_local_cursor_y(const sp_local_cursor *cursor) {
    return on_map(cursor->room, cursor->x, cursor->y).y;
}

void sp_local_cursor_aim(sp_local_cursor *cursor, float x, float y, bool by_player) {
    if (!sp_room_model_steers(cursor->room)) return;
    cursor->has_aim = true;
    cursor->touched |= by_player;
    cursor->x = x;
    cursor->y = y;
}

void sp_local_cursor_move(sp_local_cursor *cursor, float across, float down) {
    sp_wrap wrap = wrap_of(cursor->room);
    sp_position to = {sp_local_cursor_x(cursor) + across, sp_local_cursor_y(cursor) + down};
    sp_position held = on_map(cursor->room, to.x, to.y);
    if ((wrap.joins.joined & SP_AXIS_X && held.x != to.x) ||
        (wrap.joins.joined & SP_AXIS_Y && held.y != to.y))
        to = sp_position_fold(wrap, to);
    sp_local_cursor_aim(cursor, to.x, to.y, true);
}

/* The server takes any input as a sign of life, so a place repeats only during steering. */
bool sp_local_cursor_take_input(sp_local_cursor *cursor, sp_time now) {
    sp_point cell = sp_wrap_fold(wrap_of(cursor->room),
                                 sp_position_cell(on_map(cursor->room, cursor->x, cursor->y)));
    bool repeats = cursor->sent && cell.x == cursor->sent_x && cell.y == cursor->sent_y;
    if (!cursor->has_aim || (repeats && !cursor->touched) ||
        now - cursor->sent_at < (repeats ? REPEAT_GAP : INPUT_GAP))
        return false;
    cursor->touched = false;
    cursor->sent = true;
    cursor->sent_x = cell.x;
    cursor->sent_y = cell.y;
    cursor->sent_at = now;
    return true;
}

int sp_local_cursor_input_x(const sp_local_cursor *cursor) {
    return cursor->sent_x;
}

int sp_local_cursor_input_y(const sp_local_cursor *cursor) {
    return cursor->sent_y;
}

int sp_local_cursor_power(const sp_local_cursor *cursor) {
    return cursor->power;
}

void sp_local_cursor_choose_power(sp_local_cursor *cursor, int power) {
    cursor->power = (power % SP_POWERS + SP_POWERS) % SP_POWERS;
}

int sp_local_cursor_fire(sp_local_cursor *cursor, int power) {
    const sp_room_model *room = cursor->room;
    sp_local_cursor_choose_power(cursor, power);
    if (!room->has_powers || room->phase != SP_IN_PLAY || !sp_room_model_steers(room)) return 0;
    cursor->touched = true;
    if (room->teams[sp_room_model_own_team(room)].cooldown) return 0;
    /* An input that came after an escape would call the army back. */
    if (cursor->power + 1 == POWER_ESCAPE) cursor->has_aim = cursor->sent = false;
    return cursor->power + 1;
}

/* The aim goes no faster than the server lets the cursor follow, or it would overshoot. */
float sp_local_cursor_push_speed(const sp_local_cursor *cursor, float across, float down,
                                 float longer_side, float scale) {
    float speed = PUSH_SPEED * longer_side;
    if (sp_room_model_steers(cursor->room))
        speed = fminf(speed, (float)cursor->room->cursor_speed * scale);
    return speed / fmaxf(hypotf(across, down), 1);
}

float sp_stick_tilt(float axis) {
    float beyond = fmaxf(fabsf(axis) - DEAD_ZONE, 0) / (1 - DEAD_ZONE);
    return copysignf(beyond * sqrtf(beyond), axis);
}
