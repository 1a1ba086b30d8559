/* Tells a room's members how it stands. */
#pragma once

#include "server/lobby/state.h"

/* Everything that somebody who has just joined needs to know. */
void sp_room_state_brief(sp_connection *connection);

/* Once, when the client first wants pictures. */
void sp_room_state_send_effects(sp_connection *connection);

/* The room's present state, or NULL if it has none yet or memory runs out. */
sp_packet *sp_room_state_state(const sp_room *room);
spate_RoomInfo sp_room_state_summary(const spate_Room *state);

/* Changes are gathered for a moment, or a crowd would cost the square of its size to arrive.
 * The count of spectators can wait longer. */
void sp_room_state_changed(sp_room *room);
void sp_room_state_count_changed(sp_room *room);

/* Sends the room's state at once, so that it comes before whatever follows. */
void sp_room_state_announce(sp_room *room);
void sp_room_state_announce_map(sp_room *room);

/* Sends the state if it is due. */
void sp_room_state_send_due(sp_room *room);

/* Shows the room something now, and its delayed spectators in their time. */
void sp_room_state_show(sp_room *room, sp_packet *packet);
void sp_room_state_tell_room(sp_room *room, const spate_ServerMessage *message);
