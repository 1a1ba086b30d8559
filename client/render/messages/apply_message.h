/* Applies the server's messages to a scene. It needs nanopb, so the WebAssembly leaves it out. */
#pragma once

#include "client/render/scene.h"
#include "common/wire/message.h"

bool sp_apply_map(sp_scene *scene, const spate_Map *map);

/* `picture` is the frame's, decoded; it may be NULL. */
bool sp_apply_frame(sp_scene *scene, const spate_Frame *frame, const sp_picture *picture);

/* Any message. Those that show nothing are passed over. */
bool sp_apply_message(sp_scene *scene, const spate_ServerMessage *message,
                      const sp_picture *picture);

/* The value of one of the room's rules, or `default_value`. */
int sp_room_rule(const spate_Room *room, const char *name, int default_value);
