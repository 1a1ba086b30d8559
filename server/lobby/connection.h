/* Sending to one client, and keeping an eye on it. */
#pragma once

#include "server/lobby/state.h"

/* Returns false if the packet was dropped. A NULL packet means that memory ran out. */
bool sp_connection_send(sp_connection *connection, sp_packet *packet, sp_delivery urgency);
void sp_connection_tell(sp_connection *connection, const spate_ServerMessage *message,
                        sp_delivery urgency);

/* Sends what was held back while it waited in the crowd, and a ping if one is due. */
void sp_connection_take_turn(sp_connection *connection);

/* Sends what was waiting, now that the socket has room. */
void sp_connection_flush(sp_connection *connection);

/* Refuses a request, and carries on. Returns false. */
SP_PRINTF(3, 4)
bool sp_connection_reject_request(sp_connection *connection, spate_Reason reason,
                                  const char *format, ...);

/* Says goodbye, and marks the connection to be closed. Only the first call counts. Returns false.
 */
SP_PRINTF(3, 4)
bool sp_connection_disconnect(sp_connection *connection, spate_Reason reason, const char *format,
                              ...);

/* Whether it is spared what is held against an address: it is the operator's, or loopback's. */
bool sp_connection_is_exempt(const sp_connection *connection);

void sp_connection_pong(sp_connection *connection, uint32_t number);

/* Judges the link, and drops the frames that wait for a viewer who is behind. */
void sp_connection_review(sp_connection *connection);

/* Pings, and dismisses a client that is silent or stalled. */
void sp_connection_check(sp_connection *connection);

sp_packet *sp_goodbye_packet(spate_Reason reason, const char *text);
