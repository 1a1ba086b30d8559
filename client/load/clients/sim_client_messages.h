/* What a visitor makes of the server's messages. */
#pragma once

#include "client/load/clients/sim_client.h"

/* A link's `on_message`, with the visitor as its context. */
void sp_visitor_hear(void *context, const spate_ServerMessage *message);

/* Tells the conductor, once, that there is no need to wait for this visitor. */
void sp_visitor_mark_arrived(sp_visitor *visitor);

/* A time from half of `mean` to one and a half. */
static inline sp_time sp_visitor_about(sp_visitor *visitor, sp_time mean) {
    return mean / 1000 * (500 + sp_random(&visitor->chance, 1000));
}
