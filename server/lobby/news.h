/* Tells clients how things stand: the server's offer, its rooms, and the state of one room. */
#pragma once

#include "server/lobby/state.h"

/* Returns NULL when memory runs out. */
sp_packet *sp_news_welcome(const sp_lobby *lobby);

void sp_news_list_maps(sp_connection *connection, uint32_t skip);
void sp_news_list_rooms(sp_connection *connection);

/* Everything that somebody who has just joined needs to know. */
void sp_news_brief(sp_connection *connection);

/* Changes are gathered for a moment, or a crowd would cost the square of its size to arrive.
 * The count of spectators can wait longer. */
void sp_news_changed(sp_room *room);
void sp_news_count_changed(sp_room *room);

/* Sends the room's state at once, so that it comes before whatever follows. */
void sp_news_announce(sp_room *room);
void sp_news_announce_map(sp_room *room);

/* Sends the state, and the hosts their roster, if either is due. */
void sp_news_send_due(sp_room *room);

void sp_news_tell_all(sp_room *room, sp_packet *packet, sp_urgency urgency);
