#include "server/lobby/outbox.h"

#include <string.h>

bool sp_outbox_put(sp_outbox *outbox, sp_packet *packet, sp_urgency urgency, sp_time now) {
    for (int i = 0; urgency == SP_LATEST && i < outbox->count; i++) {
        if (outbox->waiting[i].urgency != SP_LATEST) continue;
        sp_packet_release(outbox->waiting[i].packet);
        outbox->waiting[i].packet = sp_packet_hold(packet);
        return true;
    }
    if (outbox->count >= (urgency >= SP_PASSING ? SP_OUTBOX_PACKETS / 2 : SP_OUTBOX_PACKETS))
        return false;
    outbox->waiting[outbox->count].packet = sp_packet_hold(packet);
    outbox->waiting[outbox->count].since = now;
    outbox->waiting[outbox->count++].urgency = urgency;
    return true;
}

sp_packet *sp_outbox_take(sp_outbox *outbox) {
    if (!outbox->count) return NULL;
    sp_packet *oldest = outbox->waiting[0].packet;
    memmove(outbox->waiting, outbox->waiting + 1,
            (size_t)--outbox->count * sizeof outbox->waiting[0]);
    return oldest;
}

sp_time sp_outbox_oldest(const sp_outbox *outbox) {
    return outbox->count ? outbox->waiting[0].since : SP_NEVER;
}

void sp_outbox_drop_pictures(sp_outbox *outbox) {
    int kept = 0;
    for (int i = 0; i < outbox->count; i++) {
        if (outbox->waiting[i].urgency == SP_PICTURES)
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
