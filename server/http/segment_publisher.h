/* Serves public rooms as HTTP segments. A room's publisher subscribes to it with the first request,
 * and leaves five minutes after the last, so a room that nobody asks for costs nothing. Viewers are
 * seconds behind, so a broadcast that has ended outlives its room. */
#pragma once

#include "server/http/page.h"
#include "server/lobby/lobby.h"

/* Starts zeroed. Its owner keeps `now`. */
typedef struct {
    struct sp_segment_publisher *first; /* the newest */
    sp_time now;
} sp_segment_publishers;

/* `path` is ROOM/FILE. */
void sp_segment_publishers_answer(sp_segment_publishers *all, const sp_lobby_status *lobby,
                                  const char *path, sp_page *page);

/* Frees those whose time is up, or at SP_NEVER all. Returns when to call it next. */
sp_time sp_segment_publishers_update(sp_segment_publishers *all, sp_time now);

bool sp_segment_publishers_have_viewers_behind(const sp_segment_publishers *all);
