/* A list that takes several messages goes as one packet, so that it arrives whole or not at all. */
#pragma once

#include "common/wire/packet.h"

/* Start from `sp_packet_create(0)`. The packet becomes NULL, and stays so, if memory runs out. */
void sp_multipart_append(sp_packet **parts, const spate_ServerMessage *message);
