/* Who somebody is in a room. It outlasts the connection while a seat or the host's role is kept. */
#pragma once

#include "server/lobby/address_limits.h"

typedef struct {
    uint32_t number; /* 0 for nobody */
    char name[SP_NAME_BYTES];
    uint64_t name_key;
    sp_secret token;
    const sp_guard_slot *origin; /* its address, or NULL if nothing may be held against that */
    sp_rate_limit chat;
    sp_time active_at; /* when the person last did something */
    bool muted, muted_by_operator;
    bool has_spoken;
    bool has_played;   /* it began a match here, or steered in one */
    bool display_only; /* nobody is at its screen */
} sp_member;
