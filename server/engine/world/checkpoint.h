/* All that changes in a world, as bytes that are the same on every machine. They are not
 * compressed. With the world's setup they carry on the match exactly.
 *
 * First come numbers of four bytes, low byte first: the tick; for each team its cursor, target and
 * goal; with the rule `powers`, the cooldowns, projectiles and ground effects; with `respawn`,
 * the countdowns and scores; in a crowd, the defeats; and in an arena, the slots. Then comes the
 * owner of every cell, and then the health of every cell, in reading order. */
#pragma once

#include "server/engine/world/world.h"

/* The same for every checkpoint of one match. */
size_t sp_checkpoint_size(const sp_world *world);

/* Between ticks. Allocates nothing. */
void sp_checkpoint_save(const sp_world *world, uint8_t *bytes);

/* Any bytes are safe. If they are no state of this world it fails, and the world is unchanged. */
bool sp_checkpoint_restore(sp_world *world, const uint8_t *bytes, size_t size);
