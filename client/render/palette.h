/* The colours of the game, as 0xRRGGBB. A team has the same colour on every screen. */
#pragma once

#include <stdint.h>

enum {
    SP_VOID_RGB = 0x07090f, /* round the map */
    SP_FLOOR_RGB = 0x151c2e,
    SP_WALL_RGB = 0x46537a,
    SP_PANEL_RGB = 0x0e121c,
    SP_TEXT_RGB = 0xeef2fb,
    SP_FAINT_RGB = 0x8e99b3,
    SP_ACCENT_RGB = 0x49a0f8,
    SP_WARNING_RGB = 0xffb35c,
};

/* The first eight stay apart for eyes that lack any one kind of cone. */
uint32_t sp_team_rgb(int team);

/* Dark or light, whichever reads better on that colour. */
uint32_t sp_text_rgb_on(uint32_t rgb);
