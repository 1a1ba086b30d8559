#include "server/viewer/outbox.h"

#include <string.h>

/* A joined packet is one viewer's own, so this is what a stalled one can cost. */
enum { MAX_JOINED_BYTES = 12 << 10 };

size_t sp_outbox_bytes(const sp_outbox *outbox) {
    size_t size = 0;
    for (int i = 0; i < outbox->count; i++)
        size += outbox->waiting[i].packet->size;
    return size;
}

bool sp_outbox_put(sp_outbox *outbox, sp_packet *packet, sp_delivery delivery, sp_time now) {
    for (int i = outbox->count - 1; delivery == SP_SEND_COALESCE && i >= 0; i--) {
        if (outbox->waiting[i].delivery == SP_SEND_RELIABLE) break;
        if (outbox->waiting[i].delivery != SP_SEND_COALESCE) continue;
        sp_packet_release(outbox->waiting[i].packet);
        outbox->waiting[i].packet = sp_packet_retain(packet);
        return true;
    }
    if (outbox->count == SP_OUTBOX_PACKETS ||
        (delivery >= SP_SEND_DROPPABLE && sp_outbox_is_half_full(outbox)))
        return false;
    outbox->waiting[outbox->count].packet = sp_packet_retain(packet);
    outbox->waiting[outbox->count].since = now;
    outbox->waiting[outbox->count++].delivery = delivery;
    return true;
}

sp_packet *sp_outbox_take(sp_outbox *outbox) {
    int count = 1;
    size_t size = outbox->waiting[0].packet->size;
    while (count < outbox->count && size + outbox->waiting[count].packet->size <= MAX_JOINED_BYTES)
        size += outbox->waiting[count++].packet->size;
    sp_packet *joined = count > 1 ? sp_packet_create(size) : NULL;
    if (joined) {
        uint8_t *next = joined->bytes;
        for (int i = 0; i < count; i++) {
            sp_packet *part = outbox->waiting[i].packet;
            memcpy(next, part->bytes, part->size);
            next += part->size;
            sp_packet_release(part);
        }
    } else {
        joined = outbox->waiting[0].packet;
        count = 1;
    }
    outbox->count -= count;
    memmove(outbox->waiting, outbox->waiting + count,
            (size_t)outbox->count * sizeof outbox->waiting[0]);
    return joined;
}

void sp_outbox_drop_frames(sp_outbox *outbox) {
    int kept = 0;
    for (int i = 0; i < outbox->count; i++) {
        if (outbox->waiting[i].delivery == SP_SEND_FRAME)
            sp_packet_release(outbox->waiting[i].packet);
        else
            outbox->waiting[kept++] = outbox->waiting[i];
    }
    outbox->count = kept;
}

void sp_outbox_clear(sp_outbox *outbox) {
    while (outbox->count)
        sp_packet_release(outbox->waiting[--outbox->count].packet);
}
