/* The colours of the game. A team has the same colour on every screen. */
#pragma once

#include <stdint.h>

typedef struct {
    uint8_t red, green, blue;
} sp_colour;

sp_colour sp_team_colour(int team);
