/* A client cannot know that its server is honest. */
#pragma once

#include "common/wire/message.h"

/* Cleans every string in a message, so that none can work a terminal. */
void sp_scrub(spate_ServerMessage *message);
