#include "client/render/palette.h"

#include "common/base/limits.h"

/* After the first eight, each is the bright colour farthest from all before it. */
static const uint32_t TEAMS[SP_MAX_TEAMS] = {
    0xe8303d, 0x49a0f8, 0xffe930, 0x1cfa99, 0xd8ffff, 0xd733a3, 0xe59902, 0x823dff,
    0xd79b9b, 0x37af9b, 0x73af0f, 0x87ff0f, 0xeb9bff, 0xd7d787, 0xff23ff, 0x735fc3,
    0x37d7ff, 0xaf5f23, 0x0fffeb, 0xaf5f87, 0xff875f, 0xffd7ff, 0xc3ff73, 0xaf9b5f,
    0x0faf5f, 0xff739b, 0xc35feb, 0x0f87af, 0x0fd737, 0xff5f0f, 0xafafd7, 0x87d79b};

uint32_t sp_team_rgb(int team) {
    return TEAMS[(unsigned)team % SP_MAX_TEAMS];
}

uint32_t sp_text_rgb_on(uint32_t rgb) {
    uint32_t red = rgb >> 16 & 255;
    uint32_t green = rgb >> 8 & 255;
    uint32_t blue = rgb & 255;
    uint32_t light = 21 * red * red + 72 * green * green + 7 * blue * blue; /* near enough */
    return light > 22 * 255 * 255 ? SP_VOID_RGB : 0xffffff;
}
