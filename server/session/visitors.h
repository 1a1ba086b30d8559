/* Who is in a room, and who was lately, as moderators see them. Those who have left are held only
 * in memory: the last SP_MAX_PAST_VISITORS, each for an hour. */
#pragma once

#include "server/session/internal.h"

#include <jansson.h>

/* Call it before a session that is in a room leaves it. */
void sp_visitors_note_departure(const sp_session *session);
void sp_visitors_expire(sp_session_pool *pool);

bool sp_visitors_find(const sp_session_pool *pool, uint32_t number, sp_visitor *found);

/* Appends those in whose name, room or address `filter` occurs: the present and then the past, the
 * newest first. Returns how many there are in all. */
int64_t sp_visitors_list(const sp_session_pool *pool, const char *filter, json_t *list,
                         int64_t skip, int count);
