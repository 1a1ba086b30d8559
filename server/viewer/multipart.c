#include "server/viewer/multipart.h"

#include <string.h>

void sp_multipart_append(sp_packet **parts, const spate_ServerMessage *message) {
    sp_packet *before = *parts;
    if (!before) return;
    size_t size = sp_message_encode(spate_ServerMessage_fields, message, NULL, 0);
    *parts = sp_packet_create(before->size + size);
    if (*parts) {
        memcpy((*parts)->bytes, before->bytes, before->size);
        sp_message_encode(spate_ServerMessage_fields, message, (*parts)->bytes + before->size,
                          size);
    }
    sp_packet_release(before);
}
