/* Persistent rooms and rotations, from a config to what the lobby takes. */
#pragma once

#include "server/config/config.h"
#include "server/lobby/lobby.h"

enum { SP_MAX_PERSISTENT_ROOMS = 256 };

/* The keys of a section [room NAME], besides the rules and the lists for seats. */
extern const sp_option SP_ROOM_OPTIONS[];

/* Splits a list of maps at its commas. Returns the next item and moves `list` on, or returns NULL
 * at the end. The config keeps the item; a path from the file is made to lead from the file. */
const char *sp_rotation_next(sp_config *config, sp_source source, const char **list);

/* Gives `lobby` the rotation of main (which may be NULL) and the file's persistent rooms. A room
 * starts from `lobby`'s settings. Maps are loaded into the catalog, and each must suit its room. */
bool sp_rooms_read(sp_config *config, const char *rotation, sp_catalog *catalog,
                   sp_game_config *lobby, sp_error *error);

/* Prints the rooms as sections of a config file, without their passwords. */
void sp_rooms_print(const sp_game_config *lobby, FILE *out);
