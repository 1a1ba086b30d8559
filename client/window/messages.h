/* Takes the server's messages into the client: its lists, its log and its scene. */
#pragma once

#include "client/window/client.h"

/* Makes `client->players` report to the client. */
void sp_messages_subscribe(sp_client *client);
