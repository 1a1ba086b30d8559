#include "client/session/local_cursor.h"

#include <math.h>
#include <stdlib.h>

#define INPUT_GAP (8 * SP_MILLISECOND) /* half a tick, so that every tick has a fresh input */
#define REPEAT_GAP (500 * SP_MILLISECOND)
#define PUSH_SPEED 0.55F /* of the screen's longer side, each second */
#define DEAD_ZONE 0.18F

sp_local_cursor *sp_local_cursor_create(const sp_room_model *room) {
    sp_local_cursor *cursor = calloc(1, sizeof *cursor);
    if (cursor) cursor->room = room;
    return cursor;
}

void sp_local_cursor_update(sp_local_cursor *cursor) {
    const sp_room_model *room = cursor->room;
    int team = sp_room_model_steers(room) ? sp_room_model_own_team(room) : -1;
    bool idle = sp_room_model_is_idle(room);
    if (team != cursor->seen.team || room->match != cursor->seen.match ||
        (idle && !cursor->seen.idle))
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
    if (cursor->has_aim || team < 0) return;
    cursor->x = (float)room->teams[team].cursor_x + 0.5F;
    cursor->y = (float)room->teams[team].cursor_y + 0.5F;
}

bool sp_local_cursor_has_aim(const sp_local_cursor *cursor) {
    return cursor->has_aim;
}

static float on_map(float place, int side) {
    return fminf(fmaxf(place, 0.5F), (float)side - 0.5F);
}

float sp_local_cursor_x(const sp_local_cursor *cursor) {
    return on_map(cursor->x, cursor->room->map_width);
}

float sp_local_cursor_y(const sp_local_cursor *cursor) {
    return on_map(cursor->y, cursor->room->map_height);
}

void sp_local_cursor_aim(sp_local_cursor *cursor, float x, float y, bool by_player) {
    if (!sp_room_model_steers(cursor->room)) return;
    cursor->has_aim = true;
    cursor->touched |= by_player;
    cursor->x = x;
    cursor->y = y;
}

void sp_local_cursor_move(sp_local_cursor *cursor, float across, float down) {
    sp_local_cursor_aim(cursor, sp_local_cursor_x(cursor) + across,
                        sp_local_cursor_y(cursor) + down, true);
}

/* The server takes any input as a sign of life, so a place repeats only during steering. */
bool sp_local_cursor_take_input(sp_local_cursor *cursor, sp_time now) {
    int x = (int)sp_local_cursor_x(cursor);
    int y = (int)sp_local_cursor_y(cursor);
    bool repeats = cursor->sent && x == cursor->sent_x && y == cursor->sent_y;
    if (!cursor->has_aim || (repeats && !cursor->touched) ||
        now - cursor->sent_at < (repeats ? REPEAT_GAP : INPUT_GAP))
        return false;
    cursor->touched = false;
    cursor->sent = true;
    cursor->sent_x = x;
    cursor->sent_y = y;
    cursor->sent_at = now;
    return true;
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
    return room->teams[sp_room_model_own_team(room)].cooldown ? 0 : cursor->power + 1;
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
