/* Whether the server can carry one more room, match or replay beside those that it has. */
#pragma once

#include "server/room/internal.h"

/* Disconnects a client who may not make another room, or another replay room. */
bool sp_admit_room(const sp_room_registry *registry, const sp_client *maker, bool replays);

/* What covers any match that a persistent room plays with the operator's settings. */
sp_cost sp_admit_reserve(const sp_room_plan *plan);

/* Each match leaves a result on the disk for good, so an address may start only so many. */
bool sp_admit_charge_match(const sp_room_registry *registry, sp_address_budget *address,
                           sp_error *error);

/* For settings that the room need not have adopted yet. `asker`, whose address pays, may be NULL.
 * The room must have no match. On success its `budget` holds the claim while the match lasts. */
bool sp_admit_match(sp_room *room, const sp_settings *settings, const sp_member *asker,
                    sp_error *error);
bool sp_admit_replay(const sp_room *room, const sp_replay *replay, sp_error *error);

/* Whether the server, and the maker's address, may have one more room. */
bool sp_admit_check_rooms(const sp_room_registry *registry, const sp_client *maker,
                          sp_error *error);
