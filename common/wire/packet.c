#include "common/wire/packet.h"

#include <assert.h>
#include <stdlib.h>

sp_packet *sp_packet_create(size_t size) {
    sp_packet *packet = malloc(sizeof *packet + size);
    if (packet) *packet = (sp_packet){.holders = 1, .size = size};
    return packet;
}

sp_packet *sp_packet_of(const spate_ServerMessage *message) {
    size_t size = sp_message_encode(spate_ServerMessage_fields, message, NULL, 0);
    assert(size);
    sp_packet *packet = sp_packet_create(size);
    if (packet) sp_message_encode(spate_ServerMessage_fields, message, packet->bytes, size);
    return packet;
}

sp_packet *sp_packet_hold(sp_packet *packet) {
    if (packet) packet->holders++;
    return packet;
}

void sp_packet_release(sp_packet *packet) {
    if (packet && --packet->holders == 0) free(packet);
}
