/* The colours of the game. A team has the same colour on every screen. */
#pragma once

#include <stdint.h>

typedef struct {
    uint8_t red, green, blue;
} sp_colour;

sp_colour sp_team_colour(int team);

/* The same, as 0xRRGGBB. */
uint32_t sp_team_rgb(int team);
