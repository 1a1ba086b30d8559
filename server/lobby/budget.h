/* What each address and each room has taken of the server. Both start zeroed. */
#pragma once

#include "server/lobby/allowance.h"

typedef struct {
    sp_allowance work; /* that it has asked of the builder */
} sp_address_budget;

typedef struct {
    int64_t cells; /* of its match */
} sp_room_budget;
