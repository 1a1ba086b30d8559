/* Makes the text in a server's messages safe to print. */
#pragma once

#include "common/wire/message.h"

/* Cleans every string in a message, so that none can work a terminal. A frame is passed over, for
 * speed: its only strings are names of effects, which are never shown. */
void sp_sanitize(spate_ServerMessage *message);
