/* What a visitor makes of the server's messages. */
#pragma once

#include "client/load/clients/sim_client.h"

/* A link's `on_message`, with the visitor as its context. */
void sp_sim_client_receive(void *context, const spate_ServerMessage *message);

/* Tells the conductor, once, that there is no need to wait for this visitor. */
void sp_sim_client_mark_arrived(sp_sim_client *visitor);

/* A time from half of `mean` to one and a half. */
static inline sp_time sp_sim_client_about(sp_sim_client *visitor, sp_time mean) {
    return mean / 1000 * (500 + sp_random(&visitor->chance, 1000));
}
