/* Bytes ready for the wire, shared by all who send them. Packets belong to one thread. */
#pragma once

#include "common/wire/message.h"

typedef struct {
    int holders;
    size_t size;
    uint8_t bytes[];
} sp_packet;

/* Both return NULL when memory runs out. The caller is the first holder. */
sp_packet *sp_packet_create(size_t size);
sp_packet *sp_packet_of(const spate_ServerMessage *message);

/* Both accept NULL. */
sp_packet *sp_packet_hold(sp_packet *packet);
void sp_packet_release(sp_packet *packet);
