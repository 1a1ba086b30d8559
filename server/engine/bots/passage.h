/* How the expert fights where walls keep the front short. Nobody can be surrounded there, and both
 * armies face each other. What decides is the shape of the front, and how each rank heads into it:
 * hits that converge on a bulge land on few particles, faster than those are healed. That turns on
 * single cells, so the expert plays places ahead, and tries many just behind the enemy's front. */
#pragma once

#include "server/engine/bots/bot_state.h"

enum { SP_AMPLE_ROOM = 800 }; /* the `sp_bot_state.room` that a bot starts with */

/* Call it in each thought of a fight. */
void sp_passage_watch(sp_bot_state *state, const sp_situation *now);

/* Whether the front has stayed short, with both armies between walls, and the match has a
 * look-ahead. */
bool sp_passage_holds(const sp_bot_state *state, const sp_situation *now);

/* A place whose field is worth solving, and the best among those solved. The army must have a
 * contact. The experts of a match share one allowance for looking ahead, and take turns. */
sp_point sp_passage_propose(sp_bot_state *state, const sp_situation *now);
sp_point sp_passage_choose(sp_bot_state *state, const sp_situation *now);
