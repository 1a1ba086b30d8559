/* The limits that servers and clients must agree on. */
#pragma once

enum {
    SP_MAX_MAP_SIDE = 4096,
    SP_MAX_MAP_FILE_BYTES = 64 << 20,
    SP_MAX_TEAMS = 250,
    SP_MAX_LISTED_TEAMS = 32, /* with more, a viewer is told only of some */
    SP_MAX_NAME_CHARACTERS = 24,
    SP_NAME_BYTES = 4 * SP_MAX_NAME_CHARACTERS + 1,
    SP_FRAMES_PER_SECOND = 30,
};
