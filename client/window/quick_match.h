/* Quick match: the first player plays bots in a room of their own, until the server finds people.
 */
#pragma once

#include "client/window/client.h"
#include "client/window/ui.h"

/* Call it with the client's events of each turn. Returns where to go. */
sp_navigation sp_quick_match_update(sp_client *client);
