/* Finds the head of an army: its part that is nearest to the cursor, without the few that are far
 * ahead. The middle of a whole army is no use to a camera, since it may lie in the emptiness
 * between two halves, or more than a screen behind the fight. */
#pragma once

#include "client/render/entities.h"
#include "common/snapshot/picture.h"

/* `picture` shows the whole map, and a bounded sample of it is read. The head is about `depth`
 * cells deep. Returns false, and leaves `head` as it is, if no particle of the team is found.
 * The head is given on the cursor's side of any join. */
bool sp_find_army_head(const sp_picture *picture, sp_wrap wrap, int team, sp_position cursor,
                       float depth, sp_position *head);
