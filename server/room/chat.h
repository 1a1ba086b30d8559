/* A room's chat. */
#pragma once

#include "server/room/internal.h"

/* Passes a line on to those who hear it, or answers with a notice. */
void sp_chat_send(sp_member *speaker, spate_Chat *chat);
