/* A player's cursor: where it is aimed, when to send that to the server, and when to use a power.
 *
 * Places are in cells of the map. Until the player steers, the server places the cursor.
 * The aim may lie in the border beyond a join. Moved on from there, it comes in at the other side.
 */
#pragma once

#include "client/session/room_model.h"

/* Power i is the protocol's `Aura` i + 1 if it is one of the throws, and else its `Power` i + 1. */
enum { SP_THROWS = 5, SP_POWERS = 9 };

/* Starts zeroed but for `room`. */
typedef struct {
    const sp_room_model *room;
    /* ---------- */
    int power;
    bool has_aim;
    float x, y;
    bool touched; /* the player has steered since the last input went out */
    bool sent;    /* the server has `sent_x` and `sent_y` */
    int sent_x, sent_y;
    sp_time sent_at;
    struct {
        int team;
        uint32_t match, phase, joins;
        bool idle, escaping;
    } seen; /* the room at the last update */
} sp_local_cursor;

/* For the page. Returns NULL or memory to `free`. */
sp_local_cursor *sp_local_cursor_create(const sp_room_model *room);

/* Call it after each change to the room's model. The aim is dropped when the match, the seat or the
 * army goes, when a bot takes over, and when the army escapes. */
void sp_local_cursor_update(sp_local_cursor *cursor);

bool sp_local_cursor_has_aim(const sp_local_cursor *cursor);
float sp_local_cursor_x(const sp_local_cursor *cursor);
float sp_local_cursor_y(const sp_local_cursor *cursor);

/* These do nothing without an army. `by_player` is false when only the map moved under a resting
 * pointer, and true while a button or finger is held down. */
void sp_local_cursor_aim(sp_local_cursor *cursor, float x, float y, bool by_player);
void sp_local_cursor_move(sp_local_cursor *cursor, float across, float down);

/* Returns true if an `Input` is to be sent now. The two after it then give its cell. */
bool sp_local_cursor_take_input(sp_local_cursor *cursor, sp_time now);
int sp_local_cursor_input_x(const sp_local_cursor *cursor);
int sp_local_cursor_input_y(const sp_local_cursor *cursor);

int sp_local_cursor_power(const sp_local_cursor *cursor);

/* The choice wraps round at both ends. */
void sp_local_cursor_choose_power(sp_local_cursor *cursor, int power);

/* Chooses the power. Returns the aura or power of the `Fire` to send, or 0 if it cannot be used
 * now. */
int sp_local_cursor_fire(sp_local_cursor *cursor, int power);

/* What to multiply a direction by, for the pixels a second that held keys or a stick move the
 * cursor, or a spectator's view. Each axis runs from -1 to 1, and `scale` is pixels to a cell. */
float sp_local_cursor_push_speed(const sp_local_cursor *cursor, float across, float down,
                                 float longer_side, float scale);

/* A stick's axis without its dead zone, and gentle near the middle for fine aim. */
float sp_stick_tilt(float axis);
