/* Applies the server's messages to a scene. It needs nanopb, so the WebAssembly leaves it out. */
#pragma once

#include "client/render/scene.h"
#include "common/snapshot/reader.h"
#include "common/wire/message.h"

/* A message that shows nothing is ignored. `reader` has read the frame; it may be NULL. */
bool sp_apply_message(sp_scene *scene, const spate_ServerMessage *message,
                      const sp_snapshot_reader *reader);

/* The value of one of the room's rules, or `default_value`. */
int sp_room_rule(const spate_Room *room, const char *name, int default_value);

/* It is an arena, or has too many teams to list. Its frames then carry standings. */
static inline bool sp_room_is_crowded(const spate_Room *room) {
    return room->arena || room->team_count;
}
