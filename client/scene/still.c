#include "client/scene/still.h"

#include "client/scene/palette.h"
#include "common/base/numbers.h"

/* From 0 for no particle to 256 for a healthy one. */
static int glow_at(const sp_picture *picture, uint8_t block, int x, int y) {
    if (!block) return 0;
    if (picture->detail == 1) return 64 * sp_block_shade(block);
    if (sp_mix((uint64_t)y << 16 | (uint64_t)x) % 64 >= SP_DENSITY_FILL[sp_block_density(block)])
        return 0;
    return sp_block_hurt(block) ? 140 : 256;
}

void sp_draw_still(uint8_t *pixels, int width, int height, const uint8_t *floor,
                   const sp_picture *picture) {
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, pixels += 4, floor++) {
            uint8_t block =
                picture->blocks
                    ? picture->blocks[y / picture->detail * picture->stride + x / picture->detail]
                    : 0;
            int glow = *floor ? glow_at(picture, block, x, y) : 0;
            sp_colour colour = *floor ? (sp_colour){12, 14, 22} : (sp_colour){66, 72, 92};
            if (glow) colour = sp_team_colour(sp_block_team(block));
            int light = glow ? glow : 256;
            pixels[0] = (uint8_t)(colour.red * light >> 8);
            pixels[1] = (uint8_t)(colour.green * light >> 8);
            pixels[2] = (uint8_t)(colour.blue * light >> 8);
            pixels[3] = 255;
        }
    }
}
