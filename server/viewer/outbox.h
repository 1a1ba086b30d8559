/* The packets that wait for one connection's socket. It holds shared packets, and few of them, so
 * a client that stops reading costs next to nothing. */
#pragma once

#include "common/base/numbers.h"
#include "common/wire/packet.h"

enum { SP_OUTBOX_PACKETS = 48 };

/* What becomes of a packet when the socket is slow. */
typedef enum {
    SP_SEND_RELIABLE,  /* it must arrive; if there is no room for it, the connection is lost */
    SP_SEND_COALESCE,  /* reliable, but replaces the last of its kind, if no reliable one has come
                          since */
    SP_SEND_DROPPABLE, /* it is dropped if the outbox is half full */
    SP_SEND_FRAME,     /* droppable, and dropped too when the viewer falls behind */
} sp_delivery;

typedef struct {
    int count;
    struct {
        sp_packet *packet;
        sp_time since;
        sp_delivery delivery;
    } waiting[SP_OUTBOX_PACKETS];
} sp_outbox;

static inline bool sp_outbox_is_half_full(const sp_outbox *outbox) {
    return outbox->count >= SP_OUTBOX_PACKETS / 2;
}

size_t sp_outbox_bytes(const sp_outbox *outbox);

/* Retains the packet, or returns false if it was dropped. */
bool sp_outbox_put(sp_outbox *outbox, sp_packet *packet, sp_delivery delivery, sp_time now);

/* Hands over the oldest packets as one, so that they cost one write. It must not be empty. */
sp_packet *sp_outbox_take(sp_outbox *outbox);

void sp_outbox_drop_frames(sp_outbox *outbox);
void sp_outbox_clear(sp_outbox *outbox);
