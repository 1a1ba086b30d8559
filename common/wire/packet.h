/* Bytes ready for the wire, shared by all who send them. Packets belong to one thread. */
#pragma once

#include "common/wire/message.h"

typedef struct {
    int references;
    size_t size;
    uint8_t bytes[];
} sp_packet;

/* Each returns NULL when memory runs out. The caller has the first reference. */
sp_packet *sp_packet_create(size_t size);
sp_packet *sp_packet_copy(const void *bytes, size_t size);
sp_packet *sp_packet_of(const spate_ServerMessage *message);

/* For a list of several messages that must arrive whole or not at all. Start from
 * `sp_packet_create(0)`. The packet becomes NULL, and stays so, if memory runs out. */
void sp_packet_append(sp_packet **packet, const spate_ServerMessage *message);

/* Reads back a packet of one message. Its payloads point into the packet. */
bool sp_packet_decode(const sp_packet *packet, spate_ServerMessage *message, sp_error *error);

/* Each accepts NULL. */
sp_packet *sp_packet_retain(sp_packet *packet);
void sp_packet_release(sp_packet *packet);
void sp_packet_replace(sp_packet **held, sp_packet *packet); /* retains one, releases the other */
