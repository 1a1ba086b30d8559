/* Whom the limits for one address apply to. */
#pragma once

#include "server/room/limits.h"
#include "server/session/address.h"

/* Loopback is exempt from the limits for one address, unless the operator has set them. */
static inline bool sp_address_is_exempt(const sp_limits *limits, const sp_address *address) {
    return address->loopback && !limits->max_per_address;
}
