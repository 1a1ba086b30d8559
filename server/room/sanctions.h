/* Whom a room has banned or muted. A sanction falls on an address, on a person, or on both. When
 * there are too many, the oldest is forgotten, and the operator's last of all. */
#pragma once

#include "server/room/internal.h"

#define SP_ROOM_BAN_TIME (5 * 60 * SP_SECOND)

/* All those that fall on somebody, as one. `origin` may be NULL. */
sp_sanction sp_sanctions_on(const sp_room *room, const sp_address_budget *origin,
                            const sp_identity *person);

/* The one on exactly these, which is made if need be. NULL if they tell nobody apart. */
sp_sanction *sp_sanctions_add(sp_room *room, const sp_address_budget *origin,
                              const sp_identity *person);

/* Only an operator lifts an operator's mute. */
void sp_sanctions_unmute(sp_room *room, const sp_member *member, bool by_operator);
