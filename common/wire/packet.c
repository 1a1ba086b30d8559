#include "common/wire/packet.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

sp_packet *sp_packet_create(size_t size) {
    sp_packet *packet = malloc(sizeof *packet + size);
    if (packet) *packet = (sp_packet){.references = 1, .size = size};
    return packet;
}

sp_packet *sp_packet_copy(const void *bytes, size_t size) {
    sp_packet *packet = sp_packet_create(size);
    if (packet) memcpy(packet->bytes, bytes, size);
    return packet;
}

sp_packet *sp_packet_of(const spate_ServerMessage *message) {
    size_t size = sp_message_encode(spate_ServerMessage_fields, message, NULL, 0);
    assert(size);
    sp_packet *packet = sp_packet_create(size);
    if (packet) sp_message_encode(spate_ServerMessage_fields, message, packet->bytes, size);
    return packet;
}

void sp_packet_append(sp_packet **packet, const spate_ServerMessage *message) {
    sp_packet *before = *packet;
    if (!before) return;
    size_t size = sp_message_encode(spate_ServerMessage_fields, message, NULL, 0);
    *packet = sp_packet_create(before->size + size);
    if (*packet) {
        memcpy((*packet)->bytes, before->bytes, before->size);
        sp_message_encode(spate_ServerMessage_fields, message, (*packet)->bytes + before->size,
                          size);
    }
    sp_packet_release(before);
}

bool sp_packet_decode(const sp_packet *packet, spate_ServerMessage *message, sp_error *error) {
    if (packet->size < SP_PREFIX_BYTES) return sp_fail(error, "a message is cut short.");
    sp_bytes body = {packet->bytes + SP_PREFIX_BYTES, packet->size - SP_PREFIX_BYTES};
    return sp_message_decode(spate_ServerMessage_fields, message, body, error);
}

sp_packet *sp_packet_retain(sp_packet *packet) {
    if (packet) packet->references++;
    return packet;
}

void sp_packet_release(sp_packet *packet) {
    if (packet && --packet->references == 0) free(packet);
}

void sp_packet_replace(sp_packet **held, sp_packet *packet) {
    sp_packet_retain(packet);
    sp_packet_release(*held);
    *held = packet;
}
