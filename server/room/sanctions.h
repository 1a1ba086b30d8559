/* The addresses that a room has banned or muted, so that joining again does not undo it. */
#pragma once

#include "server/room/budget.h"

enum { SP_MAX_SANCTIONS = 32 };

typedef struct {
    const sp_address_budget *origin;
    sp_time since, banned_until;
    bool muted, by_operator;
} sp_sanction;

/* Starts zeroed. When it is full, the oldest is forgotten, and the operator's last of all. */
typedef struct {
    sp_sanction entries[SP_MAX_SANCTIONS];
} sp_sanctions;

/* Returns NULL if there is none, or if `origin` is NULL. */
sp_sanction *sp_sanctions_find(sp_sanctions *sanctions, const sp_address_budget *origin);

/* Finds the address's, or adds a blank one. */
sp_sanction *sp_sanctions_add(sp_sanctions *sanctions, const sp_address_budget *origin,
                              sp_time now);

/* Forgets all but the operator's. */
void sp_sanctions_lift(sp_sanctions *sanctions);
